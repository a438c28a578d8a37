package proposal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// A Receipt is what became of a submission.
type Receipt struct {
	Accepted []note.Note
	Near     map[string][]Neighbour // by the ID of an accepted note
	Removed  []string               // the IDs of the notes that "none" superseded
	Declined int
	Refused  []ledger.Remark
	Unscoped []string // rule files that load in every session, whatever "paths:" said
	Late     bool     // the run has finished, so the notes go with the next one
}

// A Neighbour is a recorded text that an accepted note may reword or contradict.
// Words can't tell which, so the role is shown it and decides.
type Neighbour struct {
	ID, Path string
	Excerpt  string
}

// A review takes one submission through the gate, and into the role's answer.
type review struct {
	*Gate
	receipt Receipt
	answer  *ledger.Answer
	open    []string // the subjects that earlier submissions had refused
}

// Review puts in answer the proposals that pass, whatever becomes of the others.
// Submitting the same again changes nothing.
func (g *Gate) Review(ctx context.Context, proposals []Proposal, answer *ledger.Answer) *Receipt {
	r := review{Gate: g, answer: answer, receipt: Receipt{Near: map[string][]Neighbour{}}}
	for _, remark := range answer.Refused {
		r.open = append(r.open, remark.Summary)
	}
	for _, p := range proposals {
		subject, err := r.consider(ctx, p)
		if err != nil {
			r.recordRefusal(subject, err)
		} else {
			r.clearRefusal(subject)
		}
	}
	answer.Done = answer.Done || len(r.receipt.Refused) == 0
	return &r.receipt
}

// consider acts on one proposal, and returns what it is about.
func (r *review) consider(ctx context.Context, p Proposal) (subject string, err error) {
	subject = fmt.Sprintf("the proposal at line %d", p.Line)
	err = screen(p)
	if err != nil {
		return subject, err
	}
	if p.Again != "" && p.Fault == "" {
		err := r.acceptRepeat(ctx, p)
		if err != nil {
			return "a repeat", err
		}
		r.clearRefusal("a repeat")
	}
	switch {
	case p.Decision != None || p.Fault != "":
		return cmp.Or(p.Title(), subject), r.accept(ctx, p)
	case p.Supersedes != "":
		return cmp.Or(p.Target, subject), r.retract(p)
	case p.Again == "":
		r.decline(cmp.Or(p.Target, "Nothing to keep"), p.Text)
	}
	return p.Target, nil
}

func (r *review) decline(subject, reason string) {
	r.receipt.Declined++
	r.answer.Declined = withRemark(r.answer.Declined, ledger.Remark{Summary: plaintext.Clip(subject, 120), Reason: plaintext.Clip(reason, 400)})
}

func (r *review) recordRefusal(subject string, err error) {
	remark := ledger.Remark{Summary: subject, Reason: err.Error()}
	r.receipt.Refused = append(r.receipt.Refused, remark)
	refusal, ok := errors.AsType[refusalError](err)
	if ok {
		remark.Reason = refusal.reason
	}
	r.answer.Refused = withRemark(r.answer.Refused, remark)
}

// clearRefusal forgets the earlier refusal, if any, of the lesson that the role has
// now corrected or dropped, so that the result lists each lesson once.
func (r *review) clearRefusal(subject string) {
	at := recall.SameSubject(subject, r.open)
	if at >= 0 {
		r.answer.Refused = slices.DeleteFunc(r.answer.Refused, func(old ledger.Remark) bool { return old.Summary == r.open[at] })
		r.open = slices.Delete(r.open, at, at+1)
	}
}

// withRemark returns remarks with r in place of an earlier one on its subject.
func withRemark(remarks []ledger.Remark, r ledger.Remark) []ledger.Remark {
	return append(slices.DeleteFunc(remarks, func(old ledger.Remark) bool { return old.Summary == r.Summary }), r)
}

func (r *review) accept(ctx context.Context, p Proposal) error {
	e, err := r.draft(ctx, p)
	if err != nil {
		return err
	}
	same := func(other ledger.Entry) bool { return other.ID == e.ID }
	// A role may send a text again, with other triggers or to supersede a neighbour.
	earlier := slices.IndexFunc(r.answer.Accepted, func(old ledger.Entry) bool {
		return old.Path == e.Path && old.Text == e.Text && old.Supersedes == "" && !r.Committed[old.ID]
	})
	pending := slices.IndexFunc(r.Pending, same)
	switch {
	case earlier >= 0:
		r.Library.Remove(r.answer.Accepted[earlier].ID)
		err = r.admit(p, &e)
	case slices.ContainsFunc(r.answer.Accepted, same):
		r.receipt.Accepted = append(r.receipt.Accepted, e.Note)
		return nil
	case len(r.answer.Accepted) >= MaxNotes:
		return refuse("a role may record %d notes in a run", MaxNotes).so("keep those that matter most")
	case pending >= 0:
		e = r.Pending[pending] // a harvest that was begun again proposes what its first attempt did
	default:
		err = r.admit(p, &e)
	}
	refusal, _ := errors.AsType[refusalError](err)
	if refusal.repeats != "" && slices.ContainsFunc(r.receipt.Accepted, func(n note.Note) bool { return n.Again == refusal.repeats }) {
		return nil // it only restates the note that it reports as needed again
	}
	if e.Supersedes != "" && refusal.repeats == note.ID(e.Path, e.Text) && refusal.repeats != e.Supersedes {
		return r.retract(p) // it is recorded already, and is sent again only to supersede a neighbour
	}
	if err != nil {
		return err
	}
	if earlier >= 0 {
		r.answer.Accepted = slices.Delete(r.answer.Accepted, earlier, earlier+1)
	}
	r.keep(e)
	r.receipt.Accepted = append(r.receipt.Accepted, e.Note)
	if len(e.Scope) > 0 && !r.Private && len(note.Scope(r.Library.Texts[e.Path])) == 0 {
		r.receipt.Unscoped = append(r.receipt.Unscoped, e.Path)
	}
	return nil
}

