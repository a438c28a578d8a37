// Package note reads and edits the Markdown files that hold notes. It works
// on text alone, and knows nothing of git or of roles.
//
// A note that harvest wrote stands between two comments, which give it an
// identity that survives edits and merges:
//
//	<!-- note 3f2a9c1b0d | 2026-03-08 | cto | evidence: key.go | commands: go build -->
//	## The cache key must include GOFLAGS
//	...
//	<!-- /note -->
//
// A mark does not spell out the format's version. The format grows only by
// fields of the form "| name: value", and an unknown one is kept as it is, so
// teammates with different releases can share a file. Version 1 has evidence
// and supersedes; version 2 adds turns, keywords and again; version 3 adds
// commands, paths, before-done and quote.
//
// Anything else is split at its headings, and each section counts as a note.
package note

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
	"unicode"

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
	Quote      string   `json:"quote,omitempty"`      // the user's words that led to it
	Supersedes string   `json:"supersedes,omitempty"` // the ID of the note that it replaced
	// Again is set on what is no lesson, but the record that the note with this
	// ID existed and its mistake was made again.
	Again string `json:"again,omitempty"`
	Text  string `json:"text"` // Markdown, with its heading

	// The triggers, which say when the note applies.
	Commands   []string `json:"commands,omitempty"`    // the first words of shell commands
	Paths      []string `json:"paths,omitempty"`       // files, folders or globs
	BeforeDone []string `json:"before_done,omitempty"` // commands to run after the last edit of a turn
	Keywords   []string `json:"keywords,omitempty"`    // words of a prompt, or of a search
}

// Conversation is the evidence of a lesson that only the conversation shows.
const Conversation = "conversation"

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

