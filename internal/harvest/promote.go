package harvest

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/atomicfile"
	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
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

// Promote makes a branch off the base with the waiting notes, or those with the
// given IDs, and the rule that points to them. describe words the pull request.
// It pushes nothing and merges nothing.
func (p *Project) Promote(ctx context.Context, ids []string, describe func([]library.Note) string) (*Promotion, error) {
	buf, err := p.lockBuffer(ctx, "")
	if err != nil {
		return nil, err
	}
	defer buf.Unlock()
	p.fetch(ctx, buf)
	keeper{p, buf}.keepVanished()
	lib, err := p.library(buf, nil)
	if err != nil {
		return nil, err
	}
	warnOfIgnoredFiles(ctx, p, lib)
	edits, room := editsToPromote(p, buf, lib, ids)
	pr := &Promotion{Base: buf.Base, Notes: []library.Note{}, Commands: []string{}, Shell: p.env.shell()}
	if len(edits) == 0 || buf.Git.Err() != nil {
		return unlessFailed(pr, buf.Git.Err())
	}
	promoted := map[string]bool{}
	for _, e := range edits {
		for _, n := range note.Notes(e.Path, e.After) {
			promoted[n.ID] = len(ids) == 0 || slices.Contains(ids, n.ID)
		}
	}
	notes := slices.DeleteFunc(slices.Clone(lib.Notes), func(n library.Note) bool { return n.Waiting && !promoted[n.ID] })
	pr.Notes = append(pr.Notes, slices.DeleteFunc(slices.Clone(notes), func(n library.Note) bool { return !n.Waiting })...)
	pointer := pointerEdit(p, lib, notes, room)
	title := buffer.SubjectPrefix + ": promote notes " + p.env.today()
	pr.Branch, err = buf.Promote(edits, pointer, p.env.today(), title)
	if err != nil {
		return nil, err
	}
	pr.Description = filepath.Join(p.ledger.Dir, path.Base(pr.Branch)+".md")
	if buf.Remote != "" {
		pr.Commands = []string{
			pr.Shell.Join("cd", filepath.ToSlash(p.repo.Root)),
			pr.Shell.Join("git", "push", buf.Remote, pr.Branch),
			pr.Shell.Join("gh", "pr", "create", "--base", buf.Base, "--head", pr.Branch, "--title", title, "--body-file", filepath.ToSlash(pr.Description)),
		}
	}
	return unlessFailed(pr, atomicfile.Write(pr.Description, []byte(describe(pr.Notes)), 0o600))
}

// editsToPromote returns the waiting edits of the notes' areas, and how much of
// the rules' budget they leave for the pointer. Teammates' rules may add up to
// more than the budget, and the last of them then stay waiting.
func editsToPromote(p *Project, buf *buffer.Buffer, lib *library.Library, ids []string) (edits []buffer.Edit, room int) {
	edits = buf.Waiting()
	base := maps.Clone(lib.Texts)
	for _, e := range edits {
		base[e.Path] = e.Before
	}
	edits = slices.DeleteFunc(edits, func(e buffer.Edit) bool {
		inArea := func(area string) bool { return strings.HasPrefix(e.Path+"/", area+"/") }
		return e.Path == role.Pointer || !slices.ContainsFunc(p.settings.Team.Areas(), inArea)
	})
	added := buffer.Added(edits...)
	for _, id := range ids {
		if !slices.ContainsFunc(added, buffer.WithID(id)) {
			buf.Git.Check(fmt.Errorf("no new note that waits on %s has the id %q (a private one must be remembered without --private first). This lists them: %s", buffer.Branch, id, p.command("status", "--all")))
		}
	}
	if len(ids) > 0 {
		edits = buffer.Only(edits, buffer.WithID(ids...))
	}
	limit := max(library.RuleBudget, library.AlwaysLoaded(base))
	for _, n := range slices.Backward(buffer.Added(edits...)) {
		size := ruleSize(base, edits)
		if size <= limit {
			break
		}
		fewer := buffer.Without(edits, buffer.WithID(n.ID))
		if ruleSize(base, fewer) < size {
			edits = fewer
			p.warn("The rule %s in %s stays waiting: the rules that load in every session would pass %d characters. "+
				"Shorten them, or scope some with paths.", n.ID, n.Path, library.RuleBudget)
		}
	}
	base[role.Pointer] = ""
	edits = slices.DeleteFunc(edits, buffer.Edit.Idle)
	return edits, library.RuleBudget - ruleSize(base, edits)
}

// ruleSize returns the size of the rules that always load, once texts are edited.
func ruleSize(texts map[string]string, edits []buffer.Edit) int {
	texts = maps.Clone(texts)
	for _, e := range edits {
		texts[e.Path] = e.After
	}
	return library.AlwaysLoaded(texts)
}
