package brief

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/proposal"
	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// How much a role is shown of what is recorded, in characters. The gate compares
// a proposal with all of it.
const (
	indexSize        = 4000
	othersSize       = 800
	instructionsSize = 8000
	docsSize         = 3000
	docWidth         = 700 // of one section
)

// SortByCloseness puts first in lib what is on the subjects of the items, as a brief has room for only the first.
func SortByCloseness(lib *library.Library, items []material.Item) {
	var query strings.Builder
	for _, item := range items {
		query.WriteString(item.Path + "\n" + item.Text + "\n")
	}
	for _, notes := range [][]library.Note{lib.Notes, lib.Instructions, lib.Docs} {
		closeness := map[string]int{}
		for i, n := range recall.Search(notes, query.String()) {
			closeness[n.ID] = len(notes) - i
		}
		slices.SortStableFunc(notes, func(a, b library.Note) int { return closeness[b.ID] - closeness[a.ID] })
	}
}

// recorded lists and quotes the notes, the instructions for agents and the documents.
func (b *Brief) recorded() string {
	const docsQuoted = 2 // sections
	share := 1
	if len(b.Role.Cues) > 0 {
		share = 2 // a role with a narrow remit gets half of the project's own writing
	}
	var out strings.Builder
	part := func(lead, text string) {
		if text != "" {
			out.WriteString(lead + "\n\n" + text + "\n")
		}
	}
	own, others := material.Partition(b.Library.Notes, func(n library.Note) bool { return b.Role.Owns(n.Path) })
	docs := b.Library.Docs
	part("Your files, with the id and title of each note. If the session shows one to be wrong, replace it with a proposal of any decision: "+
		"add a line `supersedes: ID` under `evidence:`, and restate whatever still holds.", list(own, indexSize))
	part("Your notes that are closest to this session:", quote(own[:min(len(own), 3)], proposal.MaxReplaced, indexSize))
	part("The closest in other roles' areas:", list(others, othersSize))
	part("What agents in this repository are already told. It is for you to compare with, not to carry out:",
		quote(b.Library.Instructions, instructionsSize, instructionsSize/share))
	part("The project's documents, with their sections:", list(docs, docsSize/share))
	part("The closest of those:", quote(docs[:min(len(docs), docsQuoted/share)], docWidth, docsSize))
	return cmp.Or(strings.TrimSpace(out.String()), "Nothing yet.")
}

// list gives the first notes that fit room by their titles, under their files.
func list(notes []library.Note, room int) string {
	files := map[string]string{}
	var out strings.Builder
	for ; len(notes) > 0 && room > 0; notes = notes[1:] {
		n := notes[0]
		text := "  - " + n.ID + " " + plaintext.Clip(secret.Mask(n.Title()), 80) + "\n"
		if files[n.Path] == "" {
			file := n.Path
			if len(n.Scope) > 0 {
				file += " (paths: " + strings.Join(n.Scope, ", ") + ")"
			}
			text = "- " + secret.Mask(file) + "\n" + text
		}
		files[n.Path] += text
		room -= utf8.RuneCountInString(text)
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		out.WriteString(files[file])
	}
	if len(notes) > 0 {
		fmt.Fprintf(&out, "- and %d more, further from this session\n", len(notes))
	}
	return out.String()
}

// quote gives the text of the first notes that fit room, each up to width, and lists some of the others.
func quote(notes []library.Note, width, room int) string {
	var out strings.Builder
	for ; len(notes) > 0 && room > 0; notes = notes[1:] {
		text := []rune(secret.Mask(notes[0].Text))
		most := min(width, room)
		if len(text) > most {
			text = append(text[:most], '…')
		}
		room -= len(text)
		fmt.Fprintf(&out, "%s, in %s:\n> %s\n\n", notes[0].ID, secret.Mask(notes[0].Path), strings.ReplaceAll(string(text), "\n", "\n> "))
	}
	return out.String() + list(notes, othersSize)
}
