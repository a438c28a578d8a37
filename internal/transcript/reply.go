package transcript

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"strings"
)

// maxCount is far above any real token count, and low enough that sums of
// counts can't overflow.
const maxCount = 1 << 32

// reply visits an assistant line. If mistyped, its content may be a string.
func (d *decoder) reply(w *wireReply, object []byte, mistyped bool) bool {
	m := &w.Message
	if m.Model == "<synthetic>" {
		if w == &d.wire.wireReply {
			d.syntheticReply()
		}
		return true
	}
	e, ok := d.begin(Reply, w)
	if !ok || m.ID == "" && m.Model == "" {
		return false
	}
	out := &e.Message
	out.ID = m.ID
	out.RequestID = w.RequestID
	out.Model = m.Model
	out.Requested = w.RequestedModel
	out.Effort = w.Effort
	out.Skill = w.Skill
	out.Final = m.StopReason != ""
	if !m.Usage.bill(out) {
		return false
	}
	for i := range m.Content {
		out.Fallback = out.Fallback || m.Content[i].Type == "fallback"
		if block, ok := d.block(&m.Content[i]); ok {
			out.Blocks = append(out.Blocks, block)
		}
	}
	if mistyped && len(m.Content) == 0 {
		if text, _ := d.plainContent(object); text != "" {
			out.Blocks = append(out.Blocks, Block{Kind: TextBlock, Text: text})
		}
	}
	d.send(e)
	return true
}

func (d *decoder) block(b *wireBlock) (Block, bool) {
	switch b.Type {
	case "text":
		return Block{Kind: TextBlock, Text: b.Text}, true
	case "thinking", "redacted_thinking":
		if signsNarration(b.Signature) {
			return Block{Kind: TextBlock, Text: b.Thinking, Note: true}, true
		}
		return Block{Kind: ThinkingBlock, Text: b.Thinking, Signature: len(b.Signature)}, true
	case "tool_use":
		return Block{Kind: CallBlock, Call: b.call()}, true
	case "server_tool_use", "fallback": // The API's own doing; the bill has what they cost.
	default:
		if !strings.HasSuffix(b.Type, "_tool_result") {
			d.faults.noteUnknown("block", b.Type)
		}
	}
	return Block{}, false
}

// signsNarration reports whether a thinking block is really a note between tool
// calls. A signature is base64, and its head names the kind of block in the clear.
func signsNarration(signature string) bool {
	const headSize = 240
	var head [headSize]byte
	encoded := signature[:min(len(signature), headSize/3*4)]
	n, _ := base64.StdEncoding.Decode(head[:], []byte(encoded)) // What comes before a fault is enough.
	return bytes.Contains(head[:n], []byte("narration"))
}

func (b *wireBlock) call() Call {
	call := Call{ID: b.ID, Tool: b.Name, Command: b.Input.Command, Path: cmp.Or(b.Input.FilePath, b.Input.NotebookPath)}
	switch b.Name {
	case "Grep":
		if textIn(b.Input.OutputMode) == "content" {
			call.Path = textIn(b.Input.Path)
		}
	case "Skill":
		call.Skill = strings.TrimPrefix(textIn(b.Input.Skill), "/")
	case "Agent", "Task":
		call.Agent = textIn(b.Input.SubagentType)
		call.About = textIn(b.Input.Description)
	}
	return call
}

// bill fills in the message's usage and advice, and reports whether the counts
// can be real.
func (u *wireUsage) bill(m *Message) bool {
	m.Usage = u.usage()
	m.Usage.Thinking = max(u.ThinkingTokens, u.OutputDetails.ThinkingTokens)
	m.Usage.WebSearches = u.ServerToolUse.WebSearchRequests
	m.Usage.Fast = u.Speed == "fast"
	m.Usage.Regional = u.InferenceGeo == "us"
	sound := m.Usage.plausible()
	for i := range u.Iterations {
		// The reply's own counts include every other kind of iteration.
		if it := &u.Iterations[i]; it.Type == "advisor_message" {
			advice := Advice{Model: it.Model, Usage: it.usage()}
			advice.Usage.Regional = m.Usage.Regional
			sound = sound && advice.Usage.plausible()
			m.Advice = append(m.Advice, advice)
		}
	}
	return sound
}

func (t *wireTokens) usage() Usage {
	// Old clients log only the total, and had only the five-minute cache.
	total := t.CacheWrite
	if total == 0 {
		total = t.CacheCreation.FiveMinutes + t.CacheCreation.OneHour
	}
	hour := min(t.CacheCreation.OneHour, total)
	return Usage{
		Input: t.Input, Output: t.Output, CacheRead: t.CacheRead,
		CacheWrite5m: total - hour, CacheWrite1h: hour,
	}
}

func (u *Usage) plausible() bool {
	all := u.Input | u.Output | u.CacheRead | u.CacheWrite5m | u.CacheWrite1h | u.Thinking | u.WebSearches
	return all >= 0 && all < maxCount
}
