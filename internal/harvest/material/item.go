// Package material collects what the roles read, the session's changes and its
// conversation, as small items, and chooses those that fit the budget. It
// knows nothing of notes, and stores nothing.
package material

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Kind says what an item is.
type Kind string

// The kinds of item.
const (
	Talk    Kind = "talk"    // something said or done in the conversation
	Message Kind = "message" // a commit's message
	Diff    Kind = "diff"    // part of the change to a file
)

// Source says what a piece of talk is, which decides its share of the budget.
type Source string

// The sources of talk, from the scarcest.
const (
	User     Source = "user"     // what a person typed or chose
	Answered Source = "answered" // what the user's next words reply to
	Finding  Source = "finding"  // a review, an accepted plan, a command that was put right
	Prose    Source = ""         // anything else
)

// An Item is the unit that is shown to a role or carried over. Its text has
// had its secrets masked.
type Item struct {
	Kind    Kind      `json:"kind"`
	Time    time.Time `json:"time"`
	Label   string    `json:"label"` // who spoke, or which commit
	Path    string    `json:"path,omitempty"`
	Text    string    `json:"text"`
	Rank    int       `json:"rank,omitempty"`   // talk of a lower rank is chosen first
	Source  Source    `json:"source,omitempty"` // of talk
	Session string    `json:"session,omitempty"`
	Turn    int       `json:"turn,omitempty"` // in its session, from 1
	// Earlier is set on talk of another session. What does not fit of it stays in its log.
	Earlier bool `json:"earlier,omitempty"`
	// Sessions is in how many the user said this, or a command failed so, where that was counted.
	Sessions int `json:"sessions,omitempty"`
	// Age is how many finished runs have carried the item over.
	Age int `json:"age,omitempty"`
	// Owed is set on what was given to a role that never answered.
	Owed bool `json:"owed,omitempty"`
	// Passive is set on what is no reason to start a harvest by itself.
	Passive bool `json:"passive,omitempty"`
	Keys    Keys `json:"keys"`

	failure  uint64   // what all occurrences of a command's error share
	joined   []string // the sessions, if it stands for items of several
	replaced bool     // another stands for it
	cued     bool     // it bears on the remit of the role whose share is being chosen
}

// Typed reports whether a person typed or chose the item's words.
func (it Item) Typed() bool { return it.Source == User && it.Label != labelScript }

// InItsLog reports whether a later run can find the item again, without its being carried over.
func (it Item) InItsLog() bool { return it.Earlier && it.Age == 0 }

// better orders items by rank, and then from the newest.
func better(a, b *Item) int { return cmp.Or(a.Rank-b.Rank, b.Time.Compare(a.Time)) }

// Files returns the files that the items are changes to.
func Files(items []Item) (files []string) {
	for _, item := range items {
		if item.Path != "" && !slices.Contains(files, item.Path) {
			files = append(files, item.Path)
		}
	}
	return files
}

// Partition returns the items that pass a test, and the others.
func Partition[T any](items []T, test func(T) bool) (passed, others []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			others = append(others, item)
		}
	}
	return passed, others
}

// Keys are 8-byte hashes, end to end, of what an item says. A diff has one for
// each changed line, so it is known again once committed, rebased or squashed.
// They are stored: changing how they are made would harvest everything anew.
type Keys []byte

const keySize = 8

// All yields each key.
func (k Keys) All() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for rest := k; len(rest) >= keySize; rest = rest[keySize:] {
			if !yield(binary.BigEndian.Uint64(rest)) {
				return
			}
		}
	}
}

func (k Keys) with(parts ...string) Keys {
	h := fnv.New64a()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return h.Sum(k)
}

// A Set holds the keys of items.
type Set map[uint64]bool

// Take returns the items that say something the set lacks, and adds them to it.
func (s Set) Take(items []Item) []Item {
	fresh, _ := Partition(items, func(item Item) bool {
		known := len(s)
		for key := range item.Keys.All() {
			s[key] = true
		}
		return len(s) > known
	})
	return fresh
}

// Heading returns the line that introduces the item in a brief.
func (it Item) Heading() string {
	switch {
	case strings.HasPrefix(it.Path, "user"): // roles are told that "[user" is a person
		return "[./" + it.Path + ", " + it.Label + "]"
	case it.Path != "":
		return "[" + it.Path + ", " + it.Label + "]"
	case it.Sessions > 1:
		return "[" + it.Label + ", in " + strconv.Itoa(it.Sessions) + " sessions]"
	}
	return "[" + it.Label + "]"
}

// Chars returns the length of the item in a brief.
func (it Item) Chars() int {
	chars := utf8.RuneCountInString(it.Heading()) + utf8.RuneCountInString(it.Text) + len("\n\n\n")
	if it.Source == User {
		chars += len("-- turn 12 --\n")
	}
	return chars
}

const omission = "\n[… the middle is left out …]\n"

// Shortened returns the item with about width characters of its text, from its
// two ends. What the user replied to closes with the question, and if there is
// room for more, it opens with the model's conclusion.
func (it Item) Shortened(width int) Item {
	if len(it.Text) <= width || utf8.RuneCountInString(it.Text) <= width+len(omission) {
		return it
	}
	text := []rune(it.Text)
	head := width * 3 / 4
	if it.Source == Answered {
		head = max(width-2*minContext, 0) * 2 / 3
	}
	tail := string(text[len(text)-(width-head):])
	it.Text = "… " + tail
	if head > 0 {
		it.Text = string(text[:head]) + omission + tail
	}
	return it
}

// maxLine is in bytes. The client's file reader cuts lines off at 2,000 characters.
const maxLine = 1800

// prefix returns at most n bytes from the start of text, in whole characters.
func prefix(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// wrap breaks the lines of text that are longer than maxLine.
func wrap(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		for len(line) > maxLine {
			head := prefix(line, maxLine)
			space := strings.LastIndexByte(head, ' ')
			if space > 0 {
				head = head[:space+1]
			}
			b.WriteString(head + "\n")
			line = line[max(len(head), 1):]
		}
		b.WriteString(line)
	}
	return b.String()
}
