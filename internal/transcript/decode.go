package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/transcript/skim"
)

// quietTypes are the types of line that are known to hold nothing that counts.
var quietTypes = []string{
	"file-history-snapshot", "last-prompt", "queue-operation", "permission-mode", "ai-title",
	"mode", "pr-link", "custom-title", "agent-name", "agent-color", "agent-setting", "summary",
	"tag", "worktree-state", "bridge-session", "frame-link", "attribution-snapshot",
	"content-replacement", "atis-latch", "api-request", "api-request-shape", "api-request-blob",
	"tools-used", "cost-state", "api-request-route", "call-started", "file-history-delta",
}

// maxPath is the length of the longest working folder that is believed.
const maxPath = 4096

// A decoder turns JSON objects into events, reusing its memory.
type decoder struct {
	visit     func(*Event)
	links     bool // visit a Link for each line that is no other event
	visited   bool // the object at hand has been an event
	faults    Faults
	wire      wireLine
	event     Event
	fast      *skim.Decoder[wireLine] // nil in the test that holds it to the plain decoder
	plain     plainLine
	fastPlain *skim.Decoder[plainLine]
}

// line decodes one line of a log.
func (d *decoder) line(line []byte) {
	d.faults.Lines++
	if len(line) == 0 {
		return
	}
	if valid, mistyped := d.parse(line); !valid {
		d.salvage(line)
	} else if !d.interpret(line, mistyped) {
		d.faults.noteBad(&d.faults.Damaged)
	}
}

// parse fills d.wire. mistyped says that some field had an unexpected type and
// was left empty, which is routine: a message's content can be a string. An
// object past MaxBlocks is not valid.
func (d *decoder) parse(object []byte) (valid, mistyped bool) {
	if d.fast != nil {
		d.wire.reset()
		if taken, mistyped := d.fast.Decode(object, &d.wire); taken {
			return true, mistyped
		}
	}
	d.wire = wireLine{}
	if !d.withinBlocks(object) {
		return false, false
	}
	return unmarshal(object, &d.wire)
}

// interpret visits the event in d.wire, if there is one, and reports whether
// the line has what its type requires.
func (d *decoder) interpret(object []byte, mistyped bool) bool {
	d.visited = false
	sound := d.interpretType(object, mistyped)
	if w := &d.wire; d.links && !d.visited && w.UUID != "" {
		d.visit(&Event{Kind: Link, UUID: w.UUID, Parent: w.parent(), Session: w.SessionID, Agent: w.IsSidechain})
	}
	return sound
}

func (d *decoder) interpretType(object []byte, mistyped bool) bool {
	w := &d.wire
	switch w.Type {
	case "assistant":
		return (!mistyped || d.soundBill(object, false)) && d.reply(&w.wireReply, object, mistyped)
	case "progress":
		if w.Data.Message.Type != "assistant" {
			return true
		}
		return (!mistyped || d.soundBill(object, true)) && d.reply(&w.Data.Message, nil, false)
	case "user":
		return d.user(object, mistyped)
	case "attachment":
		return d.attachment()
	case "system":
		return d.system()
	case "":
		return false
	}
	if !slices.Contains(quietTypes, w.Type) {
		d.faults.noteUnknown("line", w.Type)
	}
	return true
}

// begin starts an event from the fields that all lines share.
func (d *decoder) begin(kind Kind, own *wireReply) (*Event, bool) {
	w := &d.wire
	e := &d.event
	stamp := own.Timestamp
	if stamp == "" {
		stamp = w.Timestamp
	}
	at, err := time.Parse(time.RFC3339, stamp)
	// A clock that was never set would stretch the window "all" over decades.
	const year2020, year2200 = 1_577_836_800, 7_258_118_400
	if err != nil || at.Unix() < year2020 || at.Unix() >= year2200 {
		return nil, false
	}
	if len(w.Cwd) > maxPath {
		w.Cwd = "" // No system has such a folder, and it would be joined to every file's path.
	}
	nested := own != &w.wireReply
	*e = Event{
		Kind: kind, UUID: own.UUID, Session: w.SessionID, Time: at, Cwd: w.Cwd, Client: w.Version,
		Agent: w.IsSidechain || nested, Nested: nested, PlanMode: w.PermissionMode == "plan", Driver: driverOf(w.Entrypoint),
		Message: Message{Blocks: e.Message.Blocks[:0]}, Results: e.Results[:0],
	}
	if !nested {
		e.Parent = w.parent()
	}
	if e.Agent {
		e.AgentID = cmp.Or(w.Data.AgentID, w.AgentID)
	}
	return e, true
}

func (d *decoder) send(e *Event) {
	d.visited = !e.Nested // The line that holds a nested reply has a UUID of its own.
	d.visit(e)
}

func (w *wireLine) parent() string { return cmp.Or(w.ParentUUID, w.LogicalParentUUID) }

// emit visits an event that has nothing but text.
func (d *decoder) emit(kind Kind, text string) bool {
	e, ok := d.begin(kind, &d.wire.wireReply)
	if ok {
		e.Text = text
		d.send(e)
	}
	return ok
}

func (d *decoder) attachment() bool {
	a := &d.wire.Attachment
	switch {
	case a.Type == "file" || a.Type == "already_read_file":
		return d.emit(Attached, a.Filename)
	case a.Type == "instructions":
		return d.emit(Instructions, instructionsOf(a.Files))
	case a.Type == "queued_command" && (a.CommandMode == "prompt" || a.CommandMode == "") && a.Origin.human():
		if kind, text := classify(proseOf(a.Prompt)); kind == Prompt && driverOf(d.wire.Entrypoint) == Person {
			return d.emit(Queued, text)
		}
	}
	return true
}

// instructionsOf returns what the user's instruction files say. The memory that
// the model keeps for itself comes in the same list, and is left out.
func instructionsOf(list skim.Raw) string {
	var texts []string
	for _, file := range decodeList[struct {
		Type    string `json:"type"`
		Content string `json:"content"`
	}](list) {
		if slices.Contains([]string{"User", "Project", "Local", "Managed"}, file.Type) {
			texts = append(texts, file.Content)
		}
	}
	return strings.Join(texts, "\n")
}

func (d *decoder) system() bool {
	switch d.wire.Subtype {
	case "compact_boundary":
		return d.emit(Compaction, "")
	case "api_error":
		return d.retry()
	case "local_command":
		if kind, text := classify(d.wire.Content); kind == Command {
			return d.emit(Command, text)
		}
	}
	return true
}

func (o wireOrigin) human() bool { return o.Kind == "" || o.Kind == "human" }
