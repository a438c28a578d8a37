// Package note reads and edits the Markdown files that hold notes. It works
// on text alone, and knows nothing of git or of roles.
//
// A note that harvest wrote stands between two comments, which give it an
// identity that survives edits and merges:
//
//	<!-- note 3f2a9c1b0d | 2026-03-08 | cto | evidence: key.go, conversation -->
//	## The cache key must include GOFLAGS
//	...
//	<!-- /note -->
//
// A mark does not spell out the format's version. The format grows only by
// fields of the form "| name: value", and an unknown one is kept as it is, so
// teammates with different releases can share a file. Version 1 has evidence
// and supersedes; version 2 adds turns, keywords and again.
//
// Anything else is split at its headings, and each section counts as a note.
package note

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/plaintext"
)

// A Note is one lesson.
type Note struct {
	ID         string   `json:"id"`
	Path       string   `json:"path"`
	Role       string   `json:"role"`
	Date       string   `json:"date"` // YYYY-MM-DD; "" if the note does not say
	Evidence   []string `json:"evidence"`
	Turns      []string `json:"turns,omitempty"`      // where and when the conversation shows it
	Keywords   []string `json:"keywords,omitempty"`   // other words that someone might look for it by
	Supersedes string   `json:"supersedes,omitempty"` // the ID of the note that it replaced
	// Again is set on what is no lesson, but the record that the note with this
	// ID existed and its mistake was made again.
	Again string `json:"again,omitempty"`
	Text  string `json:"text"` // Markdown, with its heading
}

const (
	openMark  = "<!-- note "
	closeMark = "<!-- /note -->"
)

// Marks returns how the lines start that open and close a note, which a note's
// own text must therefore not hold.
func Marks() []string { return []string{openMark, strings.TrimSuffix(closeMark, " -->")} }

// ID returns the identity of a note with the given text, in the file at path.
func ID(path, text string) string {
	sum := sha256.Sum256([]byte(path + "\x00" + text))
	return hex.EncodeToString(sum[:5])
}

// Title returns the note's heading, or else the start of its text.
func (n Note) Title() string {
	first, _, _ := strings.Cut(n.Text, "\n")
	if level, title := plaintext.Heading(first); level > 0 {
		first = title
	} else if bullet(first) != "" {
		first = first[2:]
	}
	return plaintext.Clip(first, 120)
}

// Body returns the note's text without its heading.
func (n Note) Body() string {
	first, rest, _ := strings.Cut(n.Text, "\n")
	if level, _ := plaintext.Heading(first); level > 0 {
		return strings.TrimSpace(rest)
	}
	return n.Text
}

// Notes returns the notes in text, the file at path.
func Notes(path, text string) []Note {
	blocks := parse(text).blocks
	notes := make([]Note, 0, len(blocks))
	for _, b := range blocks {
		if n := b.note(path); b.key != frontMatterKey && (b.marked() || n.Body() != "") {
			notes = append(notes, n)
		}
	}
	return notes
}

// Has reports whether text holds the note that harvest wrote with this id.
func Has(text, id string) bool { return strings.Contains(text, openMark+id+" ") }

func (b block) note(path string) Note {
	text := b.content()
	if !b.marked() {
		n := Note{ID: ID(path, b.key), Path: path, Text: text}
		// Logs of decisions start their headings with the day.
		heading := strings.TrimLeft(b.key, "# ")
		if day := heading[:min(len(heading), len(time.DateOnly))]; isDate(day) {
			n.Date = day
		}
		return n
	}
	mark, text, _ := strings.Cut(text, "\n")
	n := Note{ID: strings.TrimPrefix(b.key, openMark), Path: path, Text: strings.TrimSpace(strings.TrimSuffix(text, closeMark))}
	for field := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(mark), "-->"), " | ") {
		switch name, value, named := strings.Cut(strings.TrimSpace(field), ": "); {
		case name == "evidence":
			n.Evidence = strings.Split(value, ", ")
		case name == "turns":
			n.Turns = strings.Split(value, ", ")
		case name == "keywords":
			n.Keywords = strings.Split(value, ", ")
		case name == "again":
			n.Again = value
		case name == "supersedes":
			n.Supersedes = value
		case isDate(name):
			n.Date = name
		case !named && !strings.HasPrefix(name, openMark):
			n.Role = name
		}
	}
	return n
}

func isDate(s string) bool {
	if len(s) != len(time.DateOnly) || s[4] != '-' {
		return false
	}
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

// marked returns the note's text between its two comments.
func (n Note) marked() string {
	fields := []string{n.ID, n.Date, n.Role}
	add := func(name string, values ...string) {
		// A value must not end the comment, or start another field.
		value := strings.Join(values, ", ")
		for strings.Contains(value, "-->") {
			value = strings.ReplaceAll(value, "-->", "--")
		}
		value = strings.Join(slices.DeleteFunc(strings.Split(value, " "), func(word string) bool { return word == "|" }), " ")
		if value != "" {
			fields = append(fields, name+": "+value)
		}
	}
	add("evidence", n.Evidence...)
	add("supersedes", n.Supersedes)
	add("turns", n.Turns...)
	add("keywords", n.Keywords...)
	add("again", n.Again)
	return openMark + strings.Join(fields, " | ") + " -->\n" + n.Text + "\n" + closeMark + "\n"
}
