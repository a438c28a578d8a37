package material

import (
	"cmp"
	"strconv"
	"strings"

	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
	"cc-canary/internal/transcript"
)

// result adds the little that a tool's result holds for the roles.
func (r *talkReader) result(result transcript.Result) {
	call, known := r.calls[result.CallID]
	delete(r.calls, result.CallID)
	if result.ByUser() {
		r.refusal(call, result.Objection())
	}
	for _, answer := range result.Answers() {
		r.answer(answer)
	}
	switch {
	case !known:
	case call.Command != "":
		r.command(call.Command, result.Outcome)
	case result.Outcome == transcript.Succeeded && call.Agent+call.About != "":
		r.report(call.Agent+" "+call.About, cmp.Or(result.Report(), result.Output()))
	}
}

// refusal adds the call that the user turned down, with the reason if they gave one.
func (r *talkReader) refusal(call transcript.Call, reason string) {
	if call.Tool != "" {
		r.add(Item{Label: "model's call, turned down", Source: Answered, Rank: rankReason, Text: call.Tool + " " + commandLine(call.Command+call.Path+call.About)})
	}
	if reason == "" {
		r.stopped = true // the reason is in the next prompt
		return
	}
	r.user("user, turning down a tool call", reason, rankCorrection)
}

func (r *talkReader) answer(a transcript.Answer) {
	// An option's label is a word or two. The question is last, as the end is what is kept.
	if r.add(Item{Label: "model, asking", Rank: rankOther, Text: a.Offer + a.Question}) {
		r.last = len(r.Items) - 1
	}
	before := len(r.Items)
	r.user(labelAnswer, strings.TrimSpace(a.Text+"\n"+a.Notes), rankCorrection)
	if len(r.Items) > before {
		// Several questions are answered in one moment, and may all get a "Yes".
		r.Items[before].Keys = r.Items[before].Keys.with(a.Question, a.Text)
	}
}

// report adds what an agent says, if it was reviewing. What the others bring
// back is in the code for anyone to read.
func (r *talkReader) report(about, text string) {
	launched := strings.HasPrefix(text, "Async agent launched") || strings.HasPrefix(text, "Spawned successfully")
	if !r.harvesting && !launched && mentions(about+" "+prefix(text, 100), reviewCues[:]) {
		r.add(Item{Label: "reviewing agent", Source: Finding, Rank: rankContext, Text: text})
	}
}

// command adds a shell command that failed and then worked.
func (r *talkReader) command(command string, outcome transcript.Outcome) {
	switch key := commandKey(command); {
	case key == "":
	case outcome == transcript.Failed:
		r.failed[key] = failure{command, r.failed[key].times + 1}
	case outcome == transcript.Succeeded && r.failed[key].times > 0:
		f := r.failed[key]
		delete(r.failed, key)
		text := "failed " + strconv.Itoa(f.times) + "x: " + commandLine(f.command) + "\nthen worked"
		if command != f.command {
			text += ": " + commandLine(command)
		}
		r.add(Item{Label: "command", Source: Finding, Rank: rankReason, Text: text})
	}
}

// commandLine returns the start of a command, short of any heredoc: that is a
// file's text, and the file may be one that holds secrets.
func commandLine(command string) string {
	command, _, _ = strings.Cut(command, "<<")
	return plaintext.Clip(secret.Mask(command), 200)
}
