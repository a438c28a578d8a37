package transcript

import (
	"slices"
	"strings"
)

// refusals and cancellations are how a tool's error starts when the tool never ran.
var (
	refusals = []string{
		"The user doesn't want to", "User rejected", "[Request interrupted by user", "Interrupted by user",
		"Permission to use", "Permission for this", "Claude requested permissions",
		"This command requires approval", "Hook ", "PreToolUse:", "Blocked by hook",
	}
	cancellations = []string{"Cancelled: parallel tool call", "Sibling tool call"}
)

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
