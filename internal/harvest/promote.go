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
}

// Promote makes a branch off the base with the notes that are waiting, and a
// description of it by describe. It pushes nothing and merges nothing.
func (p *Project) Promote(ctx context.Context, describe func([]library.Note) string) (*Promotion, error) {
	buf, unlock, err := p.lockBuffer(ctx, "")
	if err != nil {
		return nil, err
	}
	defer unlock()
	p.fetch(ctx, buf)
	lib, err := p.library(ctx, buf, nil)
	if err != nil {
		return nil, err
	}
	w, err := p.attach(ctx, buf)
	if err != nil {
		return nil, err
	}
	title := buffer.SubjectPrefix + ": promote notes " + p.today()
	pr := &Promotion{Base: buf.Base, Notes: waiting(lib), Commands: []string{}}
	if pr.Branch, err = w.Promote(ctx, "knowledge/promote-"+p.today(), title); err != nil || pr.Branch == "" {
		return pr, err
	}
	pr.Description = filepath.Join(p.ledger.Dir, path.Base(pr.Branch)+".md")
	if buf.Remote != "" {
		cd := p.env.shell().Join("cd", filepath.ToSlash(p.repo.Root))
		pr.Commands = []string{
			cd,
			p.env.shell().Join("git", "push", buf.Remote, pr.Branch),
			p.env.shell().Join("gh", "pr", "create", "--base", buf.Base, "--head", pr.Branch, "--title", title, "--body-file", filepath.ToSlash(pr.Description)),
		}
	}
	return pr, atomicfile.Write(pr.Description, []byte(describe(pr.Notes)), 0o600)
}
