package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
)

// A Reader calls visit for each event of the log at path.
type Reader func(path string, visit func(*transcript.Event)) error

// Quote fills in the text of some turns, reading each of their logs once. A turn
// whose log can't be read keeps its figures, and the errors name those logs.
func Quote(turns []*Turn, read Reader, zone *time.Location) []error {
	var errs []error
	var paths []string
	for _, t := range turns {
		t.Time = time.Unix(t.seconds(), 0).In(zone)
		if !slices.Contains(paths, t.path) {
			paths = append(paths, t.path)
		}
	}
	for _, path := range paths {
		q := quoter{wanted: map[record.ID][]*Turn{}, starts: map[uint64]start{}, found: map[*Turn]*evidence{}}
		for _, t := range turns {
			if t.path == path {
				q.wanted[t.prompt] = append(q.wanted[t.prompt], t)
				q.wanted[t.reply] = append(q.wanted[t.reply], t)
				q.found[t] = &evidence{}
			}
		}
		if err := read(path, q.visit); err != nil {
			errs = append(errs, fmt.Errorf("can't quote %s: %w", Safe(path), err))
		}
		for t, found := range q.found {
			q.finish(t, found)
		}
	}
	return errs
}

// A quoter gathers the text of some turns from one log.
type quoter struct {
	wanted map[record.ID][]*Turn
	found  map[*Turn]*evidence
	starts map[uint64]start // by the session's hash

	// What the main thread was last told and last did, for a turn that no prompt
	// started and for an event that has no words of its own.
	lastTask, lastStep string
}

// A start is a session's id and the folder that it began in.
type start struct{ id, folder string }

// evidence is the unmasked text of a turn.
type evidence struct {
	prompt string
	prose  string   // of the reply that counts
	calls  []string // of that reply
	other  string   // for what counts and is no reply
}

func (q *quoter) visit(e *transcript.Event) {
	if e.Agent {
		return
	}
	session := record.Hash(e.Session)
	if s := q.starts[session]; s.folder == "" {
		q.starts[session] = start{strings.Clone(e.Session), strings.Clone(e.Cwd)}
	}
	message, line := record.IDsOf(e)
	for _, t := range slices.Concat(q.wanted[message], q.wanted[line]) {
		found := q.found[t]
		if t.prompt == line {
			found.prompt = strings.Clone(e.Text)
		} else {
			found.prompt = cmp.Or(found.prompt, q.lastTask)
			q.note(found, e)
		}
	}
	if e.Kind == transcript.Scripted || e.Kind == transcript.Prompt {
		q.lastTask = strings.Clone(e.Text)
	}
	for i := range e.Message.Blocks {
		switch b := &e.Message.Blocks[i]; b.Kind {
		case transcript.CallBlock:
			q.lastStep = describe(&b.Call)
		case transcript.TextBlock:
			q.lastStep = strings.Clone(b.Text)
		case transcript.ThinkingBlock:
		}
	}
}

// note keeps what one line of the counted record says. A log may repeat a line.
func (q *quoter) note(found *evidence, e *transcript.Event) {
	switch e.Kind {
	case transcript.Reply:
		for i := range e.Message.Blocks {
			b := &e.Message.Blocks[i]
			if b.Kind == transcript.TextBlock && !strings.Contains(found.prose, b.Text) {
				found.prose += b.Text + "\n"
			}
			if b.Kind == transcript.CallBlock && !slices.Contains(found.calls, describe(&b.Call)) {
				found.calls = append(found.calls, describe(&b.Call))
			}
		}
	case transcript.Results:
		for _, r := range e.Results {
			if r.Outcome == transcript.Failed {
				found.other = strings.Clone(r.Text)
			}
		}
		found.other = cmp.Or(strings.TrimSpace(found.other), q.lastStep)
	default:
		found.other = q.lastStep
	}
}

// describe returns a call in a few words, such as "Edit: main.go".
func describe(c *transcript.Call) string {
	subject := cmp.Or(c.Command, c.Path[1+strings.LastIndexAny(c.Path, `/\`):])
	if subject == "" {
		return strings.Clone(c.Tool)
	}
	return c.Tool + ": " + subject
}

func (q *quoter) finish(t *Turn, found *evidence) {
	m := definition(t.Metric)
	t.Prompt = excerpt(found.prompt, promptTest(&m))
	test := replyTest(&m)
	switch {
	case found.other != "":
		t.Reply = excerpt(found.other, nil)
	case len(found.calls) > 0 && test == nil && (found.prose == "" || isAboutCalls(&m)):
		t.Reply = excerpt(strings.Join(found.calls, " · "), nil)
	default:
		t.Reply = excerpt(found.prose, test)
	}
	t.Excerpt = cmp.Or(t.Reply, t.Prompt)
	if t.promptCount > 0 || slices.Contains(m.Den, record.Turns) {
		t.Excerpt = cmp.Or(t.Prompt, t.Reply)
	}

	s := q.starts[t.session]
	t.Session = Safe(s.id)
	t.Project = Safe(t.Project)
	if canResume(t.path) {
		t.Resume = resumeCommand(s.id, s.folder)
	}
}
