package material

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"cc-canary/internal/secret"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/archive"
)

// A Conversation is what a session's log holds for the roles.
type Conversation struct {
	Start      time.Time
	Model      string // the one that replied last
	Credential string // by which requests are paid, where the log says: see [transcript.Route]
	Items      []Item // oldest first; [JoinFailures] must sort out the failed commands
	Faults     transcript.Faults
}

// ReadConversation returns what the user and the model said in a session's logs,
// what reviewing agents found, and the commands that failed. Other tool output and
// thinking are left out. After an error it returns what was read.
func ReadConversation(logs ...string) (Conversation, error) {
	r, err := read(logs...)
	return r.finish(), err
}

// ReadEarlier is ReadConversation for a log that may be of any repository. It returns
// what was said about this one since some time, less the model's idle prose.
func ReadEarlier(log string, repository Checkouts, since time.Time) (Conversation, error) {
	r, err := read(log)
	places := r.trail.places(r.turns, repository)
	r.Items = slices.DeleteFunc(r.Items, func(item Item) bool {
		return places[item.Turn] != here || item.Time.Before(since) || item.Source == Prose && item.Rank == rankOther
	})
	for i := range r.Items {
		r.Items[i].Earlier = true
	}
	return r.finish(), err
}

// The labels that are more than a heading.
const (
	labelAnswer  = "user, answering"
	labelScript  = "a script's prompt"
	labelRewound = "abandoned: this was rewound, and does not stand"
)

type reader struct {
	Conversation // its items are not masked until finish
	tree
	trail      trail
	event      *transcript.Event          // the one being visited
	calls      map[string]transcript.Call // those awaiting their result, by ID
	agents     map[string]string          // what each subagent is for, by its ID
	failures   []*failure
	last       int  // the model's latest text, if the user has not replied to it; else -1
	stopped    bool // the user has just interrupted
	harvesting bool // the turn is a harvest, whose own chatter teaches nothing
	offer      int  // the turn before this one, if the model ended it by offering to remember something; else this one
}

func read(logs ...string) (*reader, error) {
	r := &reader{calls: map[string]transcript.Call{}, agents: map[string]string{}, last: -1}
	r.tree = tree{lines: map[string]line{}, turns: []branch{{}}}
	for _, log := range logs {
		lines, err := archive.Open(log)
		if err != nil {
			return r, err
		}
		faults, err := transcript.ReadTree(lines, r.visit)
		_ = lines.Close() // It was only read.
		r.Faults.Append(faults)
		if err != nil {
			return r, err
		}
	}
	return r, nil
}

func (r *reader) visit(e *transcript.Event) {
	if !e.Time.IsZero() && (r.Start.IsZero() || e.Time.Before(r.Start)) {
		r.Start = e.Time
	}
	if e.Agent || !r.link(e) {
		return
	}
	r.event = e
	r.trail.follow(e, &r.turns[r.current])
	switch e.Kind {
	case transcript.Prompt, transcript.Queued, transcript.Scripted, transcript.Command, transcript.Plan:
		r.beginTurn(e)
	case transcript.Interrupt:
		r.stopped = true
	case transcript.Notice:
		about, text := e.AgentReport()
		r.report(r.agents[e.Sender]+about, text)
	case transcript.Reply:
		r.reply(e)
	case transcript.Results:
		for _, result := range e.Results {
			r.result(result)
		}
	case transcript.Configured:
		r.Credential = cmp.Or(strings.Clone(e.Setup.Route.Credential), r.Credential)
	default:
	}
}

func (r *reader) beginTurn(e *transcript.Event) {
	r.harvesting = false
	r.offer = r.current
	if r.last >= 0 && strings.Contains(r.Items[r.last].Text, "remember") {
		r.offer = r.Items[r.last].Turn
	}
	name, args, _ := strings.Cut(e.Text, " ")
	switch {
	case e.Kind == transcript.Command && strings.HasSuffix(name, "session-harvest"):
		r.harvesting = true
	case e.Kind == transcript.Command && args == "":
	case e.Kind == transcript.Plan:
		r.add(Item{Label: "plan that the user accepted", Source: Finding, Rank: rankReason, Text: e.Text})
	case e.Kind == transcript.Scripted:
		r.user(Item{Label: labelScript, Rank: rankPrompt, Text: e.Text})
	case r.stopped || e.Kind == transcript.Queued:
		r.user(Item{Label: "user, interrupting", Rank: rankCorrection, Text: e.Text})
	default:
		r.user(Item{Label: "user", Rank: rankBy(e.Text, correctionCues, rankCorrection, rankPrompt), Text: e.Text})
	}
}

// user adds a person's words, and marks what they reply to: an answer means
// little without that.
func (r *reader) user(item Item) {
	if r.last >= 0 {
		r.Items[r.last].Source = Answered
		r.Items[r.last].Rank = min(r.Items[r.last].Rank, item.Rank+1)
	}
	item.Source = User
	r.add(item)
	r.stopped = false
	r.last = -1
}

// model adds words that the user may reply to.
func (r *reader) model(label, text string, rank int) {
	if strings.TrimSpace(text) != "" {
		r.last = len(r.Items)
		r.add(Item{Label: label, Rank: rank, Text: text})
	}
}