// Fingerprint is a hash of all in the note that reaches a session. Unlike the ID
// it changes with an edit, though not with the style of a file or a formatter.
// Fingerprints are stored: what goes into them must not change.
func (n Note) Fingerprint() string {
	text := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`#-*+_\`, r) {
			return -1
		}
		return r
	}, n.Text)
	parts := []string{n.ID, n.Supersedes, text}
	for _, list := range [][]string{{n.Quote}, n.Commands, n.Paths, n.BeforeDone, n.Keywords} {
		parts = append(parts, fieldEscapes.Replace(strings.Join(list, ", ")))
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// Triggered reports whether the note comes at a command, an edit or the end of a
// turn. Keywords don't count: earlier releases wrote them for searches.
func (n Note) Triggered() bool { return len(n.Commands)+len(n.Paths)+len(n.BeforeDone) > 0 }

// Title returns the note's heading, or else the start of its text.
func (n Note) Title() string {
	first, _, _ := strings.Cut(n.Text, "\n")
	level, title := plaintext.Heading(first)
	if level > 0 {
		first = title
	} else if bullet(first) != "" {
		first = first[2:]
	}
	return plaintext.Clip(first, 120)
}

// Body returns the note's text without its heading.
func (n Note) Body() string {
	first, rest, _ := strings.Cut(n.Text, "\n")
	level, _ := plaintext.Heading(first)
	if level > 0 {
		return strings.TrimSpace(rest)
	}
	return n.Text
}

// SearchText returns the note in the parts that a search weighs differently.
func (n Note) SearchText() (heading, body, keywords string) {
	body = n.Body()
	if body != n.Text {
		heading, _, _ = strings.Cut(n.Text, "\n")
	}
	return heading, body, strings.Join(slices.Concat(n.Keywords, n.Commands, n.BeforeDone, n.Paths, n.Files()), ", ")
}

// Files returns the files that the note cites.
func (n Note) Files() []string {
	return slices.DeleteFunc(slices.Clone(n.Evidence), func(e string) bool { return e == Conversation || IsCommit(e) })
}

// IsCommit reports whether a piece of evidence has the form of a commit's ID.
func IsCommit(evidence string) bool {
	return len(evidence) >= 7 && strings.Trim(evidence, "0123456789abcdef") == ""
}

// Notes returns the notes in text, the file at path.
func Notes(path, text string) []Note {
	var notes []Note
	for _, b := range parse(text).blocks {
		n := b.note(path)
		if b.key != frontMatterKey && (b.marked() || n.Body() != "") {
			notes = append(notes, n)
		}
	}
	return notes
}

// Has reports whether text holds the note that harvest wrote with this id.
func Has(text, id string) bool { return Mark(text, id) != "" }

// Mark returns the line of text that opens the note with this id, or "".
func Mark(text, id string) string {
	at := strings.Index(text, openMark+id+" ")
	if at < 0 {
		return ""
	}
	line, _, _ := strings.Cut(text[at:], "\n")
	return strings.TrimSuffix(line, "\r")
}

// A field is one "name: value" of a mark. Its value is a text or a list.
type field struct {
	name    string
	text    *string
	list    *[]string
	trigger bool // the list is of commands or globs
}

// fields returns the named fields of the note's mark, in the order of writing.
func (n *Note) fields() []field {
	return []field{
		{name: "evidence", list: &n.Evidence},
		{name: "supersedes", text: &n.Supersedes},
		{name: "turns", list: &n.Turns},
		{name: "commands", list: &n.Commands, trigger: true},
		{name: "paths", list: &n.Paths, trigger: true},
		{name: "before-done", list: &n.BeforeDone, trigger: true},
		{name: "keywords", list: &n.Keywords},
		{name: "again", text: &n.Again},
		{name: "quote", text: &n.Quote},
	}
}

func (b block) note(path string) Note {
	text := b.content()
	if !b.marked() {
		n := Note{ID: ID(path, b.key), Path: path, Text: text}
		// Logs of decisions start their headings with the day.
		heading := strings.TrimLeft(b.key, "# ")
		day := heading[:min(len(heading), len(time.DateOnly))]
		if isDate(day) {
			n.Date = day
		}
		return n
	}
	mark, text, _ := strings.Cut(text, "\n")
	n := Note{ID: strings.TrimPrefix(b.key, openMark), Path: path, Text: strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), closeMark))}
	fields := n.fields()
	// People edit marks by hand, so spacing and letter case are free.
	for _, part := range strings.Split(strings.TrimSuffix(strings.TrimSpace(mark), "-->"), " |")[1:] {
		name, value, named := strings.Cut(part, ":")
		name = strings.TrimSpace(name)
		value = strings.ReplaceAll(strings.TrimSpace(value), `\|`, "|")
		at := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.name, name) })
		switch {
		case isDate(name):
			n.Date = name
		case !named && at < 0:
			n.Role = name
		case value == "", at < 0: // it is empty, or a later release's
		case fields[at].trigger:
			*fields[at].list = Triggers(value)
		case fields[at].list != nil:
			*fields[at].list = strings.Split(value, ", ")
		default:
			*fields[at].text = value
		}
	}
	return n
}

// Triggers splits a line of commands or globs at its commas, but for those in an
// option's value or between braces.
func Triggers(line string) []string {
	words := strings.Fields(line)
	for i, word := range words {
		if !strings.ContainsAny(word, "={}") {
			words[i] = strings.TrimSpace(strings.ReplaceAll(word, ",", ", "))
		}
	}
	return strings.Split(strings.Join(words, " "), ", ")
}

func isDate(s string) bool {
	if len(s) != len(time.DateOnly) {
		return false
	}
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

// marked returns the note's text between its two comments.
func (n Note) marked() string {
	parts := []string{n.ID, n.Date, n.Role}
	for _, f := range n.fields() {
		var value string
		if f.list != nil {
			value = strings.Join(*f.list, ", ")
		} else {
			value = *f.text
		}
		if value != "" {
			parts = append(parts, f.name+": "+fieldEscapes.Replace(value))
		}
	}
	return openMark + strings.Join(parts, " | ") + " -->\n" + n.Text + "\n" + closeMark + "\n"
}

// fieldEscapes keep a value from ending its comment, or starting another field.
var fieldEscapes = strings.NewReplacer("-->", "-- >", "|", `\|`)
