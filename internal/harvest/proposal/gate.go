package proposal

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
	"cc-canary/internal/shell"
)

// The limits of what one role may record in one run. Sizes are in characters.
const (
	MaxNotes = 10
	MaxNote  = 4000
	MaxRule  = 1000
	// MaxReplaced is the longest section, not written by harvest, that a note
	// may supersede. A longer one likely says more than the note corrects.
	MaxReplaced = 1200
	// maxTriggers is as many of one kind as a reviewer can take in at a glance.
	maxTriggers = 16
)

// A Gate checks one role's proposals.
type Gate struct {
	Role     role.Role
	Run      *ledger.Run
	Material []material.Item  // what the run's roles read
	Library  *library.Library // it gains what is accepted
	Pending  []ledger.Entry   // accepted in any run, and not yet shared
	Git      *git.Batch
	Base     git.ID
	Now      time.Time
	Direct   bool // the user asked for these notes, so they need no evidence
	Private  bool // they stay in this clone
}

// A refusalError turns a proposal down. The role is told all of it; the user,
// who can't act on the remedy, only the reason.
type refusalError struct{ reason, remedy string }

func (r refusalError) Error() string { return r.reason + ": " + r.remedy }

func refuse(format string, args ...any) refusalError {
	return refusalError{reason: fmt.Sprintf(format, args...)}
}

func (r refusalError) so(format string, args ...any) error {
	r.remedy = fmt.Sprintf(format, args...)
	return r
}

// screen checks what applies to every proposal, "none" included. It comes
// before anything of the proposal is printed or stored.
func screen(p Proposal) error {
	found := secret.Find(p.Raw)
	if len(found) > 0 {
		return refuse("line %d holds a secret (%s)", p.Line+found[0].Line-1, found[0].Kind).so("describe it without its value")
	}
	i := strings.IndexFunc(p.Raw, isInvisible)
	if i >= 0 {
		r, _ := utf8.DecodeRuneInString(p.Raw[i:])
		return refuse("line %d holds the invisible character %U", p.Line+strings.Count(p.Raw[:i], "\n"), r).so("remove it")
	}
	return nil
}

// isInvisible finds control codes, overrides of the direction of text, and Unicode's tags.
func isInvisible(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) && r > 0x200f || r >= 0xe0000 && r <= 0xe007f
}

// draft returns the note that p would become, if it is well formed and aimed at
// the role's own area.
func (g *Gate) draft(p Proposal) (e ledger.Entry, err error) {
	if len(p.Evidence) == 0 && !g.Direct {
		p.Fault = cmp.Or(p.Fault, `add a line "evidence:" right after the "@@" line, naming files, commits or conversation`)
	}
	if p.Fault != "" {
		return e, refuse("it is malformed").so("%s", p.Fault)
	}
	file, index, err := g.place(p)
	if err != nil {
		return e, err
	}
	e = g.entry(note.ID(file, p.Text), file, p.Text)
	e.Index = index
	if p.Supersedes != "" {
		// A correction that goes back to an earlier wording is still a new note.
		e.ID = note.ID(e.ID, p.Supersedes)
	}
	_, err = g.cite(p, &e.Note)
	err = cmp.Or(checkText(p), g.setTriggers(p, &e.Note), err)
	if p.Decision == Rule {
		e.Scope = e.Paths
	}
	return e, err
}

// entry returns a new note of the role's.
func (g *Gate) entry(id, file, text string) ledger.Entry {
	return ledger.Entry{Note: note.Note{ID: id, Path: file, Role: g.Role.Name, Date: g.Now.Format(time.DateOnly), Text: text}}
}

