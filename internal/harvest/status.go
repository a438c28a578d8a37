package harvest

import (
	"context"
	"slices"

	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/material"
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
	Stale      []Stale        `json:"stale"`
	Repeated   []Repeated     `json:"repeated"` // the notes that are not working
}

// Unshared is a run whose notes have not reached the remote.
type Unshared struct {
	Run   string `json:"run"`
	Notes int    `json:"notes"`
	Next  string `json:"next"` // the command that shares them
}

// Status reports what is waiting, and what needs attention.
func (p *Project) Status(ctx context.Context) (*Status, error) {
	buf, err := p.readBuffer(ctx, "")
	if err != nil {
		return nil, err
	}
	p.fetchBriefly(ctx, buf)
	runs := p.runs()
	lib, err := p.library(ctx, buf, runs)
	if err != nil {
		return nil, err
	}
	p.warnOfPrivateFiles(ctx, lib)
	progress, err := p.ledger.Progress()
	if err != nil {
		p.warn("The carry-over is unknown: %v", err)
	}
	s := &Status{
		Base: buf.Base, Buffer: buf.Dir, Notes: len(lib.Notes), Waiting: waiting(lib), Unpushed: []string{}, Unshared: []Unshared{},
		Carried: material.Tokens(progress.Carried, p.tuning.TokenRatio), RuleSize: lib.AlwaysLoaded(), RuleBudget: library.RuleBudget,
	}
	commits, err := buf.Unpushed(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range commits {
		s.Unpushed = append(s.Unpushed, c.ID.Short()+" "+c.Subject())
	}
	for _, run := range runs {
		if n := len(run.Unshared()); n > 0 {
			s.Unshared = append(s.Unshared, Unshared{run.ID, n, p.finishCommand(run.ID, Sharing{})})
		}
	}
	if len(lib.Repeats) > 0 {
		// A repeat may be of an instruction in any folder.
		if err := lib.LoadProject(ctx, p.repo, nil); err != nil {
			return nil, err
		}
	}
	s.Repeated = repeated(lib)
	s.Stale, err = p.stale(ctx, lib, buf.Tips.Base)
	return s, err
}

func waiting(lib *library.Library) []library.Note {
	return slices.DeleteFunc(append([]library.Note{}, lib.Notes...), func(n library.Note) bool { return !n.Waiting })
}
