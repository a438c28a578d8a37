package harvest

import (
	"cmp"
	"context"
	"slices"

	"cc-canary/internal/harvest/hook"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/harvest/stale"
)

// Status is the state of a repository's knowledge.
type Status struct {
	Base       string         `json:"base"`
	Buffer     string         `json:"buffer"`
	Notes      int            `json:"notes"`
	Waiting    []library.Note `json:"waiting"`  // for the base
	Unpushed   []string       `json:"unpushed"` // commits, by ID and subject
	Unshared   []Unshared     `json:"unshared"`
	Carried    int            `json:"carried_tokens"`
	RuleSize   int            `json:"rule_chars"` // of the rules that load in every session
	RuleBudget int            `json:"rule_budget"`
	Stale      []stale.Note   `json:"stale"`
	Repeated   []Repeated     `json:"repeated"` // the notes that are not working
	Usage      []Usage        `json:"usage"`    // of every note, those that need attention first
	Hooks      Hooks          `json:"hooks"`
}

// Usage is what has come of a note.
type Usage struct {
	ID        string `json:"id"`
	Path      string `json:"path"`
	Title     string `json:"title"`
	Waiting   bool   `json:"waiting"`
	Private   bool   `json:"private"`
	Delivered int    `json:"delivered"` // how often this clone's hooks gave it in full
	Repeats   int    `json:"repeats"`   // how often the team made its mistake again
}

// Hooks is what keeps the hooks from their work, if anything.
type Hooks struct {
	Failure    string `json:"failure,omitempty"`     // the last, within a week
	DisabledBy string `json:"disabled_by,omitempty"` // a settings file
	Outdated   bool   `json:"outdated,omitempty"`    // setup must be run again
}

// A Remedy is the next step for a note that is not working.
type Remedy string

// The remedies, each harder to overlook than the one before.
const (
	MakeRule Remedy = "rule" // the note has to be looked up; a rule or a trigger brings it unasked
	MakeHook Remedy = "hook" // it was loaded and not followed; a hook stops the action
	MakeTest Remedy = "test" // it was loaded or triggered, and is about something that a test can check
)

// Repeated is a note whose mistake was made again after it was recorded.
type Repeated struct {
	library.Note
	Times int    `json:"times"`
	Last  string `json:"last"` // YYYY-MM-DD
	Next  Remedy `json:"next"`
}

// Unshared is a run whose notes have not reached the remote.
type Unshared struct {
	Run   string `json:"run"`
	Notes int    `json:"notes"`
	Next  string `json:"next"` // the command that shares them
}

// Status reports what is waiting, and what needs attention.
func (p *Project) Status(ctx context.Context) (*Status, error) {
	runs := p.runs()
	buf, lib, err := p.lookUp(ctx, runs, true)
	if err != nil {
		return nil, err
	}
	warnOfIgnoredFiles(ctx, p, lib)
	kept := keeper{p, buf}.keptNotes()
	if len(kept) > 0 && buf.Git.Err() == nil { // no session gets them
		p.warn("Notes that were removed from the buffer, and are kept in this clone: %d. To read them: %s", len(kept), p.command("restore"))
	}
	progress, err := p.ledger.Progress()
	if err != nil {
		p.warn("The carry-over is unknown: %v", err)
	}
	s := &Status{
		Base: buf.Base, Buffer: buf.Worktree.Dir, Notes: len(lib.Notes), Waiting: waiting(lib), Unpushed: []string{}, Unshared: []Unshared{},
		Carried: material.Tokens(progress.Carried, p.tuning.TokenRatio), RuleSize: library.AlwaysLoaded(lib.Texts), RuleBudget: library.RuleBudget,
	}
	for _, c := range buf.Unpushed() {
		s.Unpushed = append(s.Unpushed, c.ID.Short()+" "+c.Subject())
	}
	for _, run := range runs {
		if len(run.Unshared()) > 0 {
			s.Unshared = append(s.Unshared, Unshared{run.ID, len(run.Unshared()), p.command("finish", run.ID)})
		}
	}
	if len(lib.Repeats) > 0 {
		buf.Git.Check(lib.LoadProject(ctx, p.repo, nil)) // a repeat may be of an instruction
	}
	s.Repeated = repeated(lib)
	records := p.hookRecords()
	s.Hooks = Hooks{records.Failure(p.env.Now()), hooksDisabledBy(p), hook.Outdated(p.repo.Root)}
	deliveries, err := records.Deliveries()
	if err != nil {
		p.warn("How often notes were delivered is unknown: %v", err)
	}
	s.Usage = usage(lib, deliveries)
	var whole bool
	s.Stale, whole = stale.Find(buf.Git, buf.Tips.Base, lib, p.env.Now().Location())
	if !whole {
		p.warn("The search for the flags, functions and commands that notes name took over %v, so only their files were checked.", stale.SearchTime)
	}
	if buf.Git.Err() != nil {
		return nil, buf.Git.Err()
	}
	return s, nil
}

// usage lists the notes: the most repeated first, then the most delivered, then the newest.
func usage(lib *library.Library, deliveries map[string]int) []Usage {
	notes := slices.Clone(lib.Notes)
	slices.SortStableFunc(notes, func(a, b library.Note) int {
		return cmp.Or(len(lib.Repeats[b.ID])-len(lib.Repeats[a.ID]), deliveries[b.ID]-deliveries[a.ID], cmp.Compare(b.Date, a.Date))
	})
	list := make([]Usage, len(notes))
	for i, n := range notes {
		list[i] = Usage{n.ID, n.Path, n.Title(), n.Waiting, n.Private, deliveries[n.ID], len(lib.Repeats[n.ID])}
	}
	return list
}

// repeated returns the notes that were needed again, the most often first. A
// note that is superseded or deleted leaves the list.
func repeated(lib *library.Library) []Repeated {
	list := []Repeated{}
	for i, n := range slices.Concat(lib.Notes, lib.Docs, lib.Instructions) {
		r := Repeated{Note: n, Times: len(lib.Repeats[n.ID]), Next: MakeHook}
		if r.Times == 0 {
			continue
		}
		r.Last = slices.MaxFunc(lib.Repeats[n.ID], func(a, b note.Note) int { return cmp.Compare(a.Date, b.Date) }).Date
		switch {
		case i < len(lib.Notes) && !role.IsRule(n.Path) && !n.Triggered():
			r.Next = MakeRule
		case n.Triggered() || len(n.Scope) > 0 || len(n.Files()) > 0:
			r.Next = MakeTest
		}
		list = append(list, r)
	}
	slices.SortStableFunc(list, func(a, b Repeated) int { return b.Times - a.Times })
	return list
}

func waiting(lib *library.Library) []library.Note {
	return slices.DeleteFunc(append([]library.Note{}, lib.Notes...), func(n library.Note) bool { return !n.Waiting })
}
