package harvest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/role"
)

// The client loads rules, and nothing else of what harvest writes. So a rule
// tells a session that has no skill installed where the other notes are.
const (
	// pointerMark shows that the file is ours to rewrite. The client strips
	// comments from rules, so it costs no tokens.
	pointerMark = "<!-- Written by `harvest promote`. Delete this line to keep the file as you have edited it. -->"
	pointerLead = "# Notes from earlier sessions\n\n" +
		"The team's corrections and decisions are recorded in `" + role.KnowledgeDir + "/`, and are not loaded for you. " +
		"Before you change an area, search there for its topic and for the names of its files, and read what matches."
	// The list of files is short, as the rule is in every request.
	pointerFiles = 16
	pointerName  = 100 // bytes
)

// pointerEdit returns the edit that brings the pointer up to date with the notes,
// in at most room characters. It changes nothing if the file is not ours to edit.
func pointerEdit(p *Project, lib *library.Library, notes []library.Note, room int) buffer.Edit {
	old := lib.Texts[role.Pointer]
	edit := buffer.Edit{Path: role.Pointer, Before: old, After: old}
	if old != "" && !strings.Contains(old, pointerMark) || !writable(role.Pointer, lib.Entries) {
		return edit
	}
	for most := pointerFiles; most >= 0; most-- {
		text := pointerText(notes, most)
		if strings.Contains(old, "\r\n") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		if utf8.RuneCountInString(text) <= max(room, utf8.RuneCountInString(old)) {
			edit.After = text
			return edit
		}
	}
	p.warn("The rules have no room for %s, which leads a session without the skill to the notes. Shorten them, or scope some with paths.", role.Pointer)
	return edit
}

// pointerText lists the first few of the files with the most notes, or is "" if all
// notes are in rules.
func pointerText(notes []library.Note, most int) string {
	counts := map[string]int{}
	for _, n := range notes {
		// A name must not be able to say anything but itself.
		plain := len(n.Path) <= pointerName && !strings.ContainsFunc(n.Path, func(r rune) bool { return r == '`' || !unicode.IsPrint(r) })
		if plain && !role.IsRule(n.Path) {
			counts["- `"+n.Path+"`\n"]++
		}
	}
	if len(counts) == 0 {
		return ""
	}
	lines := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	lines = lines[:min(len(lines), most)]
	slices.Sort(lines) // so that a new note seldom changes the rule
	if len(counts) > most && most > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more\n", len(counts)-most))
	}
	return pointerMark + "\n" + pointerLead + "\n\n" + strings.Join(lines, "")
}
