// Package gate decides whether a proposal may become a note. Everything that
// is pushed passes here first: its area, its evidence, that it is new, short
// and free of secrets. It writes nothing.
package gate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/proposal"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// The limits of what one role may record in one run. Sizes are in characters.
const (
	MaxNotes = 10
	MaxNote  = 4000
	MaxRule  = 1000
	// MaxReplaced is the longest section, not written by harvest, that a note
	// may supersede. A longer one likely says more than the note corrects.
	MaxReplaced = 1200
)

// A Gate checks one role's proposals.
type Gate struct {
	Role    role.Role
	Library *library.Library
	Peers   []note.Note // what the other roles have had accepted in this run
	Now     time.Time
	Past    bool // the material is from earlier sessions, and may be older than a note

	// Evidence may be in the worktree, in the base or among the run's files.
	Repo  *git.Repo
	Base  git.ID
	Files []string
	Turns []material.Turn
	// Ignored reports whether git ignores a file, and does not track it.
	Ignored func(file string) bool
}

// Screen checks what applies to every proposal, "none" included. It comes
// before anything of the proposal is printed or stored.
func Screen(p proposal.Proposal) error {
	if found := secret.Find(p.Raw); len(found) > 0 {
		return refuse("line %d holds a secret (%s)", p.Line+found[0].Line-1, found[0].Kind).so("describe it without its value")
	}
	hidden := func(r rune) bool {
		return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) && r > 0x200f || r >= 0xe0000 && r <= 0xe007f
	}
	if i := strings.IndexFunc(p.Raw, hidden); i >= 0 {
		r, _ := utf8.DecodeRuneInString(p.Raw[i:])
		return refuse("line %d holds the invisible character %U", p.Line+strings.Count(p.Raw[:i], "\n"), r).so("remove it")
	}
	return nil
}

// Draft returns the note that a screened proposal would become, if it is well
// formed and aimed at the role's own area.
func (g *Gate) Draft(p proposal.Proposal) (ledger.Entry, error) {
	e := ledger.Entry{Scope: p.Paths}
	if p.Fault != "" {
		return e, RefusalError{Reason: "it is malformed", Remedy: p.Fault}
	}
	var err error
	e.Path, e.Index, err = g.place(p)
	if err != nil {
		return e, err
	}
	e.ID = note.ID(e.Path, p.Text)
	e.Role = g.Role.Name
	e.Date = g.Now.Format(time.DateOnly)
	e.Text = p.Text
	if p.Supersedes != "" {
		// A correction that goes back to an earlier wording is still a new note.
		e.ID = note.ID(e.ID, p.Supersedes)
	}
	return e, nil
}

// Admit checks the rest, and completes the draft of p. insisted says that the
// role has been shown a doubt about it, and has submitted it again. variant is
// a note that reads the same but for a particular, which the role should know of.
func (g *Gate) Admit(ctx context.Context, p proposal.Proposal, e *ledger.Entry, insisted bool) (variant *library.Note, err error) {
	if err := checkText(p); err != nil {
		return nil, err
	}
	e.Keywords = keywords(p.Keywords)
	if err := g.cite(ctx, p.Evidence, &e.Note); err != nil {
		return nil, err
	}
	if p.Supersedes != "" {
		old, err := g.superseded(p.Supersedes)
		if err != nil {
			return nil, err
		}
		e.Supersedes = old.ID
		e.Replaces = old.Path
	}
	variant, err = g.checkNew(e.Note, p.Again)
	if refusal, ok := errors.AsType[RefusalError](err); ok && refusal.Doubtful && insisted {
		err = nil
	}
	if err == nil && p.Decision == proposal.Rule {
		err = g.checkScope(*e)
	}
	return variant, err
}

// keywords returns as many of the given ones as a reviewer can take in at a glance.
func keywords(given []string) []string {
	const (
		most    = 16
		longest = 40
	)
	var kept []string
	for _, word := range given[:min(len(given), most)] {
		kept = append(kept, plaintext.Clip(word, longest))
	}
	return kept
}

func checkText(p proposal.Proposal) error {
	limit := MaxNote
	if p.Decision == proposal.Rule {
		limit = MaxRule
	}
	if size := utf8.RuneCountInString(p.Text); size > limit {
		return refuse("it has %d characters, and a %s may have %d", size, p.Decision, limit).
			so("keep the lesson and its reason, and drop the story")
	}
	for line := range strings.Lines(p.Text) {
		for _, mark := range append(note.Marks(), "<<<<<<< ", ">>>>>>> ") {
			if strings.HasPrefix(strings.TrimSpace(line), mark) {
				return refuse("a line starts with %q, which tools take for a marker", mark).so("reword it")
			}
		}
	}
	return nil
}

// named returns those of the notes that ref names, by ID or by title.
func named(notes []library.Note, ref string) []library.Note {
	ref = strings.Trim(ref, "`\"[]# ")
	return slices.DeleteFunc(slices.Clone(notes), func(n library.Note) bool {
		return n.ID != ref && !strings.EqualFold(n.Title(), ref) && !strings.EqualFold(n.Path+"#"+n.Title(), ref)
	})
}

// superseded finds the note that ref names, if the role may replace it.
func (g *Gate) superseded(ref string) (library.Note, error) {
	found := named(g.Library.Notes, ref)
	switch {
	case len(found) != 1:
		return library.Note{}, refuse("\"supersedes: %s\" matches %d notes", ref, len(found)).so("give the id of one, as the brief lists it")
	case !g.Role.Owns(found[0].Path):
		return library.Note{}, refuse("the note to supersede is in %s, outside the %s's area", found[0].Path, g.Role.Title()).so("leave it to its owner")
	case !note.Has(g.Library.Texts[found[0].Path], found[0].ID) && utf8.RuneCountInString(found[0].Text) > MaxReplaced:
		return library.Note{}, refuse("the section to supersede is too long to replace whole").
			so(`drop "supersedes:", and say in the note what no longer holds`)
	}
	return found[0], nil
}
