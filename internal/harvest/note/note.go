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
// This is version 1 of the format, which a mark does not spell out. It grows
// only by fields of the form "| name: value", and an unknown one is kept as it is.
//
// Anything else is split at its headings, and each section counts as a note.
package note

import (
	"crypto/sha256"
	"encoding/hex"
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
	Supersedes string   `json:"supersedes,omitempty"` // the ID of the note that it replaced
	Text       string   `json:"text"`                 // Markdown, with its heading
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
	var notes []Note
	for _, b := range parse(text).blocks {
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
	// A file's name must not end the comment, or start another field.
	evidence := strings.NewReplacer("-->", "--", " | ", " ").Replace(strings.Join(n.Evidence, ", "))
	fields := []string{n.ID, n.Date, n.Role, "evidence: " + evidence}
	if n.Supersedes != "" {
		fields = append(fields, "supersedes: "+n.Supersedes)
	}
	return openMark + strings.Join(fields, " | ") + " -->\n" + n.Text + "\n" + closeMark + "\n"
}
