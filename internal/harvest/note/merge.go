package note

import (
	"slices"
	"strings"
)

// Merge replays on target what side has changed since ancestor: the notes that
// it added, edited or removed. It never conflicts. Where the two disagree it
// keeps text rather than drop it, and a note that both added appears once.
func Merge(ancestor, side, target string) string {
	switch {
	case side == ancestor, side == target:
		return target
	case target == ancestor:
		return side
	}
	d := parse(target)
	edited := parse(side)
	was := contents(parse(ancestor))
	is := contents(edited)
	has := contents(d)

	// A new block goes before the next one that target kept from the ancestor,
	// or else at the end, after whatever target has added itself.
	before := map[string][]block{}
	var front, waiting []block
	for _, b := range edited.blocks {
		old, inherited := was[b.key]
		_, present := has[b.key]
		switch {
		case present && inherited:
			before[b.key] = waiting
			waiting = nil
		case present, inherited && old == b.content(), b.content() == "":
		case b.key != frontMatterKey:
			waiting = append(waiting, d.adopt(b.key, b.text))
		case ancestor != "" || target == "": // two new files: one's scope is not the other's
			front = append(front, d.adopt(b.key, b.text))
		}
	}
	if target == "" && len(waiting) > 0 {
		front = append(front, edited.opening(was)...)
	}
	merged := front
	for _, b := range d.blocks {
		merged = append(merged, before[b.key]...)
		old, inherited := was[b.key]
		next, kept := is[b.key]
		current := b.content()
		switch {
		case inherited && !kept && current == old: // removed
		case !kept, next == old, next == current, b.marked() && !inherited:
			merged = append(merged, b)
		case current == old:
			merged = append(merged, d.adopt(b.key, next))
		default:
			merged = append(merged, d.adopt(b.key, mergeLines(old, next, current)))
		}
	}
	d.blocks = slices.Concat(merged, waiting)
	return d.String()
}

// opening returns the scope and the title that d has kept from its ancestor,
// for a file that was deleted and comes back for new notes.
func (d document) opening(was map[string]string) []block {
	var blocks []block
	for _, b := range d.blocks[:min(2, len(d.blocks))] {
		if b.content() != "" && was[b.key] == b.content() && (b.key == frontMatterKey || !b.marked() && b.note("").Body() == "") {
			blocks = append(blocks, document{eol: "\n"}.adopt(b.key, b.text))
		}
	}
	return blocks
}

func contents(d document) map[string]string {
	m := make(map[string]string, len(d.blocks))
	for _, b := range d.blocks {
		m[b.key] = b.content()
	}
	return m
}

// mergeLines is Merge within a section that both have edited. Each run of
// lines that side added goes in whole, after the line that it followed.
func mergeLines(ancestor, side, target string) string {
	was := strings.Split(ancestor, "\n")
	is := strings.Split(side, "\n")
	removed := func(line string) bool { return line != "" && slices.Contains(was, line) && !slices.Contains(is, line) }
	lines := slices.DeleteFunc(strings.Split(target, "\n"), removed)
	at := 0
	var run []string
	flush := func() {
		// Lines that start or end the run may have arrived already.
		for len(run) > 0 && at < len(lines) && lines[at] == run[0] {
			run = run[1:]
			at++
		}
		if slices.ContainsFunc(run, func(line string) bool { return line != "" && !slices.Contains(lines, line) }) {
			run = slices.DeleteFunc(run, func(line string) bool { return bullet(line) != "" && slices.Contains(lines, line) })
			lines = slices.Concat(lines[:at], run, lines[at:])
			at += len(run)
		}
		run = nil
	}
	for _, line := range is {
		old := slices.Index(was, line)
		if old < 0 {
			run = append(run, line)
			continue
		}
		was = slices.Delete(was, old, old+1) // a line that side has once more is new
		flush()
		at += slices.Index(lines[at:], line) + 1
	}
	flush()
	return strings.Join(lines, "\n")
}
