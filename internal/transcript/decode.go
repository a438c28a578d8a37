package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unsafe"

	"cc-canary/internal/transcript/skim"
)

// maxPath is the length of the longest working folder that is believed.
const maxPath = 4096

// The kinds that are no event. A line has the zero kind until something is found in it.
const (
	nothing Kind = 0
	damaged Kind = Link + 1 // the line lacks what its type requires
)

// A decoder turns lines into events.
type decoder struct {
	events     []Event
	faults     Faults
	links      bool // add a Link for each line that is no other event
	timerFired bool // the next message is a timer's

	wire wireLine
	fast *skim.Decoder // into wire
	slow bool          // set by the test that holds the fast path to the full decoder
}

// line decodes one line of a log.
func (d *decoder) line(line string) {
	d.faults.Lines++
	object := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	switch {
	case object == "":
	case len(line) > longestLine:
		d.faults.noteBad(&d.faults.Oversized)
	case !strings.HasSuffix(object, "}"), d.parse(object) != nil: // The full decoder would copy all of a cut-off line.
		d.salvage(object)
	case !d.interpret():
		d.faults.noteBad(&d.faults.Damaged)
	}
}

// parse fills d.wire, by the fast path if that takes the object.
func (d *decoder) parse(object string) error {
	if !d.slow && d.fast.Decode(object) {
		return nil
	}
	d.wire = wireLine{}
	return unmarshal(unsafe.Slice(unsafe.StringData(object), len(object)), &d.wire) // It does not write to its input.
}

// interpret adds the event in d.wire, if there is one, and reports whether
// the line has what its type requires.
func (d *decoder) interpret() bool {
	w := &d.wire
	e := d.add()
	switch w.Type {
	case "":
		e.Kind = damaged
	case "assistant":
		d.reply(e, &w.wireReply)
	case "progress":
		d.progress(e)
	case "user":
		d.user(e)
	case "attachment":
		w.Attachment.describe(e)
	case "system":
		d.system(e)
	default:
		d.bookkeeping(e)
	}
	sound := e.Kind != damaged
	if sound && e.Kind != nothing && e.Kind != Configured && e.Kind != Worktree {
		e.Time = timeOf(w.Timestamp)
		sound = !e.Time.IsZero()
	}
	dropped := e.Kind == nothing || !sound
	if dropped {
		d.events = d.events[:len(d.events)-1]
	}
	// The line that holds a nested reply has a UUID of its own.
	if d.links && w.UUID != "" && (dropped || e.Nested) {
		d.add().Kind = Link
	}
	return sound
}

// add starts an event from the fields that all lines share, in the memory of an earlier batch's.
func (d *decoder) add() *Event {
	w := &d.wire
	d.events = slices.Grow(d.events, 1)[:len(d.events)+1]
	e := &d.events[len(d.events)-1]
	blocks, results := e.Message.Blocks[:0], e.Results[:0]
	*e = Event{}
	e.Message.Blocks, e.Results = blocks, results
	e.UUID = w.UUID
	e.Parent = cmp.Or(w.ParentUUID, w.LogicalParentUUID)
	e.Session = w.SessionID
	e.Client = w.Version
	e.Driver = driverOf(w.Entrypoint)
	e.PlanMode = w.PermissionMode == "plan"
	e.Agent = w.IsSidechain
	if e.Agent {
		e.AgentID = w.AgentID
	}
	if len(w.Cwd) <= maxPath { // No system has a longer one, and it would be joined to every file's path.
		e.Cwd = w.Cwd
	}
	return e
}

// timeOf returns the zero time for a stamp that is missing or can't be right.
func timeOf(stamp string) time.Time {
	t, err := time.Parse(time.RFC3339, stamp)
	if err != nil || !plausibleTime(t.Unix()) {
		return time.Time{}
	}
	return t
}

// plausibleTime refuses a clock that was never set, which would stretch the window "all" over decades.
func plausibleTime(seconds int64) bool {
	const year2020, year2200 = 1_577_836_800, 7_258_118_400
	return year2020 <= seconds && seconds < year2200
}

// progress describes the subagent's reply that a line of its parent may echo.
func (d *decoder) progress(e *Event) {
	data := &d.wire.Data
	if data.Message.Type != "assistant" {
		return
	}
	e.UUID, e.Parent = data.Message.UUID, ""
	e.Agent, e.Nested = true, true
	e.AgentID = cmp.Or(data.AgentID, d.wire.AgentID)
	d.wire.Timestamp = cmp.Or(data.Message.Timestamp, d.wire.Timestamp)
	d.reply(e, &data.Message)
}

func (a *wireAttachment) describe(e *Event) {
	switch a.Type {
	case "file", "already_read_file":
		e.Kind, e.Text = Attached, a.Filename
	case "queued_command":
		a.queued(e)
	case "model_call":
		a.sideCall(e)
	case "hook_non_blocking_error", "hook_error_during_execution", "hook_cancelled", "async_hook_response":
		a.hookFailure(e)
	default:
		e.configure(a.setup())
	}
}

func (d *decoder) system(e *Event) {
	w := &d.wire
	switch {
	case w.Subtype == "compact_boundary":
		e.Kind, e.Text = Compaction, textAt(w.CompactMetadata, "trigger")
	case w.Subtype == "api_error":
		w.retry(e)
	case w.Subtype == "stop_hook_summary":
		w.stopHooks(e)
	case w.Subtype == "scheduled_task_fire":
		e.Kind, e.Speaker = Scripted, Timer
		d.timerFired = true
	case w.Subtype == "local_command":
		e.byWording(w.Content.Text())
		if e.Kind != Command {
			e.Kind = nothing
		}
	case w.FallbackModel != "":
		e.Kind, e.Message.Model = Fallback, w.FallbackModel
	}
}

// bookkeeping takes a line of any other type. The client adds such types every few
// weeks, so a new one is a fault only if it holds a message that goes uncounted.
func (d *decoder) bookkeeping(e *Event) {
	w := &d.wire
	switch {
	case w.Type == "worktree-state":
		e.enter(textAt(w.WorktreeSession, "worktreePath"), textAt(w.WorktreeSession, "originalCwd"))
	case w.Type == "relocated":
		e.enter(w.RelocatedCwd, "")
	case strings.HasPrefix(w.Type, "api-request") || w.Type == "fork-context-ref":
		e.configure(w.setup())
	case w.holdsMessage() || w.Data.Message.holdsMessage():
		d.faults.noteUnknown("line", w.Type)
	}
}

func (w *wireReply) holdsMessage() bool {
	return w.Message.Role != "" || len(w.Message.Content) > 0 || w.Message.Usage.wireTokens != wireTokens{}
}

func (e *Event) enter(worktree, checkout string) {
	if worktree+checkout != "" && max(len(worktree), len(checkout)) <= maxPath {
		e.Kind, e.Cwd, e.Text = Worktree, worktree, checkout
	}
}
