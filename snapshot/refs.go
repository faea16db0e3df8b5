package snapshot

import "strconv"

// maxRefs bounds the refs that are kept for elements which the latest snapshot did not show.
const maxRefs = 200_000

// Refs are one tab's refs. A ref stays with its element for as long as the top document lasts.
type Refs struct {
	document string
	last     int
	numbers  map[identity]int
	elements map[int]Element
}

type identity struct {
	document string
	key      int
}

// Lookup returns the element of a ref's number.
func (r *Refs) Lookup(number int) (Element, bool) {
	element, found := r.elements[number]
	return element, found
}

// Assign numbers a tree's controls in document order, starting again from e1 on a new document.
func (r *Refs) Assign(tree *Tree) {
	if r.document != tree.document {
		*r = Refs{document: tree.document, numbers: map[identity]int{}, elements: map[int]Element{}}
	}
	if len(r.elements) > maxRefs {
		r.keepOnly(tree)
	}
	for n := range tree.root.all() {
		if n.actionable() {
			r.issue(n)
		}
	}
}

func (r *Refs) keepOnly(tree *Tree) {
	numbers, elements := map[identity]int{}, map[int]Element{}
	for n := range tree.root.all() {
		if number := r.number(n); number > 0 {
			numbers[identity{n.in.token, n.Key}], elements[number] = number, n.element()
		}
	}
	r.numbers, r.elements = numbers, elements
}

// number returns a node's ref number, or 0.
func (r *Refs) number(n *node) int {
	if n.Key == 0 {
		return 0
	}
	return r.numbers[identity{n.in.token, n.Key}]
}

// issue returns a node's ref, making one if need be.
func (r *Refs) issue(n *node) string {
	number := r.number(n)
	if number == 0 {
		r.last++
		number = r.last
		r.numbers[identity{n.in.token, n.Key}] = number
	}
	r.elements[number] = n.element()
	return refName(number)
}

func refName(number int) string { return "e" + strconv.Itoa(number) }

// refOf returns the ref of a node that can be acted on, or "".
func (r *Refs) refOf(n *node) string {
	if number := r.number(n); number > 0 && n.actionable() {
		return refName(number)
	}
	return ""
}

// Of returns the ref that an element has been given, or "".
func (r *Refs) Of(document string, key int) string {
	if number := r.numbers[identity{document, key}]; number > 0 {
		return refName(number)
	}
	return ""
}
