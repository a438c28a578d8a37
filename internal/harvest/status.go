package harvest

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"cc-canary/internal/harvest/git"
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
}

// Unshared is a run whose notes have not reached the remote.
type Unshared struct {
	Run   string `json:"run"`
	Notes int    `json:"notes"`
	Next  string `json:"next"` // the command that shares them
}

// Stale is a note that cites files which are gone.
type Stale struct {
	library.Note
	Gone []string `json:"gone"`
}

// Status reports what is waiting, and what needs attention.
func (p *Project) Status(ctx context.Context) (*Status, error) {
	buf, err := p.readBuffer(ctx, "")
	if err != nil {
		return nil, err
	}
	p.glance(ctx, buf)
	runs := p.runs()
	lib, err := p.library(ctx, buf, runs)
	if err != nil {
		return nil, err
	}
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
	s.Stale, err = p.stale(ctx, lib, buf.Tips.Base)
	return s, err
}

func waiting(lib *library.Library) []library.Note {
	return slices.DeleteFunc(append([]library.Note{}, lib.Notes...), func(n library.Note) bool { return !n.Waiting })
}

// stale returns the notes that cite a file which neither the base nor this
// worktree has.
func (p *Project) stale(ctx context.Context, lib *library.Library, base git.ID) ([]Stale, error) {
	stale := []Stale{}
	var names []git.ID
	for _, n := range lib.Notes {
		gone := slices.DeleteFunc(n.Files(), func(file string) bool {
			_, err := os.Lstat(filepath.Join(p.repo.Root, file))
			return err == nil || lib.Texts[file] != "" || !filepath.IsLocal(file)
		})
		for _, file := range gone {
			names = append(names, git.In(base, file))
		}
		stale = append(stale, Stale{n, gone})
	}
	inBase, err := p.repo.Read(ctx, names...)
	for i := range stale {
		stale[i].Gone = slices.DeleteFunc(stale[i].Gone, func(file string) bool {
			_, ok := inBase[git.In(base, file)]
			return ok
		})
	}
	return slices.DeleteFunc(stale, func(s Stale) bool { return len(s.Gone) == 0 }), err
}
