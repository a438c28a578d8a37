package harvest

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"sync"
	"time"

	"cc-canary/internal/harvest/brief"
	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/library"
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
	prep := &Preparation{Skipped: true, Off: p.settings.Off, Past: opts.Since > 0, Briefs: map[string]string{}, Delegations: []Delegation{}}
	if prep.Off {
		return prep, nil
	}
	buf, err := p.lockBuffer(ctx, opts.Base)
	if err != nil {
		return nil, err
	}
	defer buf.Unlock()
	prep.Buffer = buf.Worktree.Dir
	h := &preparer{Project: p, opts: opts, buf: buf, runs: p.runs(), prep: prep}
	items, err := h.gather(ctx)
	if err == nil {
		h.progress, err = p.progress()
	}
	if err != nil {
		return nil, err
	}
	h.choose(h.unread(items))
	if len(h.given.Chosen) == 0 {
		p.stopWaiting(h.given, p.env.Now())
		prep.Kept, err = p.publishKept(buf, h.runs, opts.Sharing)
		return prep, err
	}
	err = h.begin(ctx)
	if err != nil {
		return nil, err
	}
	return prep, p.ledger.Prune(ctx, h.runs, p.env.Now())
}

// A preparer gathers a run's material, and briefs the roles on it.
type preparer struct {
	*Project
	opts PrepareOptions
	buf  *buffer.Buffer
	runs []*ledger.Run // the earlier ones

	talk     material.Conversation // of this session
	recorded *library.Library
	progress ledger.Progress
	given    ledger.Material
	prep     *Preparation
}

// begin writes the briefs, stores the run and tells the caller how to carry it through.
func (p *preparer) begin(ctx context.Context) error {
	var warning sync.WaitGroup
	warning.Go(func() { warnOfIgnoredFiles(ctx, p.Project, p.recorded) })
	defer warning.Wait()
	prep := p.prep
	run := ledger.NewRun(p.env.Now(), p.repo.Root, p.buf.BaseName(), p.lang)
	run.Held = p.opts.Sharing != Sharing{}
	run.Past = prep.Past
	run.Tokens = prep.EstTokens
	run.Cut = prep.Carried
	run.Dropped = prep.Dropped
	run.Unread = prep.Unread
	run.Turns = material.Turns(p.given.Chosen)
	run.Files = material.Files(p.given.Chosen)
	p.attach(p.buf)
	err := cmp.Or(p.buf.Git.Err(), p.recorded.LoadProject(ctx, p.repo, run.Files))
	if err == nil {
		err = p.writeBriefs(run)
	}
	if err == nil {
		err = p.ledger.Begin(run, p.given)
	}
	if err != nil {
		return err
	}
	for _, old := range p.abandoned() {
		old.Inherited = true
		err = errors.Join(err, p.ledger.Save(old))
	}
	prep.Skipped = false
	prep.Run = run.ID
	prep.Truncated = run.Truncated()
	prep.Teams = isOn(p.env.Getenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"))
	prep.MeteredBy = p.env.meter(p.talk.Credential)
	prep.Metered = prep.MeteredBy != ""
	prep.EstUSD = math.Ceil(prep.EstUSD*100) / 100
	prep.Wait = p.command("wait", run.ID)
	prep.Finish = p.command(FinishOptions{Sharing: p.opts.Sharing}.args(run.ID)...)
	return err
}

// writeBriefs writes every role's brief, and delegates those that hold anything.
func (p *preparer) writeBriefs(run *ledger.Run) error {
	err := os.MkdirAll(p.ledger.File(run.ID, ""), 0o700)
	brief.SortByCloseness(p.recorded, p.given.Chosen)
	for _, r := range p.settings.Team {
		b := brief.Brief{
			Role: r, Team: p.settings.Team, Turns: run.Turns, Library: p.recorded,
			Language: p.settings.Language, Submit: p.command("submit", run.ID, r.Name), Nonce: run.ID[len(run.ID)-6:],
		}
		b.Items, b.Minimal = material.Share(p.progress.SeenBy(r.Name).Take(p.given.Chosen), r.Cues)
		if p.env.shell() == PowerShell {
			// Not beside the brief: the client asks before it writes in a git folder.
			b.Draft = filepath.ToSlash(filepath.Join(os.TempDir(), "session-harvest-"+run.ID+"-"+r.Name+".txt"))
			b.Submit = p.command("submit", run.ID, r.Name, "--from", b.Draft)
		}
		file := p.ledger.File(run.ID, r.Name+".md")
		text := b.String()
		err = cmp.Or(err, os.WriteFile(file, []byte(text), 0o600))
		p.prep.Briefs[r.Name] = file
		if len(b.Items) > 0 {
			delegation, model := p.delegate(&b, file)
			p.prep.Delegations = append(p.prep.Delegations, delegation)
			p.prep.EstUSD += estimate(model, len(text), p.env.Now())
			run.Roles = append(run.Roles, r.Name)
		}
	}
	return err
}
