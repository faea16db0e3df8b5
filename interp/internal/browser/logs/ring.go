package logs

import "slices"

// MaxEntries is how many a Ring keeps.
const MaxEntries = 1000

// Ring keeps the newest entries, and counts all that it was given. It is not safe for concurrent use.
type Ring[T any] struct {
	entries []T
	total   int
}

// Add drops the oldest entry if there is no room.
func (r *Ring[T]) Add(entry T) {
	if len(r.entries) == MaxEntries {
		r.entries = slices.Delete(r.entries, 0, 1)
	}
	r.entries = append(r.entries, entry)
	r.total++
}

// Total counts the entries that were ever added.
func (r *Ring[T]) Total() int { return r.total }

// Since copies what is left of the entries after the first total.
func (r *Ring[T]) Since(total int) []T {
	return append([]T{}, r.entries[max(0, len(r.entries)-(r.total-total)):]...)
}

func (r *Ring[T]) take(clear bool) []T {
	entries := r.Since(0)
	if clear {
		r.entries = nil
	}
	return entries
}
