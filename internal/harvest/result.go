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
	Diff        string    `json:"diff,omitempty"`
	Next        string    `json:"next,omitempty"` // the command that shares the notes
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

func (s *shipment) result(run *ledger.Run) *Result {
	r := &Result{
		Run: run.ID, Commit: s.w.Head, Buffer: s.w.Dir, Recorded: []Outcome{}, NotRecorded: []Outcome{},
		Missing: append([]string{}, run.Silent()...), EstTokens: run.Tokens, Truncated: run.Cut > 0, Carried: run.Cut,
	}
	listed := map[string]bool{}
	list := func(e ledger.Entry, from *ledger.Run) {
		o := Outcome{Role: e.Role, Summary: e.Title(), ID: e.ID, File: e.Path, Earlier: from != run}
		switch {
		case listed[e.ID]:
		case from.Landed[e.ID].Withdrawn:
			o.Reason = "removed or superseded before it was shared"
			r.NotRecorded = append(r.NotRecorded, o)
		case slices.ContainsFunc(s.parcels, func(c *parcel) bool { return c.ID == e.ID && c.blocked }):
			o.Reason = e.Path + " is behind a symlink or is no ordinary file; the note is kept until it can be written"
			r.NotRecorded = append(r.NotRecorded, o)
		default:
			r.Recorded = append(r.Recorded, o)
		}
		listed[e.ID] = true
	}
	for _, name := range s.p.settings.Team.Names() {
		answer := run.Answers[name]
		for _, e := range answer.Accepted {
			list(e, run)
		}
		for _, c := range s.parcels {
			if c.Role == name {
				list(c.Entry, c.run)
			}
		}
		for _, remark := range answer.Declined {
			r.NotRecorded = append(r.NotRecorded, Outcome{Role: name, Summary: remark.Summary, Reason: remark.Reason})
		}
		for _, remark := range answer.Refused {
			r.NotRecorded = append(r.NotRecorded, Outcome{Role: name, Summary: remark.Summary, Reason: "refused: " + remark.Reason})
		}
	}
	return r
}
