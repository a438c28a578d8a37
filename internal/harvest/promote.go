package harvest

import (
	"context"
	"path"
	"path/filepath"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/library"
)

// A Promotion is a branch that is ready to become a pull request.
type Promotion struct {
	Branch      string         `json:"branch"` // "" if nothing is waiting
	Base        string         `json:"base"`
	Notes       []library.Note `json:"notes"`
	Description string         `json:"description"` // the file that holds it
	Commands    []string       `json:"commands"`    // they push the branch and open the pull request
	Shell       Shell          `json:"-"`           // that they are for
}

// Promote makes a branch off the base with the notes that are waiting and the
// rule that points to them, and a description of it by describe. It pushes
// nothing and merges nothing.
func (p *Project) Promote(ctx context.Context, describe func([]library.Note) string) (*Promotion, error) {
	w, unlock, err := p.writeBuffer(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	lib, err := p.library(ctx, w.Buffer, nil)
	if err != nil {
		return nil, err
	}
	p.warnOfPrivateFiles(ctx, lib)
	title := buffer.SubjectPrefix + ": promote notes " + p.today()
	pr := &Promotion{Base: w.Base, Notes: waiting(lib), Commands: []string{}, Shell: p.env.shell()}
	pr.Branch, err = p.promotionBranch(ctx, w, lib, title)
	if err != nil || pr.Branch == "" {
		return pr, err
	}
	pr.Description = filepath.Join(p.ledger.Dir, path.Base(pr.Branch)+".md")
	if w.Remote != "" {
		pr.Commands = []string{
			pr.Shell.Join("cd", filepath.ToSlash(p.repo.Root)),
			pr.Shell.Join("git", "push", w.Remote, pr.Branch),
			pr.Shell.Join("gh", "pr", "create", "--base", w.Base, "--head", pr.Branch, "--title", title, "--body-file", filepath.ToSlash(pr.Description)),
		}
	}
	return pr, atomicfile.Write(pr.Description, []byte(describe(pr.Notes)), 0o600)
}

func (p *Project) promotionBranch(ctx context.Context, w *buffer.Writer, lib *library.Library, title string) (string, error) {
	plan, err := w.Plan(ctx, true)
	if err != nil {
		return "", err
	}
	if _, err := p.keepDropped(ctx, w, plan); err != nil {
		return "", err
	}
	pointer, err := p.pointerEdit(ctx, lib, w.Tips.Base)
	if err != nil {
		return "", err
	}
	return w.Promote(ctx, plan.Tip, pointer, "knowledge/promote-"+p.today(), title)
}
