package transcript

import (
	"slices"
	"strings"
)

// openings tell who is speaking on a user line. A zero kind is no event.
var openings = []struct {
	prefix string
	kind   Kind
}{
	{"<command-name>", Command},
	{"<command-message>", Command},
	{"<local-command-", 0},
	{"<bash-", 0},
	{"<task-notification>", Notice},
	{"<teammate-message", Notice},
	{"<ci-monitor-event", Notice},
	{"Operation stopped by hook:", Notice},
	{"Implement the following plan:", Plan},
	{"[Request interrupted by user", Interrupt},
}

// wrappers are the tags that clients put around text of their own.
var wrappers = []string{
	"system-reminder", "ide_opened_file", "ide_selection", "system_instruction", "system-instruction",
}

// refusals and cancellations are how a tool's error starts when the tool never ran.
var (
	refusals = []string{
		"The user doesn't want to", "User rejected", "[Request interrupted by user", "Interrupted by user",
		"Permission to use", "Permission for this", "Claude requested permissions",
		"This command requires approval", "Hook ", "PreToolUse:", "Blocked by hook",
	}
	cancellations = []string{"Cancelled: parallel tool call", "Sibling tool call"}
)

func (d *decoder) user(object []byte, mistyped bool) bool {
	w := &d.wire
	blocks := w.Message.Content
	if slices.ContainsFunc(blocks, func(b wireBlock) bool { return b.Type == "tool_result" }) {
		return d.results(object)
	}
	if w.IsCompactSummary {
		return d.emit(Compaction, "")
	}
	if w.IsMeta {
		return true
	}
	text := textOf(blocks)
	if mistyped && len(blocks) == 0 {
		var ok bool
		if text, ok = plainContent(object); !ok {
			return false
		}
	}
	kind, text := classify(text)
	switch {
	case kind == 0:
		return true
	case kind == Interrupt || kind == Notice:
	case w.IsSidechain || w.Entrypoint == "sdk-cli":
		kind = Scripted
	case w.PlanContent != "":
		kind = Plan
	case !w.Origin.human():
		kind = Notice
	}
	return d.emit(kind, text)
}

func (d *decoder) results(object []byte) bool {
	e, ok := d.begin(Results, &d.wire.wireReply)
	if !ok {
		return false
	}
	var outputs []wireOutput
	blocks := d.wire.Message.Content
	for i := range blocks {
		if blocks[i].Type != "tool_result" {
			continue
		}
		result := Result{CallID: blocks[i].ToolUseID}
		if blocks[i].IsError {
			if outputs == nil {
				outputs = toolOutputs(object)
			}
			if i < len(outputs) {
				result.Text = string(outputs[i].Content)
			}
			result.Outcome = outcomeOf(result.Text)
		}
		e.Results = append(e.Results, result)
	}
	d.visit(e)
	return true
}

func outcomeOf(errorText string) Outcome {
	text := strings.TrimPrefix(errorText, "<tool_use_error>")
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case slices.ContainsFunc(refusals, starts):
		return Refused
	case slices.ContainsFunc(cancellations, starts):
		return Cancelled
	}
	return Failed
}

// Objection returns what the user typed when turning the call down, if anything.
func (r Result) Objection() string {
	for _, lead := range []string{"user said:", "reason for the rejection:"} {
		if _, said, ok := strings.Cut(r.Text, lead); ok && r.Outcome == Refused {
			return strings.TrimSpace(said)
		}
	}
	return ""
}

func textOf(blocks []wireBlock) string {
	var texts []string
	for i := range blocks {
		if blocks[i].Type == "text" {
			texts = append(texts, blocks[i].Text)
		}
	}
	return strings.Join(texts, "\n")
}

// classify tells what a user line's text is, and returns what was said.
func classify(text string) (Kind, string) {
	for _, tag := range wrappers {
		text = withoutElements(text, tag)
	}
	text = strings.TrimSpace(text)
	if text == "" {
		return 0, ""
	}
	for _, opening := range openings {
		if !strings.HasPrefix(text, opening.prefix) {
			continue
		}
		if opening.kind == Command {
			name := strings.TrimPrefix(element(text, "command-name"), "/")
			text = strings.TrimSpace("/" + name + " " + element(text, "command-args"))
		}
		return opening.kind, text
	}
	return Prompt, text
}

// cutElement splits text around its first <tag>...</tag>.
func cutElement(text, tag string) (before, inside, after string, found bool) {
	before, rest, found := strings.Cut(text, "<"+tag+">")
	if found {
		inside, after, found = strings.Cut(rest, "</"+tag+">")
	}
	return before, inside, after, found
}

func element(text, tag string) string {
	_, inside, _, _ := cutElement(text, tag)
	return strings.TrimSpace(inside)
}

func withoutElements(text, tag string) string {
	var kept strings.Builder
	for {
		before, _, after, found := cutElement(text, tag)
		if !found {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}
