package material

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"time"

	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
	"cc-canary/internal/transcript"
)

// A Conversation is what a session's log holds for the roles.
type Conversation struct {
	Start  time.Time
	Model  string // the one that replied last
	Items  []Item // oldest first
	Faults transcript.Faults
}

// ReadConversation returns what the user and the model said, what reviewing
// agents found, and the commands that failed and later worked. Other tool
// output and thinking are left out.
func ReadConversation(log io.ReaderAt) (Conversation, error) {
	r := talkReader{calls: map[string]transcript.Call{}, failed: map[string]failure{}, tree: newTree(), last: -1}
	var err error
	r.Faults, err = transcript.ReadTree(log, r.visit)
	r.Items = r.kept()
	return r.Conversation, err
}

// The labels that are more than a heading.
const (
	labelScript  = "a script's prompt"
	labelRewound = "abandoned: this was rewound, and does not stand"
)

type talkReader struct {
	Conversation
	tree       tree
	event      *transcript.Event          // the one being visited
	calls      map[string]transcript.Call // those awaiting their result, by ID
	failed     map[string]failure         // by the start of the command
	last       int                        // the model's latest text, if the user has not replied to it; else -1
	stopped    bool                       // the user has just interrupted
	harvesting bool                       // the turn is a harvest, whose own chatter teaches nothing
}

type failure struct {
	command string
	times   int
}

func (r *talkReader) visit(e *transcript.Event) {
	if !e.Time.IsZero() && (r.Start.IsZero() || e.Time.Before(r.Start)) {
		r.Start = e.Time
	}
	if e.Agent || !r.tree.add(e) {
		return
	}
	r.event = e
	switch e.Kind {
	case transcript.Prompt, transcript.Queued, transcript.Scripted, transcript.Command, transcript.Plan:
		r.beginTurn(e)
	case transcript.Interrupt:
		r.stopped = true
	case transcript.Notice:
		r.report(e.AgentReport())
	case transcript.Reply:
		r.reply(e)
	case transcript.Results:
		for _, result := range e.Results {
			r.result(result)
		}
	default:
	}
}

func (r *talkReader) beginTurn(e *transcript.Event) {
	if r.tree.beginTurn(e) {
		// What the user replies to is from before the branch, and is shown with it.
		r.last = -1
		r.stopped = false
	}
	r.harvesting = false
	switch name, args, _ := strings.Cut(e.Text, " "); {
	case e.Kind == transcript.Command && strings.HasSuffix(name, "session-harvest"):
		r.harvesting = true
	case e.Kind == transcript.Command && args == "":
	case e.Kind == transcript.Plan:
		r.add(Item{Label: "plan that the user accepted", Source: Finding, Rank: rankReason, Text: e.Text})
	case e.Kind == transcript.Scripted:
		r.user(labelScript, e.Text, rankPrompt)
	case r.stopped || e.Kind == transcript.Queued:
		r.user("user, interrupting", e.Text, rankCorrection)
	default:
		r.user("user", e.Text, rankOfPrompt(e.Text))
	}
}

// user adds a person's words, and marks what they reply to: an answer means
// little without that.
func (r *talkReader) user(label, text string, rank int) {
	if r.last >= 0 {
		r.Items[r.last].Source = Answered
		r.Items[r.last].Rank = min(r.Items[r.last].Rank, rank+1)
	}
	r.add(Item{Label: label, Source: User, Rank: rank, Text: text})
	r.stopped = false
	r.last = -1
}

func (r *talkReader) reply(e *transcript.Event) {
	if e.Message.Model != r.Model {
		r.Model = strings.Clone(e.Message.Model)
	}
	if r.harvesting {
		return
	}
	r.stopped = false
	for _, b := range e.Message.Blocks {
		switch {
		case b.Kind == transcript.TextBlock && r.add(Item{Label: "model", Rank: rankOfReply(b.Text), Text: b.Text}):
			r.last = len(r.Items) - 1
		case b.Kind == transcript.CallBlock:
			if r.last >= 0 && r.Items[r.last].Rank == rankOther && len(r.Items[r.last].Text) < narration {
				r.Items[r.last].Rank = rankNarration
			}
			r.calls[strings.Clone(b.Call.ID)] = transcript.Call{
				Tool: strings.Clone(b.Call.Tool), Path: strings.Clone(b.Call.Path), Command: strings.Clone(prefix(b.Call.Command, 2000)),
				Agent: strings.Clone(b.Call.Agent), About: strings.Clone(b.Call.About),
			}
		}
	}
}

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
	case call.Agent != "" || call.About != "":
		r.report(call.Agent+" "+call.About, cmp.Or(result.Report(), result.Output()))
	}
}

// refusal adds the call that the user turned down, with the reason if they gave one.
func (r *talkReader) refusal(call transcript.Call, reason string) {
	if call.Tool != "" {
		r.add(Item{Label: "model's call, turned down", Source: Answered, Rank: rankReason, Text: call.Tool + " " + commandLine(call.Command+call.Path)})
	}
	if reason == "" {
		r.stopped = true // the reason is in the next prompt
		return
	}
	r.user("user, turning down a tool call", reason, rankCorrection)
}

func (r *talkReader) answer(a transcript.Answer) {
	if r.add(Item{Label: "model, asking", Rank: rankOther, Text: a.Question}) {
		r.last = len(r.Items) - 1
	}
	before := len(r.Items)
	r.user("user, answering", strings.TrimSpace(a.Text+"\n"+a.Notes), rankCorrection)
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

// add completes item from the event being visited, and keeps it unless it is empty.
func (r *talkReader) add(item Item) bool {
	item.Text = excerpt(item.Text)
	if item.Text == "" {
		return false
	}
	item.Kind = Talk
	item.Time = r.event.Time
	item.Session = strings.Clone(r.event.Session)
	item.Turn = max(r.tree.turn, 1)
	item.Passive = true
	// The time is in the key: the same correction on another day is news.
	item.Keys = Keys(nil).with(string(Talk), strconv.FormatInt(item.Time.UnixMilli(), 10), item.Text)
	r.Items = append(r.Items, item)
	return true
}

// kept returns the items less narration. Of a rewound branch only the user's
// words are left, marked: they may say why the next attempt was different.
func (r *talkReader) kept() []Item {
	var kept []Item
	for _, item := range r.Items {
		switch rewound := r.tree.rewound[item.Turn]; {
		case rewound && item.Source == User:
			item.Label = labelRewound
			item.Source = Prose
			item.Rank = rankContext
		case rewound, item.Rank == rankNarration:
			continue
		}
		kept = append(kept, item)
	}
	return kept
}

// excerpt returns a copy of text, masked. Of a long text, which is mostly
// something pasted, it keeps the two ends.
func excerpt(text string) string {
	const head, tail = 4500, 1500
	text = strings.TrimSpace(secret.Mask(text))
	if len(text) > head+tail {
		text = prefix(text, head) + omission + text[len(prefix(text, len(text)-tail)):]
	}
	return wrap(strings.ToValidUTF8(text, "\ufffd"))
}
