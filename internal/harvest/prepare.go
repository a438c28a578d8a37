package harvest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/harvest/brief"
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
	Force      bool // harvest the conversation even without changes
}

// A Plan is what Prepare made ready.
type Plan struct {
	Run       string            `json:"run"`
	Skipped   bool              `json:"skipped"`
	Off       bool              `json:"off"` // by the repository's settings
	Buffer    string            `json:"buffer"`
	Briefs    map[string]string `json:"briefs"` // files, by role
	EstTokens int               `json:"est_tokens"`
	Truncated bool              `json:"truncated"`
	// Delegations leaves out the roles that have read all of the material before.
	Delegations []Delegation `json:"delegations"`
	Teams       bool         `json:"teams"`   // the client has agent teams on
	Metered     bool         `json:"metered"` // the client pays by API key
	Wait        string       `json:"wait,omitempty"`
	Finish      string       `json:"finish,omitempty"`
	// Kept is the result of pushing what an earlier run could not, in a skipped one.
	Kept *Result `json:"kept,omitempty"`
}

// A Delegation is one role to start.
type Delegation struct {
	Role   string `json:"role"`
	Agent  string `json:"agent"`
	Prompt string `json:"prompt"`
}

// Prepare readies the buffer, gathers what is new and writes the briefs. The
// plan is valid beside a *buffer.PushError.
func (p *Project) Prepare(ctx context.Context, opts PrepareOptions) (*Plan, error) {
	plan := &Plan{Briefs: map[string]string{}, Delegations: []Delegation{}}
	if p.settings.Off {
		plan.Skipped = true
		plan.Off = true
		return plan, nil
	}
	buf, unlock, err := p.lockBuffer(ctx, opts.Base)
	if err != nil {
		return nil, err
	}
	defer unlock()
	plan.Buffer = buf.Dir
	runs := p.runs()
	found, err := p.survey(ctx, buf, runs, opts.Transcript)
	if err != nil {
		return nil, err
	}
	sel, err := p.selectMaterial(runs, found.items, opts.Force)
	if err != nil {
		return nil, err
	}
	if len(sel.Chosen) == 0 {
		plan.Skipped = true
		plan.Kept, err = p.shipKept(ctx, buf, runs, opts.Sharing)
		return plan, err
	}
	if _, err := p.attach(ctx, buf); err != nil {
		return nil, err
	}
	run := p.newRun(buf.Base, sel.Material, opts.Sharing)
	if err := p.writeBriefs(plan, run, sel, found.library); err != nil {
		return nil, err
	}
	if err := p.ledger.Begin(run, sel.Material); err != nil {
		return nil, err
	}
	for _, old := range sel.abandoned {
		old.Inherited = true
		err = errors.Join(err, p.ledger.Save(old))
	}
	p.describe(plan, run, opts.Sharing)
	return plan, errors.Join(err, p.ledger.Prune(runs, run.Created))
}

func (p *Project) newRun(base string, m ledger.Material, sharing Sharing) *ledger.Run {
	now := p.env.Now()
	run := &ledger.Run{
		ID: now.Format("20060102-150405-") + fmt.Sprintf("%06x", rand.N(1<<24)), Created: now,
		Worktree: p.repo.Root, Base: base, Lang: p.lang, Held: sharing != Sharing{},
		Tokens: material.Tokens(m.Chosen, p.tuning.TokenRatio), Cut: material.Tokens(m.Cut, p.tuning.TokenRatio),
	}
	for _, item := range m.Chosen {
		if item.Path != "" && !slices.Contains(run.Files, item.Path) {
			run.Files = append(run.Files, item.Path)
		}
	}
	return run
}

func (p *Project) writeBriefs(plan *Plan, run *ledger.Run, sel selection, lib *library.Library) error {
	if err := os.MkdirAll(p.ledger.File(run.ID, ""), 0o700); err != nil {
		return err
	}
	closest := library.Pick(lib.Notes, lib.Index(lib.Notes).Search(brief.Material(sel.Chosen), 0))
	for _, r := range p.settings.Team {
		b := brief.Brief{
			Role: r, Team: p.settings.Team, Items: sel.progress.SeenBy(r.Name).Take(sel.Chosen), Library: lib, Closest: closest,
			Language: p.settings.Language, Submit: p.command("submit", run.ID, r.Name), Nonce: run.ID[len(run.ID)-6:],
		}
		file := p.ledger.File(run.ID, r.Name+".md")
		if err := os.WriteFile(file, []byte(b.String()), 0o600); err != nil {
			return err
		}
		plan.Briefs[r.Name] = file
		if len(b.Items) > 0 {
			run.Roles = append(run.Roles, r.Name)
		}
	}
	return nil
}

// describe tells the caller how to carry the run through.
func (p *Project) describe(plan *Plan, run *ledger.Run, sharing Sharing) {
	plan.Run = run.ID
	plan.EstTokens = run.Tokens
	plan.Truncated = run.Cut > 0
	plan.Teams = slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(p.env.Getenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS")))
	plan.Metered = p.env.Getenv("ANTHROPIC_API_KEY") != ""
	for _, name := range run.Roles {
		plan.Delegations = append(plan.Delegations, Delegation{
			name, p.agentType(name), fmt.Sprintf("Read the file %s with the Read tool and do what it says.", filepath.ToSlash(plan.Briefs[name])),
		})
	}
	plan.Wait = p.command("wait", run.ID)
	plan.Finish = p.finishCommand(run.ID, sharing)
}
