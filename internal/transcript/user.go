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
	{"<ci-monitor-event", Notice},
	{"Operation stopped by hook:", Notice},
	{"Stop hook feedback:", Notice},
	{"Activity was observed in the bound conversation", Notice},
	{"Implement the following plan:", Plan},
	{"[Request interrupted by user", Interrupt},
}

// wrappers are the tags that clients put around text of their own.
var wrappers = []string{
	"system-reminder", "ide_opened_file", "ide_selection", "system_instruction", "system-instruction",
}

func (d *decoder) user(object []byte, mistyped bool) bool {
	w := &d.wire
	blocks := w.Message.Content
	if slices.ContainsFunc(blocks, func(b wireBlock) bool { return b.Type == "tool_result" }) {
		return d.results()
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
		text, ok = d.plainContent(object)
		if !ok {
			return false
		}
	}
	kind, text := classify(text)
	switch {
	case kind == 0:
		return true
	case kind == Interrupt || kind == Notice:
	case w.IsSidechain || driverOf(w.Entrypoint) != Person:
		kind = Scripted
	case w.PlanContent != "":
		kind = Plan
	case !w.Origin.human():
		kind = Notice
	}
	return d.emit(kind, text)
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
	if isAgentMessage(text) {
		return Notice, text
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

// isAgentMessage reports whether text is another agent's. The client may put a
// line of its own above that, such as "Another Claude session sent a message:".
func isAgentMessage(text string) bool {
	const tag, longestBanner = "<teammate-message", 120
	first, rest, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(first, tag) {
		return true
	}
	if len(first) > longestBanner {
		return false
	}
	senders := []string{"Another Claude session sent a", "A peer session sent a", "The coordinator sent a"}
	return startsWithAny(first, senders) || strings.HasPrefix(strings.TrimSpace(rest), tag)
}

// FromAgent reports whether the event is a message from a teammate or another session.
func (e *Event) FromAgent() bool { return e.Kind == Notice && isAgentMessage(e.Text) }

func driverOf(entrypoint string) Driver {
	switch {
	case entrypoint == "sdk-cli":
		return Headless
	case strings.HasPrefix(entrypoint, "sdk-"):
		return SDK
	}
	return Person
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
