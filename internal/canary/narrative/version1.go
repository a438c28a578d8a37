package narrative

import "iter"

// Version 1 has the same markers. Its reports are in English, and its stamp
// doesn't say which figure belongs to which slot, or to which metric. Its fill
// replaced a slot's text, so that may be a model's: a note replaces it too.
// The verdict's sentence is the exception, and stands. Its slot was made for a
// statement, so it still takes one, as a labelled note beneath that sentence.

// version1Lines yields the lines that vouch for figures in the i-th slot: the
// opening of the report down to its headline table, and the slot's own section.
func (d *Document) version1Lines(i int) iter.Seq[string] {
	startOf := func(slot int) int {
		if slot >= len(d.spans) {
			return len(d.text)
		}
		return d.spans[slot].start
	}
	const opening = 2 // the slots above the headline table: verdict-line and summary
	parts := [][2]int{{0, startOf(opening)}}
	if i >= opening {
		parts = append(parts, [2]int{d.spans[i].start, startOf(i + 1)})
	}
	return func(yield func(string) bool) {
		for _, part := range parts {
			for line := range d.lines(part[0], part[1]) {
				if !yield(line) {
					return
				}
			}
		}
	}
}

// standing returns where the text that a note leaves in place ends.
func (d *Document) standing(s span) int {
	if d.version == 1 && s.name != VerdictLine {
		return s.start
	}
	return s.note
}