func (r *review) keep(e ledger.Entry) {
	r.answer.Accepted = append(r.answer.Accepted, e)
	if r.Private {
		r.Library.AddPrivate(e.Note)
	} else {
		r.Library.Add(e.Note, e.Scope)
	}
}

// admit holds a draft against what is recorded, and finds its neighbours.
func (r *review) admit(p Proposal, e *ledger.Entry) error {
	if p.Supersedes != "" {
		err := r.supersede(p.Supersedes, e)
		if err != nil {
			return err
		}
	}
	err := r.checkNew(e.Note, p.Again)
	if err == nil && p.Decision == Rule && !r.Private {
		err = r.checkScope(*e)
	}
	const neighbours = 3
	for _, old := range recall.Similar(slices.Concat(r.Library.Notes, r.Library.Instructions, r.Library.Docs), e.Text) {
		if old.ID != e.Supersedes && len(r.receipt.Near[e.ID]) < neighbours {
			r.receipt.Near[e.ID] = append(r.receipt.Near[e.ID], Neighbour{old.ID, old.Path, excerpt(old.Text, e.Text)})
		}
	}
	return err
}

// excerpt quotes old: whole, or of a long section the lines that are closest to text.
func excerpt(old, text string) string {
	const most = 8
	lines := strings.Split(secret.Mask(old), "\n")
	from := max(min(recall.Closest(lines, text)-2, len(lines)-most), 0)
	lines = lines[from:min(from+most, len(lines))]
	for i, line := range lines {
		lines[i] = "  > " + plaintext.Clip(line, 600)
	}
	return strings.Join(lines, "\n")
}

// retract takes away the note that p supersedes, with nothing in its place.
func (r *review) retract(p Proposal) error {
	e := ledger.Entry{Note: note.Note{ID: note.ID(r.Run, p.Supersedes), Role: r.Role.Name, Date: r.Now.Format(time.DateOnly)}}
	if slices.ContainsFunc(r.answer.Accepted, func(old ledger.Entry) bool { return old.ID == e.ID }) {
		return nil
	}
	err := r.supersede(p.Supersedes, &e)
	if err != nil {
		return err
	}
	e.Path = e.Replaces
	r.receipt.Removed = append(r.receipt.Removed, e.Supersedes)
	own := slices.IndexFunc(r.answer.Accepted, func(old ledger.Entry) bool { return old.ID == e.Supersedes && !r.Committed[old.ID] })
	if own < 0 {
		r.keep(e)
		return nil
	}
	r.decline(r.answer.Accepted[own].Title(), p.Text)
	r.answer.Accepted = slices.Delete(r.answer.Accepted, own, own+1)
	r.Library.Remove(e.Supersedes)
	return nil
}

// acceptRepeat records that the note which p names with "again:" was needed again.
// The record travels as notes do, so the whole team's repeats add up. Its ID is
// the same for every role of a run, so that it counts once.
func (r *review) acceptRepeat(ctx context.Context, p Proposal) error {
	found := named(slices.Concat(r.Library.Notes, r.Library.Instructions), p.Again)
	if len(found) != 1 {
		return refuse("\"again: %s\" matches %d notes", p.Again, len(found)).so("give the id of one, as the brief lists it")
	}
	old := found[0]
	if old.Private && !r.Private {
		return refuse("the note %s is private, and a repeat would be shared", old.ID).so("report it with remember --private")
	}
	n := note.Note{
		ID: note.ID(old.ID, r.Run), Path: r.Role.Dir() + "/repeats.md", Role: r.Role.Name, Date: r.Now.Format(time.DateOnly),
		Again: old.ID, Text: "- Needed again: " + old.ID + " in " + old.Path + ".",
	}
	if p.Decision == None && p.Text != "" {
		n.Text += " " + plaintext.Clip(p.Text, 300)
	}
	err := cmp.Or(r.checkFile(n.Path), r.cite(ctx, p, &n))
	if err != nil {
		return err
	}
	if r.Past && r.lastDay(n.Turns) < old.Date {
		return refuse("the mistake is older than the note %s, of %s", old.ID, old.Date).
			so("a note can't fail before it is written, so cite a later turn or leave this out")
	}
	if !slices.ContainsFunc(r.Library.Repeats[old.ID], func(other note.Note) bool { return other.ID == n.ID }) {
		r.keep(ledger.Entry{Note: n})
	}
	r.receipt.Accepted = append(r.receipt.Accepted, n)
	return nil
}

// lastDay returns the day of the latest of a note's turns. A note that names no
// turn of its own may be about any.
func (g *Gate) lastDay(cited []string) string {
	var ofCited, ofAll string
	for _, t := range g.Turns {
		day := t.Time.In(g.Now.Location()).Format(time.DateOnly)
		ofAll = max(ofAll, day)
		if slices.Contains(cited, turnAt(t)) {
			ofCited = max(ofCited, day)
		}
	}
	return cmp.Or(ofCited, ofAll)
}
