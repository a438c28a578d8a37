package harvest

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"cc-canary/internal/harvest/brief"
	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/hook"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/material"
)

// Sharing says how far a run's notes go.
type Sharing struct {
	DryRun bool // show the diff, and commit nothing
	NoPush bool // commit, and push nothing
}

// PrepareOptions are the user's choices for a run.
type PrepareOptions struct {
	Sharing
	Base       string
	Transcript string
	Force      bool          // harvest the conversation even without changes
	Since      time.Duration // if set, harvest the sessions of that much time in place of this one
}

// A Preparation is what Prepare made ready.
type Preparation struct {
	Run       string            `json:"run"`
	Skipped   bool              `json:"skipped"`
	Off       bool              `json:"off"` // by the repository's settings
	Buffer    string            `json:"buffer"`
	Briefs    map[string]string `json:"briefs"` // files, by role
	EstTokens int               `json:"est_tokens"`
	Truncated bool              `json:"truncated"`
	// Of the tokens that did not fit, Carried come back in the next run, and Dropped never.
	Carried int `json:"carried_tokens"`
	Dropped int `json:"dropped_tokens"`
	// Sessions is how many earlier ones are read, and Unread how many of the user's messages in them did not fit.
	Sessions int  `json:"sessions,omitempty"`
	Unread   int  `json:"unread_messages,omitempty"`
	Past     bool `json:"-"` // it is about earlier sessions
	// Delegations leaves out the roles for which there is nothing new.
	Delegations []Delegation `json:"delegations"`
	Teams       bool         `json:"teams"`                // the client has agent teams on
	Metered     bool         `json:"metered"`              // the client pays for each token
	MeteredBy   string       `json:"metered_by,omitempty"` // the setting that says so
	EstUSD      float64      `json:"est_usd"`              // at list prices
	Wait        string       `json:"wait,omitempty"`
	Finish      string       `json:"finish,omitempty"`
	// Kept is the result of pushing what an earlier run could not, in a skipped one.
	Kept *Result `json:"kept,omitempty"`
}

// Prepare readies the buffer, gathers what is new and writes the briefs. The
// preparation is valid beside a *buffer.PushError.
func (p *Project) Prepare(ctx context.Context, opts PrepareOptions) (*Preparation, error) {
	return preparer{p}.prepare(ctx, opts)
}

// A preparer gathers a run's material, and briefs the roles on it.
type preparer struct{ *Project }

func (p preparer) prepare(ctx context.Context, opts PrepareOptions) (*Preparation, error) {
	prep := &Preparation{Briefs: map[string]string{}, Delegations: []Delegation{}}
	if p.settings.Off {
		prep.Skipped = true
		prep.Off = true
		return prep, nil
	}
	buf, err := p.lockBuffer(ctx, opts.Base)
	if err != nil {
		return nil, err
	}
	defer buf.Unlock()
	prep.Buffer = buf.Worktree.Dir
	runs := p.runs()
	found, sel, err := p.gather(ctx, buf, runs, opts)
	if err != nil {
		return nil, err
	}
	prep.Past = opts.Since > 0
	prep.Sessions = sel.earlier
	prep.Unread = sel.unread
	if len(sel.Chosen) == 0 {
		p.stopWaiting(sel.Material, p.env.Now())
		prep.Skipped = true
		prep.Kept, err = p.publishKept(buf, runs, opts.Sharing)
		return prep, err
	}
	var warning sync.WaitGroup
	warning.Go(func() { warnOfIgnoredFiles(ctx, p.Project, found.library) })
	defer warning.Wait()
	p.attach(buf)
	if buf.Git.Err() != nil {
		return nil, buf.Git.Err()
	}
	run := p.newRun(buf.BaseName(), sel, opts)
	run.Unread = prep.Unread
	err = found.library.LoadProject(ctx, p.repo, run.Files)
	if err != nil {
		return nil, err
	}
	err = p.writeBriefs(prep, run, sel, found)
	if err != nil {
		return nil, err
	}
	err = p.ledger.Begin(run, sel.Material)
	if err != nil {
		return nil, err
	}
	for _, old := range sel.abandoned {
		old.Inherited = true
		err = errors.Join(err, p.ledger.Save(old))
	}
	if len(sel.dropped) > 0 {
		p.warn("Dropped, and not carried over: %s.", p.describeDropped(sel.dropped))
	}
	prep.MeteredBy = p.env.meter(found.credential)
	prep.Metered = prep.MeteredBy != ""
	p.describe(prep, run, opts.Sharing)
	return prep, errors.Join(err, p.ledger.Prune(ctx, runs, run.Created))
}

