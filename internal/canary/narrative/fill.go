package narrative

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cc-canary/internal/plaintext"
)

// The most characters that a slot takes.
const (
	MaxText     = 2000
	maxQuestion = 200
)

// maxNotes bounds the work, and the refusals, that a narrative can cause.
const maxNotes = 200

// A Note is what a model wrote for one slot.
type Note struct {
	Slot string // empty for text that named no slot
	Text string // a line for each paragraph
}

// Parse reads narrative, in which a line "@@ NAME" starts each slot's note.
func Parse(data []byte) ([]Note, error) {
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, err
	}
	// A program that thought it wrote to a terminal may have coloured the text, and a
	// code fence may have been copied along with it.
	text = regexp.MustCompile("(?m)\x1b\\[[0-9;]*m|\uFEFF|^[ \t]*```\\S*[ \t]*$").ReplaceAllString(text, "")
	// After the name may come the mark again, as in a diff, or the brief's hint.
	heading := regexp.MustCompile(`(?m)^[\pZ\t]*(?:@@|＠＠)[\pZ\t]*([^\pZ\s:：]*)[:：]*(?:[\pZ\t]*(?:@@|\(.*\))[\pZ\t]*$)?`)
	headings := heading.FindAllStringSubmatch(text, maxNotes+1)
	switch {
	case len(headings) == 0:
		return nil, errors.New(`no slots in it: start each slot's text with a line such as "@@ summary"`)
	case len(headings) > maxNotes:
		return nil, fmt.Errorf("it has more than %d slots, and a report has about 20", maxNotes)
	}
	var notes []Note
	for i, body := range heading.Split(text, -1) {
		n := Note{Text: paragraphs(body)}
		if i > 0 {
			n.Slot = strings.ReplaceAll(strings.ToLower(headings[i-1][1]), "_", "-")
		}
		if n != (Note{}) {
			notes = append(notes, n)
		}
	}
	return notes, nil
}

// paragraphs returns a note as the report would show it, which is what the checks must
// read: a line for each paragraph. An item of a list is a paragraph with a bullet.
func paragraphs(text string) string {
	var lines []string
	text = regexp.MustCompile(`(?m)^[ \t]*[-*] `).ReplaceAllString(text, "\n• ")
	for _, paragraph := range regexp.MustCompile(`\n\s*\n`).Split(text, -1) {
		lines = append(lines, OneLine(paragraph))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// Rules are what the checks must know besides the report.
type Rules struct {
	Private   []string // folders and names that tell whose report it is
	NamesLost bool     // the report's own list of names is gone, so Private may lack them
}

// A Refusal says why a note was not used.
type Refusal struct {
	Slot   string // empty for text that named no slot
	Reason string
}

// A Result says what became of some notes.
type Result struct {
	Filled  []string // the slots that took theirs
	Refused []Refusal
	// Dropped is true if the verdict's line was given a statement. That is left
	// out, whatever it says, and is no refusal: no other wording would go in.
	Dropped bool
}

// Fill puts into the report each note that passes the checks, in place of its
// slot's earlier note, and changes no other byte.
func (d *Document) Fill(notes []Note, rules Rules) Result {
	checks := []check{
		{otherVerdicts(d.Verdict), "could be taken for the verdict, which is " + d.Verdict + ": leave the verdict to the report"},
		{addressIn, "looks like a path or an address, and the report is for sharing: leave it out"},
		{privateNames(rules.Private, d.shown()), `is in the name of one of the user's folders, and the report is for sharing: use another word, or a letter, as in "project A"`},
		{figures(), "is a figure, and a note holds no percentage, sum of money, factor or decimal, in words either: the computed sentence beside it has them"},
	}
	if rules.NamesLost {
		checks = append(checks, check{unknownNames(), "may be a name, and this report's own names are not known here: use another word, or give its logs' folder with --logs"})
	}
	var result Result
	for _, n := range notes {
		reason := d.objections(n, checks)
		switch {
		case slices.Contains(result.Filled, n.Slot):
			result.Refused = append(result.Refused, Refusal{n.Slot, "it is given twice, and the first text was used"})
		case reason != "":
			result.Refused = append(result.Refused, Refusal{n.Slot, reason})
		case n.Slot == VerdictLine && !isQuestion(n.Text):
			result.Dropped = true
		default:
			d.put(n)
			result.Filled = append(result.Filled, n.Slot)
		}
	}
	return result
}

// A check is one thing that a note must not have.
type check struct {
	find func(note string) string // returns the first instance, or ""
	why  string
}

// objections returns all that is wrong with a note, so that one more try is enough.
func (d *Document) objections(n Note, checks []check) string {
	length := utf8.RuneCountInString(n.Text)
	switch {
	case n.Slot == "":
		return `text must follow a line that names its slot, such as "@@ summary"`
	case !slices.Contains(d.Slots, n.Slot):
		const shown = 40 // more than a report has
		return "this report has no such slot; it has " + strings.Join(d.Slots[:min(len(d.Slots), shown)], ", ")
	case length == 0:
		return "it has no text"
	case length > MaxText:
		return fmt.Sprintf("it has %d characters, and a slot takes %d", length, MaxText)
	}
	var reasons []string
	for _, c := range checks {
		found := c.find(n.Text)
		if found != "" {
			reasons = append(reasons, fmt.Sprintf("%q %s", found, c.why))
		}
	}
	return strings.Join(reasons, "; ")
}

// isQuestion reports whether a note is one question and nothing else. A question
// of one clause asserts nothing, so whatever its words, it is no second verdict.
// With a comma it could: "All is well, isn't it?"
func isQuestion(note string) bool {
	body, asks := strings.CutSuffix(fold(note), "?")
	return asks && utf8.RuneCountInString(note) <= maxQuestion &&
		!strings.ContainsAny(body, "?!;:,\n。、—") && !strings.Contains(body, ". ")
}
