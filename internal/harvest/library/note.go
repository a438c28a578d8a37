package library

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/plaintext"
)

// A Note is a note and where it stands.
type Note struct {
	note.Note
	Waiting bool `json:"waiting"`           // the base does not have it yet
	Private bool `json:"private,omitempty"` // it never leaves this clone

	Scope      []string `json:"-"` // the globs that limit a rule to certain files
	Renamed    []string `json:"-"` // the new names of files that it cites, after stale.Follow
	Unreviewed bool     `json:"-"` // only a teammate has vouched for it
	Loaded     bool     `json:"-"` // it is a rule in the checkout, where the client finds it
}

// fileNotes returns the notes in text, the file at path.
func fileNotes(path, text string) []Note {
	if strings.HasSuffix(path, "/"+note.IndexName) || path == role.Pointer {
		return nil // it only points to notes
	}
	// UTF-16 and line ends of a bare CR are read, though not edited.
	if strings.ContainsRune(text, 0) || strings.Count(text, "\r") > strings.Count(text, "\r\n") {
		decoded, _ := plaintext.Decode([]byte(text))
		text = cmp.Or(decoded, text)
	}
	scope := fileScope(path, text)
	var notes []Note
	for _, n := range note.Notes(path, text) {
		notes = append(notes, Note{Note: n, Scope: scope})
	}
	return notes
}

func fileScope(path, text string) []string {
	if !role.IsRule(path) {
		return nil // the client gives its front matter no meaning
	}
	return note.Scope(text)
}

// Always reports whether n is a rule for all work.
func (n Note) Always() bool { return role.IsRule(n.Path) && len(n.Scope) == 0 }

// Cited returns the files that n cites, by their new names too, and a rule's globs.
func (n Note) Cited() []string {
	cited := slices.Concat(n.Scope, n.Renamed)
	for _, file := range n.Files() {
		cited = append(cited, recall.CleanPath(file))
	}
	return cited
}

// About returns those of the notes that are about a file or folder: first those
// that cite it, then those that cite something above or inside it, then those that
// mention it. A bare name stands for a file in any folder.
func About(notes []Note, file string) []Note {
	var exact, near, mentioning []Note
	for _, n := range notes {
		cited := append(n.Cited(), n.Paths...)
		switch {
		case slices.ContainsFunc(cited, func(c string) bool { return c == file || path.Base(c) == file }):
			exact = append(exact, n)
		case slices.ContainsFunc(cited, func(c string) bool { return recall.Covers(c, file) || strings.HasPrefix(c, file+"/") }):
			near = append(near, n)
		case slices.ContainsFunc(recall.Mentions(n.Text, cited), func(m string) bool { return recall.Names(m, file) }):
			mentioning = append(mentioning, n)
		}
	}
	return slices.Concat(exact, near, mentioning)
}