// gather returns what is recorded, and the material for a run.
func (p preparer) gather(ctx context.Context, buf *buffer.Buffer, runs []*ledger.Run, opts PrepareOptions) (found findings, sel selection, err error) {
	span := opts.Since
	if span > 0 {
		p.fetch(ctx, buf)
		found.library, err = p.library(buf, runs)
	} else {
		found, err = p.survey(ctx, buf, runs, opts.Transcript)
		if p.HasHooks() {
			span = hook.LookBack
		}
	}
	if err == nil && span > 0 {
		var earlier []material.Item
		earlier, err = p.earlierTalk(ctx, p.env.Now().Add(-span))
		found.items = append(found.items, earlier...)
	}
	if err == nil {
		sel, err = p.selectMaterial(runs, found.items, opts)
	}
	sel.LooksBack = span >= hook.LookBack
	return found, sel, err
}

func (p preparer) newRun(base string, sel selection, opts PrepareOptions) *ledger.Run {
	run := ledger.NewRun(p.env.Now(), p.repo.Root, base, p.lang)
	run.Held = opts.Sharing != Sharing{}
	run.Past = opts.Since > 0
	run.Turns = material.Turns(sel.Chosen)
	run.Tokens = material.Tokens(sel.Chosen, p.tuning.TokenRatio)
	run.Cut = material.Tokens(sel.Cut, p.tuning.TokenRatio)
	run.Dropped = material.Tokens(sel.dropped, p.tuning.TokenRatio)
	for _, item := range sel.Chosen {
		if item.Path != "" && !slices.Contains(run.Files, item.Path) {
			run.Files = append(run.Files, item.Path)
		}
	}
	return run
}

// writeBriefs writes every role's brief, and delegates those that hold anything.
func (p preparer) writeBriefs(prep *Preparation, run *ledger.Run, sel selection, found findings) error {
	err := os.MkdirAll(p.ledger.File(run.ID, ""), 0o700)
	if err != nil {
		return err
	}
	closest := brief.FindClosest(found.library, sel.Chosen)
	for _, r := range p.settings.Team {
		share, minimal := brief.Share(r, sel.progress.SeenBy(r.Name).Take(sel.Chosen))
		b := brief.Brief{
			Role: r, Team: p.settings.Team, Items: share, Minimal: minimal,
			Files: run.Files, Turns: run.Turns, Library: found.library, Closest: closest,
			Language: p.settings.Language, Submit: p.command("submit", run.ID, r.Name), Nonce: run.ID[len(run.ID)-6:],
		}
		if p.env.shell() == PowerShell {
			// Not beside the brief: the client asks before it writes in a git folder.
			b.Draft = filepath.ToSlash(filepath.Join(os.TempDir(), "session-harvest-"+run.ID+"-"+r.Name+".txt"))
			b.Submit = p.command("submit", run.ID, r.Name, "--from", b.Draft)
		}
		file := p.ledger.File(run.ID, r.Name+".md")
		text := b.String()
		err := os.WriteFile(file, []byte(text), 0o600)
		if err != nil {
			return err
		}
		prep.Briefs[r.Name] = file
		if len(b.Items) > 0 {
			delegation, model := p.delegate(&b, file, found.model)
			prep.Delegations = append(prep.Delegations, delegation)
			prep.EstUSD += estimate(model, len(text), p.env.Now())
			run.Roles = append(run.Roles, r.Name)
		}
	}
	return nil
}

// describe tells the caller how to carry the run through.
func (p preparer) describe(prep *Preparation, run *ledger.Run, sharing Sharing) {
	prep.Run = run.ID
	prep.EstTokens = run.Tokens
	prep.Truncated = run.Truncated()
	prep.Carried = run.Cut
	prep.Dropped = run.Dropped
	prep.Teams = isOn(p.env.Getenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"))
	prep.EstUSD = math.Ceil(prep.EstUSD*100) / 100
	prep.Wait = p.command("wait", run.ID)
	prep.Finish = p.command(FinishOptions{Sharing: sharing}.args(run.ID)...)
}