func (r *reader) reply(e *transcript.Event) {
	r.Model = strings.Clone(e.Message.Model)
	if slices.ContainsFunc(e.Message.Blocks, remembersPrivately) {
		r.turns[r.offer].private = true
		r.turns[r.current].private = true
	}
	if r.harvesting {
		return
	}
	r.stopped = false
	for _, b := range e.Message.Blocks {
		switch b.Kind {
		case transcript.TextBlock:
			r.model("model", b.Text, rankBy(b.Text, reasonCues, rankReason, rankOther))
		case transcript.CallBlock:
			if r.last >= 0 && r.Items[r.last].Rank == rankOther && len(r.Items[r.last].Text) < narration {
				r.Items[r.last].Rank = rankNarration
			}
			r.calls[strings.Clone(b.Call.ID)] = transcript.Call{
				Tool: strings.Clone(b.Call.Tool), Path: strings.Clone(b.Call.Path), Command: strings.Clone(prefix(b.Call.Command, 2000)),
				About: strings.TrimSpace(b.Call.Agent + " " + b.Call.About),
			}
		default:
		}
	}
}

func remembersPrivately(b transcript.Block) bool {
	_, args, _ := strings.Cut(b.Call.Command, "harvest")
	return strings.Contains(args, " remember ") && strings.Contains(args, " --private")
}

// result adds the little that a tool's result holds for the roles.
func (r *reader) result(result transcript.Result) {
	call := r.calls[result.CallID]
	delete(r.calls, result.CallID)
	if result.ByUser() {
		r.refusal(call, result.Objection())
	}
	for _, answer := range result.Answers() {
		// An option's label is a word or two. The question is last, as the end is what is kept.
		r.model("model, asking", answer.Offer+answer.Question, rankOther)
		// Several questions are answered in one moment, and may all get a "Yes".
		r.user(Item{Label: labelAnswer, Rank: rankCorrection, Text: answer.Text + "\n" + answer.Notes, Keys: Keys(nil).with(answer.Question, answer.Text)})
	}
	switch {
	case call.Command != "":
		r.command(call.Command, result)
	case call.About != "" && result.Outcome == transcript.Succeeded:
		id := result.AgentID()
		if id != "" {
			r.agents[strings.Clone(id)] = call.About
		}
		r.report(call.About, cmp.Or(result.Report(), result.Output()))
	}
}

// refusal adds the call that the user turned down, with the reason if they gave one.
func (r *reader) refusal(call transcript.Call, reason string) {
	if call.Tool != "" {
		r.add(Item{Label: "model's call, turned down", Source: Answered, Rank: rankReason, Text: call.Tool + " " + commandLine(call.Command+call.Path+call.About)})
	}
	if reason == "" {
		r.stopped = true // the reason is in the next prompt
		return
	}
	r.user(Item{Label: "user, turning down a tool call", Rank: rankCorrection, Text: reason})
}

// report adds what an agent says, if it was reviewing. What the others bring
// back is in the code for anyone to read.
func (r *reader) report(about, text string) {
	launched := strings.HasPrefix(text, "Async agent launched") || strings.HasPrefix(text, "Spawned successfully")
	if !r.harvesting && !launched && mentions(about+" "+prefix(text, 100), reviewCues) {
		r.add(Item{Label: "reviewing agent", Source: Finding, Rank: rankContext, Text: text})
	}
}

// add completes item from the event being visited, and keeps it unless it is empty.
func (r *reader) add(item Item) {
	item.Text = strings.Clone(strings.TrimSpace(item.Text))
	if item.Text == "" {
		return
	}
	item.Kind = Talk
	item.Time = r.event.Time
	item.Session = strings.Clone(r.event.Session)
	item.Turn = r.current
	item.Passive = true
	r.Items = append(r.Items, item)
}

// finish returns the conversation less narration, masked and with its keys. Of a rewound
// branch only the user's words are left, marked: they may say why the next attempt was different.
func (r *reader) finish() Conversation {
	r.markRewound()
	var kept []Item
	for _, item := range r.Items {
		turn := r.turns[item.Turn]
		local := turn.slash && turn.latest == 0 // the client answered it itself, as it does /model
		switch {
		case turn.private, local && item.Source == User:
			continue
		case turn.rewound && item.Source == User:
			item.Label = labelRewound
			item.Source = Prose
			item.Rank = rankContext
		case turn.rewound, item.Rank == rankNarration:
			continue
		}
		item.Turn = max(item.Turn, 1) // a log without a prompt has a first turn too
		item.Text = excerpt(item.Text)
		// The time is in the key: the same correction on another day is news.
		item.Keys = slices.Concat(Keys(nil).with(string(Talk), strconv.FormatInt(item.Time.UnixMilli(), 10), item.Text), item.Keys)
		// A prompt that was sent again after an error, or "Still running." once more.
		last := len(kept) - 1
		if last >= 0 && kept[last].Text == item.Text && kept[last].Source == item.Source {
			kept[last].Keys = append(kept[last].Keys, item.Keys...)
			continue
		}
		kept = append(kept, item)
	}
	r.Items = kept
	return r.Conversation
}

// excerpt returns text masked. Of a long text, which is mostly something pasted,
// it keeps the two ends.
func excerpt(text string) string {
	const head, tail = 4500, 1500
	text = strings.TrimSpace(secret.Mask(text))
	if len(text) > head+tail {
		text = prefix(text, head) + omission + text[len(prefix(text, len(text)-tail)):]
	}
	return wrap(strings.ToValidUTF8(text, "\ufffd"))
}
