package harvest

import (
	"slices"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
)

// State says where a run's notes are.
type State string

// The states in which a run can end.
const (
	Pushed     State = "pushed"
	UpToDate   State = "up-to-date" // the remote lacked nothing
	Committed  State = "committed"  // and not pushed, as asked
	NoRemote   State = "no-remote"
	PushFailed State = "push-failed"
	Previewed  State = "dry-run"
	Discarded  State = "discarded"
)

// A Result is what a harvest recorded, and what it did not.
type Result struct {
	Run         string    `json:"run"`
	State       State     `json:"state"`
	Pushed      bool      `json:"pushed"` // the notes are on the remote
	Commit      git.ID    `json:"commit"` // the buffer's tip
	Buffer      string    `json:"buffer"`
	Recorded    []Outcome `json:"recorded"`
	NotRecorded []Outcome `json:"not_recorded"`
	Missing     []string  `json:"missing_roles"` // they get the material again
	EstTokens   int       `json:"est_tokens"`
	Truncated   bool      `json:"truncated"`
	Carried     int       `json:"carried_tokens"`
	Dropped     int       `json:"dropped_tokens"` // neither read nor carried over
	Hooks       []string  `json:"hooks"`          // those that saw the notes and passed them
	Skipped     []string  `json:"skipped_hooks"`  // as asked
	Diff        string    `json:"diff,omitempty"`
	Next        string    `json:"next,omitempty"` // the command that shares the notes
	// Ref is the branch or other ref that has the commit here. KeptIn is the
	// worktree if that has it too, and else Ref.
	Ref    string `json:"ref"`
	KeptIn string `json:"-"`
}

// An Outcome is what became of one lesson.
type Outcome struct {
	Role    string `json:"role"`
	Summary string `json:"summary"`
	ID      string `json:"id,omitempty"`
	File    string `json:"file,omitempty"`
	Earlier bool   `json:"earlier,omitempty"` // it comes from another run
	Reason  string `json:"reason,omitempty"`
}

func (p *publisher) result(state State) *Result {
	r := &Result{
		Run: p.run.ID, State: state, Commit: p.buf.Tips.Head(), Buffer: p.buf.Worktree.Dir, Ref: p.buf.Ref(), KeptIn: p.buf.Worktree.Dir,
		Recorded: []Outcome{}, NotRecorded: []Outcome{}, Missing: append([]string{}, p.run.Silent()...),
		EstTokens: p.run.Tokens, Truncated: p.run.Truncated(), Carried: p.run.Cut, Dropped: p.run.Dropped,
		Hooks: append([]string{}, p.hooks.Passed...), Skipped: append([]string{}, p.hooks.Skipped...),
	}
	if p.buf.Worktree.Behind != nil || p.buf.Tips.Pending != "" {
		r.KeptIn = r.Ref
	}
	notes := slices.Clone(p.notes)
	for _, e := range p.run.Accepted() {
		notes = append(notes, &unsharedNote{Entry: e, run: p.run})
	}
	withheld := p.withheld()
	listed := map[string]bool{}
	for _, n := range notes {
		o := p.outcome(n, withheld[n.ID])
		switch {
		case listed[n.ID]:
		case o.Reason == "":
			r.Recorded = append(r.Recorded, o)
		default:
			r.NotRecorded = append(r.NotRecorded, o)
		}
		listed[n.ID] = true
	}
	for _, name := range p.settings.Team.Names() {
		for _, remark := range p.run.Answers[name].Declined {
			r.NotRecorded = append(r.NotRecorded, Outcome{Role: name, Summary: remark.Summary, Reason: remark.Reason})
		}
		for _, remark := range p.run.Answers[name].Refused {
			r.NotRecorded = append(r.NotRecorded, Outcome{Role: name, Summary: remark.Summary, Reason: "refused: " + remark.Reason})
		}
	}
	byRole := func(a, b Outcome) int {
		return slices.Index(p.settings.Team.Names(), a.Role) - slices.Index(p.settings.Team.Names(), b.Role)
	}
	slices.SortStableFunc(r.Recorded, byRole)
	slices.SortStableFunc(r.NotRecorded, byRole)
	r.Pushed = state == Pushed || state == UpToDate && len(r.Recorded) > 0
	if state == Committed || state == PushFailed || state == Previewed {
		r.Next = p.command("finish", p.run.ID)
	}
	return r
}

// outcome has a reason if the note is not recorded.
func (p *publisher) outcome(n *unsharedNote, cause ledger.Cause) Outcome {
	o := Outcome{Role: n.Role, Summary: n.Title(), ID: n.ID, File: n.Path, Earlier: n.run != p.run}
	if n.Text == "" {
		o.Summary = "Removed the note " + n.Supersedes
	}
	switch {
	case n.state().Withdrawn && cause == ledger.Purged:
		o.Summary = "The note " + n.ID // it may have been purged for what it says
		o.Reason = "removed from the remote, and kept in this clone"
	case n.state().Withdrawn && cause == ledger.Forgotten:
		o.Reason = "removed by you before it was shared; remember records it again"
	case n.private:
		o.Reason = "it is a private note of yours"
	case n.state().Withdrawn:
		o.Reason = "removed or superseded before it was shared"
	case n.blocked:
		o.Reason = n.Path + " is behind a symlink or is no ordinary file; the note is kept until it can be written"
	}
	return o
}
