// Package proposal parses what a role submits, and decides whether it may become
// a note. Everything that is pushed passes its Gate first, for its area and its
// evidence, and to be new, short and free of secrets. It writes nothing.
//
// Proposals are plain text, because the client asks for permission before it
// runs a command that holds JSON:
//
//	@@ knowledge build-cache.md
//	evidence: internal/cache/key.go
//	commands: go build
//	## The cache key must include GOFLAGS
//	...
//	@@ none Typo in the usage text
//	A one-off.
package proposal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"cc-canary/internal/harvest/note"
	"cc-canary/internal/plaintext"
)

// A Decision is what a role chose to do with a lesson.
type Decision string

// The four decisions.
const (
	Knowledge Decision = "knowledge"
	Rule      Decision = "rule"
	Doc       Decision = "doc"
	None      Decision = "none"
)

// MaxSize is the most bytes that one submission may have.
const MaxSize = 256 << 10

// A Proposal is one decision.
type Proposal struct {
	note.Note     // its text and fields, as they were given
	Line      int // where it starts, from 1
	Decision  Decision
	Target    string // a file, or for None what was considered
	Raw       string // all of it, as submitted
	Fault     string // what is wrong with its form, if anything
}

// Records reports whether the proposal would change what is recorded. A Gate
// needs no library for the others.
func (p Proposal) Records() bool { return p.Decision != None || p.Again != "" || p.Supersedes != "" }

// Parse reads a submission. One proposal's fault does not spoil the others.
func Parse(r io.Reader) ([]Proposal, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the submission is over %d KB: send a few short notes", MaxSize>>10)
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, err
	}
	// A code fence may enclose the whole submission.
	text = regexp.MustCompile("(?s)\\A(\\s*)```[^\n]*(.*\n)```[^\n]*\\s*\\z").ReplaceAllString(text, "$1$2")
	// After the marker of a heading or a list item, Markdown takes only a plain space.
	text = regexp.MustCompile(`(?m)^( *[#*-]+)[\x{a0}\x{3000}]+`).ReplaceAllString(text, "$1 ")
	lines := strings.Split(text, "\n")
	var starts []int
	var fence plaintext.Fence
	for i, line := range lines {
		line = strings.TrimSpace(line)
		// In a code block, "@@" is likelier to be part of a diff.
		if !fence.Code(line) && strings.HasPrefix(line, "@@") || starts == nil && line != "" {
			starts = append(starts, i)
		}
	}
	if starts == nil {
		return nil, errors.New(`the submission is empty: if nothing is worth keeping, send "@@ none" and the reason`)
	}
	var proposals []Proposal
	for i, end := range append(starts[1:], len(lines)) {
		proposals = append(proposals, parseOne(starts[i]+1, lines[starts[i]:end]))
	}
	if fence.Open() {
		proposals[len(proposals)-1].Fault = "a code block is never closed, so it takes in all that follows: close it"
	}
	return proposals, nil
}

func parseOne(number int, lines []string) Proposal {
	p := Proposal{Line: number, Raw: strings.Join(lines, "\n")}
	indent, header, ok := strings.Cut(lines[0], "@@")
	if !ok || strings.TrimSpace(indent) != "" {
		p.Fault = `this text is in no proposal: each starts with a line such as "@@ knowledge FILE.md"`
		return p
	}
	decision, target, _ := strings.Cut(strings.Join(strings.Fields(header), " "), " ")
	p.Decision = Decision(strings.ToLower(decision))
	p.Target = target
	var body []string
	var open, marker string // a field with no value on its line, and how the items under it start
	for _, line := range lines[1:] {
		line = strings.TrimRight(strings.TrimPrefix(line, indent), " \t\u00a0")
		lead, item, listed := strings.Cut(line, "- ")
		switch {
		case len(body) > 0:
			body = append(body, line)
		case open != "" && listed && strings.TrimSpace(lead) == "" && (marker == "" || marker == lead+"-"):
			marker = lead + "-"
			p.setField(open + item)
		case line == "", p.setField(line):
			open = ""
			marker = ""
			if strings.HasSuffix(line, ":") {
				open = line
			}
		default:
			body = append(body, line)
		}
	}
	p.Text = strings.TrimRight(strings.Join(body, "\n"), "\n")
	if p.Decision == "again" { // the field, mistaken for a decision
		p.Again = cmp.Or(p.Again, p.Target)
	}
	if p.Again != "" && (p.Text == "" || p.Decision == "again") {
		p.Decision = None // it reports the repeat, and adds no note
	}
	p.Fault = p.fault()
	return p
}

// fault returns what is wrong with the proposal's form, or "".
func (p Proposal) fault() string {
	switch {
	case p.Decision == None:
	case p.Decision != Knowledge && p.Decision != Rule && p.Decision != Doc:
		return `"@@" must be followed by knowledge, rule, doc or none; put a diff in a code block`
	case p.Target == "":
		return fmt.Sprintf(`name the file, as in "@@ %s FILE.md"`, p.Decision)
	case p.Text == "":
		return "it has no text"
	}
	return ""
}

// setField reports whether line is one of the fields that precede the text.
func (p *Proposal) setField(line string) bool {
	name, value, ok := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	if !ok {
		return false
	}
	value = strings.TrimSpace(value)
	list := value
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1] // as in YAML
	}
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "evidence":
		p.Evidence = append(p.Evidence, plaintext.List(list)...)
	case "paths":
		p.Paths = append(p.Paths, plaintext.List(list)...)
	case "commands":
		p.Commands = append(p.Commands, commandList(list)...)
	case "before-done", "before_done":
		p.BeforeDone = append(p.BeforeDone, commandList(list)...)
	case "quote":
		p.Quote = strings.Trim(value, `"“”「」`)
	case "keywords":
		p.Keywords = append(p.Keywords, plaintext.List(list)...)
	case "again":
		p.Again = value
	case "supersedes":
		p.Supersedes = value
	default:
		return false
	}
	return true
}

// commandList splits a line of commands at its commas and semicolons. Unlike
// plaintext.List it keeps a command's own quotes, and a comma in an option's value.
func commandList(line string) []string {
	var commands []string
	for _, item := range note.Triggers(strings.NewReplacer("、", ", ", "，", ", ", "; ", ", ").Replace(line)) {
		item = strings.Trim(item, " ,`")
		if len(item) > 1 && strings.ContainsAny(item[:1], `"'`) && item[0] == item[len(item)-1] {
			item = item[1 : len(item)-1]
		}
		if item != "" {
			commands = append(commands, item)
		}
	}
	return commands
}
