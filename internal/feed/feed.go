// Package feed passes values to any number of subscribers, and never makes the publisher wait for one.
package feed

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Feed is safe for concurrent use. Its zero value is ready.
type Feed[T any] struct {
	mu          sync.Mutex
	subscribers []*Subscription[T]
}

// Subscription is one subscriber's share of a feed.
type Subscription[T any] struct {
	// Values has what was published, in order. Cancel closes it, after what it already holds.
	Values <-chan T

	feed    *Feed[T]
	queue   chan T
	dropped atomic.Int64
}

// Subscribe adds a subscriber with a buffer of room values. While that is full, new values are dropped.
func (f *Feed[T]) Subscribe(room int) *Subscription[T] {
	queue := make(chan T, room)
	subscription := &Subscription[T]{Values: queue, feed: f, queue: queue}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.subscribers = append(f.subscribers, subscription)
	return subscription
}

// Publish gives a value to each subscriber that has room.
func (f *Feed[T]) Publish(value T) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, subscriber := range f.subscribers {
		select {
		case subscriber.queue <- value:
		default:
			subscriber.dropped.Add(1)
		}
	}
}

// Subscribers counts them.
func (f *Feed[T]) Subscribers() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.subscribers)
}

// Cancel ends the subscription. It may be called again.
func (s *Subscription[T]) Cancel() {
	f := s.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	if index := slices.Index(f.subscribers, s); index >= 0 {
		f.subscribers = slices.Delete(f.subscribers, index, index+1)
		close(s.queue)
	}
}

// Dropped counts the values that the subscriber had no room for.
func (s *Subscription[T]) Dropped() int { return int(s.dropped.Load()) }
