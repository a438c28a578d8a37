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

func (b block) note(path string) Note {
	if !b.marked() {
		// Logs of decisions start their headings with the day.
		return Note{ID: ID(path, b.key), Path: path, Date: leadingDate(strings.TrimLeft(b.key, "# ")), Text: b.content()}
	}
	mark, text, _ := strings.Cut(b.content(), "\n")
	f := markFields(mark)
	return Note{
		ID: strings.TrimPrefix(b.key, openMark), Path: path, Role: f["role"], Date: leadingDate(f["date"]),
		Evidence: list(f["evidence"]), Turns: list(f["turns"]), Quote: f["quote"], Supersedes: f["supersedes"], Again: f["again"],
		Commands: Triggers(f["commands"]), Paths: Triggers(f["paths"]), BeforeDone: Triggers(f["before-done"]), Keywords: list(f["keywords"]),
		Text: strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), closeMark)),
	}
}

// markFields returns the values in a mark, by name. The date and the role are known
// without one. People edit marks by hand, so spacing and letter case are free.
func markFields(mark string) map[string]string {
	fields := map[string]string{}
	for _, field := range strings.Split(strings.TrimSuffix(strings.TrimSpace(mark), "-->"), " |")[1:] {
		name, value, named := strings.Cut(field, ":")
		name = strings.TrimSpace(name)
		switch {
		case named:
			fields[strings.ToLower(name)] = strings.ReplaceAll(strings.TrimSpace(value), `\|`, "|")
		case leadingDate(name) != "":
			fields["date"] = name
		default:
			fields["role"] = name
		}
	}
	return fields
}

func list(value string) []string {
	if value == "" {
		return nil
	}
	return strings.Split(value, ", ")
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
	return list(strings.Join(words, " "))
}

// leadingDate returns the day that s starts with, or "".
func leadingDate(s string) string {
	day := s[:min(len(s), len(time.DateOnly))]
	_, err := time.Parse(time.DateOnly, day)
	if err != nil {
		return ""
	}
	return day
}

// marked returns the note's text between its two comments.
func (n Note) marked() string {
	mark := openMark + n.ID + " | " + n.Date + " | " + n.Role
	field := func(name string, values ...string) {
		value := strings.Join(values, ", ")
		if value != "" {
			mark += " | " + name + ": " + fieldEscapes.Replace(value)
		}
	}
	field("evidence", n.Evidence...)
	field("supersedes", n.Supersedes)
	field("turns", n.Turns...)
	field("commands", n.Commands...)
	field("paths", n.Paths...)
	field("before-done", n.BeforeDone...)
	field("keywords", n.Keywords...)
	field("again", n.Again)
	field("quote", n.Quote)
	return mark + " -->\n" + n.Text + "\n" + closeMark + "\n"
}

// fieldEscapes keep a value from ending its comment, or starting another field.
var fieldEscapes = strings.NewReplacer("-->", "-- >", "|", `\|`)