func checkText(p Proposal) error {
	limit := MaxNote
	if p.Decision == Rule {
		limit = MaxRule
	}
	size := utf8.RuneCountInString(p.Text)
	if size > limit {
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

// setTriggers gives n the proposal's triggers, and refuses one that could never fire.
func (g *Gate) setTriggers(p Proposal, n *note.Note) error {
	const longest = 200
	for _, list := range [][]string{p.Commands, p.Paths, p.BeforeDone} {
		if len(list) > maxTriggers || slices.ContainsFunc(list, func(trigger string) bool { return len(trigger) > longest }) {
			return refuse("it has over %d triggers of one kind, or one over %d characters", maxTriggers, longest).so("keep those that matter")
		}
	}
	for _, command := range slices.Concat(p.Commands, p.BeforeDone) {
		if len(shell.Commands(command)) == 0 {
			return refuse("%q is no shell command", command).so(`give a command's first words, as in "git push"`)
		}
	}
	n.Commands = p.Commands
	n.BeforeDone = p.BeforeDone
	for _, given := range p.Paths {
		glob := strings.ReplaceAll(g.relative(given), ", ", ",") // a mark parts its items with the former
		if !fs.ValidPath(glob) || glob == "." || !doublestar.ValidatePattern(glob) {
			return refuse("%q is no path or glob in the repository", given).so(`give it from the root, as in "db/migrations/**"`)
		}
		n.Paths = append(n.Paths, glob)
	}
	for _, word := range p.Keywords[:min(len(p.Keywords), maxTriggers)] {
		n.Keywords = append(n.Keywords, plaintext.Clip(word, 40))
	}
	return nil
}

// named returns the one of the notes that a field's value names, by ID or by title.
func named(notes []library.Note, field, value string) (library.Note, error) {
	ref := strings.Trim(value, "`\"[]# ")
	found := slices.DeleteFunc(slices.Clone(notes), func(n library.Note) bool {
		return n.ID != ref && !strings.EqualFold(n.Title(), ref) && !strings.EqualFold(n.Path+"#"+n.Title(), ref)
	})
	if len(found) != 1 {
		return library.Note{}, refuse("\"%s: %s\" matches %d notes", field, value, len(found)).so("give the id of one, as the brief lists it")
	}
	return found[0], nil
}

// supersede has e replace the note that ref names, if any, and if the role may do that.
func (g *Gate) supersede(ref string, e *ledger.Entry) error {
	if ref == "" {
		return nil
	}
	old, err := named(g.Library.Notes, "supersedes", ref)
	switch {
	case err != nil:
		return err
	case !g.Role.Owns(old.Path):
		return refuse("the note to supersede is in %s, outside the %s's area", old.Path, g.Role.Title()).so("leave it to its owner")
	case old.Private && !g.Private:
		return refuse("the note to supersede is private").so("take it back with the command forget %s", old.ID)
	case !old.Private && note.Remove(old.Path, g.Library.Texts[old.Path], old.ID) == g.Library.Texts[old.Path]:
		return refuse("%s can't be edited as it is saved", old.Path).so("have it saved as UTF-8, with LF or CRLF line ends")
	case !old.Private && !note.Has(g.Library.Texts[old.Path], old.ID) && utf8.RuneCountInString(old.Text) > MaxReplaced:
		return refuse("the section to supersede is too long to replace whole").so(`drop "supersedes:", and say in the note what no longer holds`)
	}
	e.Supersedes = old.ID
	e.Replaces = old.Path
	return nil
}

// original returns the note, instruction for agents or document that n repeats
// exactly, if there is one. again is the ID of the note that n is to reinforce.
func (g *Gate) original(n note.Note, again string) (library.Note, bool) {
	// A repeat is of use where it is harder to overlook than the original.
	others := slices.Clone(g.Library.Notes)
	if !n.Triggered() {
		others = append(others, g.Library.Instructions...)
	}
	if !n.Triggered() && !role.IsRule(n.Path) {
		others = append(others, g.Library.Docs...)
	}
	for _, old := range others {
		switch {
		case old.ID != n.ID && !recall.Same(n.Text, old.Text), old.Private && !g.Private:
		case old.ID == n.Supersedes && (old.Text != n.Text || !slices.Equal(triggers(old.Note), triggers(n))):
		// A rule may restate the note that was not enough, or the decision that a role has just recorded.
		case role.IsRule(n.Path) && !role.IsRule(old.Path) && (old.ID == again || indexOf(g.Pending, old.ID) >= 0):
		default:
			return old, true
		}
	}
	return library.Note{}, false
}

func indexOf(entries []ledger.Entry, id string) int {
	return slices.IndexFunc(entries, func(e ledger.Entry) bool { return e.ID == id })
}

func triggers(n note.Note) []string {
	return slices.Concat(n.Commands, n.Paths, n.BeforeDone, n.Keywords)
}

// checkScope makes sure that a rule will load where it is meant to, and that
// the rules which load everywhere stay within their budget. A file that exists
// keeps its front matter.
func (g *Gate) checkScope(e ledger.Entry) error {
	text, exists := g.Library.Texts[e.Path]
	if !exists {
		text = note.New(e.Path, e.Scope)
	}
	scope := note.Scope(text)
	for _, glob := range e.Scope {
		if len(scope) > 0 && !slices.ContainsFunc(scope, func(outer string) bool { return recall.Covers(outer, glob) }) {
			return refuse("%s loads only for %s, which leaves out %s", e.Path, strings.Join(scope, ", "), glob).so("put the rule in another file")
		}
	}
	growth := utf8.RuneCountInString(note.Add(text, e.Note)) - utf8.RuneCountInString(g.Library.Texts[e.Path])
	size := library.AlwaysLoaded(g.Library.Texts) + growth
	if len(scope) == 0 && growth > 0 && size > library.RuleBudget {
		return refuse("the rules that load in every session would come to %d characters, over their budget of %d", size, library.RuleBudget).
			so(`put this one in a new file with a "paths:" line, or make it knowledge`)
	}
	return nil
}
