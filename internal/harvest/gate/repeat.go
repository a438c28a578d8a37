package gate

import (
	"context"
	"slices"
	"time"

	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/proposal"
	"cc-canary/internal/plaintext"
)

// repeatsName is the file, in a role's folder, that lists the notes which were
// needed again. It travels as notes do, so the whole team's repeats add up.
const repeatsName = "repeats.md"

// Repeat returns the record that the note which p names with "again:" was needed
// again. Its ID is the same for every role of a run, so that it counts once.
func (g *Gate) Repeat(ctx context.Context, p proposal.Proposal, run string) (ledger.Entry, error) {
	var e ledger.Entry
	found := named(slices.Concat(g.Library.Notes, g.Library.Instructions), p.Again)
	if len(found) != 1 {
		return e, refuse("\"again: %s\" matches %d notes", p.Again, len(found)).so("give the id of one, as the brief lists it")
	}
	e.Note = note.Note{
		ID: note.ID(found[0].ID, run), Path: g.Role.Dir() + "/" + repeatsName, Role: g.Role.Name, Date: g.Now.Format(time.DateOnly),
		Again: found[0].ID, Text: "- Needed again: " + found[0].ID + " in " + found[0].Path + ".",
	}
	if p.Decision == proposal.None && p.Text != "" {
		e.Text += " " + plaintext.Clip(p.Text, 300)
	}
	if err := g.checkFile(e.Path); err != nil {
		return e, err
	}
	evidence := p.Evidence
	if len(evidence) == 0 {
		evidence = []string{library.Conversation}
	}
	err := g.cite(ctx, evidence, &e.Note)
	return e, err
}
