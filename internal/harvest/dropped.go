package harvest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/note"
)

// keepDropped saves the plan's dropped commits that hold notes which are now
// nowhere else, and says so. It returns all such notes that are saved here.
func (p *Project) keepDropped(ctx context.Context, w *buffer.Writer, plan buffer.Plan) ([]ledger.Entry, error) {
	if plan.Restored {
		p.warn("%s was deleted on the remote before it was merged, which is taken for an accident: its notes go with the next push. "+
			"To be rid of notes for good, force-push the branch without them.", buffer.Branch)
	}
	for _, commit := range plan.Dropped {
		notes, err := p.droppedNotes(ctx, w.Buffer, plan.Tip, commit)
		if err != nil {
			return nil, err
		}
		if len(notes) == 0 {
			continue
		}
		if err := w.Keep(ctx, commit); err != nil {
			return nil, err
		}
		// A note may have been purged for what it says, so only its file is named.
		var list strings.Builder
		for _, n := range notes {
			fmt.Fprintf(&list, "\n  %s in %s", n.ID, n.Path)
		}
		p.warn("These notes were removed from the remote, by a force-push or with the branch, and are not pushed again:%s\n"+
			"They are kept in this clone, in %s. To read them, share them again or forget them: %s",
			list.String(), buffer.DroppedRef(commit), p.command("restore"))
	}
	return p.droppedNotes(ctx, w.Buffer, plan.Tip, w.Dropped...)
}

// droppedNotes returns the notes that commits added, that the base never
// received, and that neither it nor tip has or has replaced.
func (p *Project) droppedNotes(ctx context.Context, buf *buffer.Buffer, tip git.ID, commits ...git.ID) ([]ledger.Entry, error) {
	var changes []git.Change
	for _, commit := range commits {
		unmerged, err := buf.Unmerged(ctx, commit)
		if err != nil {
			return nil, err
		}
		changes = append(changes, unmerged...)
	}
	changes = slices.DeleteFunc(changes, func(c git.Change) bool {
		return !p.settings.Team.Holds(c.New.Path) || strings.HasSuffix(c.New.Path, "/"+note.IndexName)
	})
	var names []git.ID
	for _, c := range changes {
		names = append(names, c.Old.ID, c.New.ID, git.In(tip, c.New.Path), git.In(buf.Tips.Base, c.New.Path))
	}
	texts, err := p.repo.Read(ctx, names...)
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, c := range changes {
		for _, name := range []git.ID{c.Old.ID, git.In(tip, c.New.Path), git.In(buf.Tips.Base, c.New.Path)} {
			for _, n := range note.Notes(c.New.Path, texts[name]) {
				known[n.ID] = true
				known[n.Supersedes] = true
			}
		}
	}
	var dropped []ledger.Entry
	for _, c := range changes {
		for _, n := range note.Notes(c.New.Path, texts[c.New.ID]) {
			if known[n.ID] {
				continue
			}
			known[n.ID] = true
			n.Role = p.settings.Team.Owner(n.Path)
			dropped = append(dropped, ledger.Entry{Note: n, Scope: note.Scope(texts[c.New.ID])})
		}
	}
	return dropped, nil
}

func hasNote(entries []ledger.Entry, id string) bool {
	return slices.ContainsFunc(entries, func(e ledger.Entry) bool { return e.ID == id })
}
