package transcript

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
)

// maxCount is far above any real token count, and low enough that sums of
// counts can't overflow.
const maxCount = 1 << 32

// billedDeclines are the reasons for which a declined attempt is billed even without output.
var billedDeclines = []string{"bio", "frontier_llm", "reasoning_extraction"}

// reply describes an assistant line, or the one that is nested in a line of progress.
func (d *decoder) reply(e *Event, w *wireReply) {
	m := &w.Message
	if m.Model == "<synthetic>" {
		if !e.Nested {
			d.wire.syntheticReply(e)
		}
		return
	}
	e.Kind = Reply
	out := &e.Message
	out.ID = m.ID
	out.RequestID = w.RequestID
	out.Model = m.Model
	out.Requested = w.RequestedModel
	out.Effort = w.Effort
	out.PerTurnEffort = w.PerTurnEffort != ""
	out.Skill = w.Skill
	out.CacheMiss = m.Diagnostics.CacheMissReason.Type
	out.Final = m.StopReason != ""
	if !m.Usage.bill(out) || m.ID == "" && m.Model == "" {
		e.Kind = damaged
		return
	}
	for i := range m.Content {
		d.addBlock(out, &m.Content[i])
	}
	d.timerFired = d.timerFired && e.Agent
}

// sideCall describes the start or the end of a request that has no reply line, such as a compaction's.
func (a *wireAttachment) sideCall(e *Event) {
	came := decodeRaw[struct {
		Usage wireUsage `json:"usage"`
	}](a.Came)
	e.Kind, e.Text = SideCall, a.Source.Text()
	e.Message.Model = textAt(a.Sent, "model")
	if !came.Usage.bill(&e.Message) {
		e.Kind = damaged
	}
}

func (d *decoder) addBlock(m *Message, b *wireBlock) {
	switch b.Type {
	case "text", "":
		m.Blocks = append(m.Blocks, Block{Kind: TextBlock, Text: b.Text})
	case "thinking", "redacted_thinking":
		block := Block{Kind: ThinkingBlock, Text: b.Thinking, Signature: len(b.Signature)}
		if signsNarration(b.Signature) {
			block = Block{Kind: TextBlock, Text: b.Thinking, Note: true}
		}
		m.Blocks = append(m.Blocks, block)
	case "tool_use":
		m.Blocks = append(m.Blocks, Block{Kind: CallBlock, Call: b.call()})
	case "fallback":
		m.Fallback = true
		if slices.Contains(billedDeclines, textAt(b.Trigger, "category")) {
			m.Charged = textAt(b.From, "model")
		}
	case "server_tool_use", "compaction": // The API's own doing; the bill has what they cost.
	default:
		if !strings.HasSuffix(b.Type, "_tool_result") {
			d.faults.noteUnknown("block", b.Type)
		}
	}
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
	in := &b.Input
	call := Call{ID: b.ID, Tool: b.Name, Command: in.Command, Path: cmp.Or(in.FilePath, in.NotebookPath)}
	switch b.Name {
	case "Grep":
		if in.OutputMode.Text() == "content" {
			call.Path = in.Path.Text()
		}
	case "Skill":
		call.Skill = strings.TrimPrefix(in.Skill.Text(), "/")
	case "Agent", "Task":
		call.Agent = in.SubagentType.Text()
		call.About = in.Description.Text()
	}
	return call
}

// bill fills in what a message is billed for, and reports whether the counts can be real.
func (u *wireUsage) bill(m *Message) bool {
	m.Usage = u.usage()
	m.Usage.Thinking = max(u.ThinkingTokens, u.OutputDetails.ThinkingTokens)
	m.Usage.WebSearches = u.ServerToolUse.WebSearchRequests
	m.Usage.Fast = u.Speed == "fast"
	m.Usage.Regional = u.InferenceGeo == "us"
	m.LastPass = m.Usage
	sound := m.Usage.plausible() && !u.mistyped
	fellBack := slices.ContainsFunc(u.Iterations, func(it wireIteration) bool { return it.Type == "fallback_message" })
	for i := range u.Iterations {
		it := &u.Iterations[i]
		usage := it.usage()
		usage.Regional = m.Usage.Regional
		sound = sound && usage.plausible()
		switch {
		case it.Type == "advisor_message":
			m.Extras = append(m.Extras, Extra{Advice, it.Model, usage})
		case it.Type == "compaction":
			m.Extras = append(m.Extras, Extra{Summary, cmp.Or(it.Model, m.Model), usage})
		case fellBack && it.Model != "" && it.Model != u.Iterations[len(u.Iterations)-1].Model:
			m.Extras = append(m.Extras, Extra{Declined, it.Model, usage})
		case len(u.Iterations) > 1 && usage.Context() > 0:
			m.LastPass = usage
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
