package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/errorline"
	"cc-canary/internal/transcript"
)

// A passage is what a log says in one message or line. Its text is unmasked.
type passage struct {
	text   string   // a prompt, a reply's prose, or an error
	failed bool     // it is an error
	calls  []string // a reply's, or the call or hook that failed

	position // before it
}

// A position is how far a session has come.
type position struct {
	sessionID, folder string // where it began
	task, step        string // what the main thread was last told, and last did
}

// A place is where a record comes from: a message or line of a log.
type place struct {
	path string
	id   record.ID
}

// passages returns what the logs say at some places. One that is not found is empty.
// Each log is read once and only these words are kept, as a log may have gigabytes.
func (x *Index) passages(places []place) map[place]*passage {
	wanted := map[place]*passage{}
	var paths []string
	for _, at := range places {
		wanted[at] = &passage{}
		paths = append(paths, at.path)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		l := log{path, wanted, map[uint64]position{}, map[string]string{}}
		err := x.read(path, l.add)
		if err != nil {
			x.Unread = append(x.Unread, fmt.Errorf("can't quote %s: %w", Safe(path), err))
		}
	}
	return wanted
}

// A log is one that is being read for some passages.
type log struct {
	path      string
	wanted    map[place]*passage
	positions map[uint64]position // by the session's hash
	calls     map[string]string   // those that have no result yet, in a few words, by their ids
}

// add takes the next event. A message has several lines, and a log may repeat one.
func (l *log) add(e *transcript.Event) {
	session := record.Hash(e.Session)
	at := l.positions[session]
	if at.folder == "" {
		at.sessionID = strings.Clone(e.Session)
		at.folder = strings.Clone(e.Cwd)
	}
	message, line := record.IDsOf(e)
	// The line comes first, as a gateway may give many replies one id.
	p := cmp.Or(l.wanted[place{l.path, line}], l.wanted[place{l.path, message}], &passage{})
	p.position = at

	switch e.Kind {
	case transcript.Reply:
		p.step = "" // It has its own, if only a thought.
		for i := range e.Message.Blocks {
			at.step = cmp.Or(l.addBlock(p, &e.Message.Blocks[i]), at.step)
		}
	case transcript.Results:
		// As in a record, the first that names its error stands for the line.
		for i := range e.Results {
			r := &e.Results[i]
			if (r.Outcome == transcript.Failed || r.Refuser == transcript.ByHook) && errorline.Line(p.text) == "" {
				p.fail(l.calls[r.CallID], r.Text)
			}
			delete(l.calls, r.CallID)
		}
	case transcript.HookFailure:
		p.fail(strings.TrimSuffix(e.Hook.Event+": "+e.Hook.Command, ": "), e.Text)
	case transcript.Scripted, transcript.Prompt:
		p.text = strings.Clone(e.Text)
		at.task = p.text
	case transcript.Interrupt: // Its words are the client's.
	default:
		p.text = strings.Clone(e.Text)
	}
	if !e.Agent {
		l.positions[session] = at
	}
}

// addBlock adds a reply's prose or call to its passage, and returns that.
func (l *log) addBlock(p *passage, b *transcript.Block) (step string) {
	switch b.Kind {
	case transcript.TextBlock:
		step = strings.Clone(b.Text)
		if !strings.Contains(p.text, step) {
			p.text += step + "\n"
		}
	case transcript.CallBlock:
		step = describe(&b.Call)
		l.calls[strings.Clone(b.Call.ID)] = step
		if !slices.Contains(p.calls, step) {
			p.calls = append(p.calls, step)
		}
	case transcript.ThinkingBlock:
	}
	return step
}

func (p *passage) fail(call, text string) {
	p.failed = true
	p.calls = []string{strings.Clone(call)}
	p.text = strings.Clone(strings.TrimSpace(text))
}

// describe returns a call in a few words, such as "Edit: main.go".
func describe(c *transcript.Call) string {
	subject := cmp.Or(c.Command, c.Path[1+strings.LastIndexAny(c.Path, `/\`):])
	if subject == "" {
		return strings.Clone(c.Tool)
	}
	return c.Tool + ": " + subject
}
