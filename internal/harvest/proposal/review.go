package proposal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/material"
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
// Submitting the same again changes nothing. After an error, answer is not to be kept.
func (g *Gate) Review(proposals []Proposal, answer *ledger.Answer) (*Receipt, error) {
	r := review{Gate: g, answer: answer, receipt: Receipt{Near: map[string][]Neighbour{}}}
	for _, remark := range answer.Refused {
		r.open = append(r.open, remark.Summary)
	}
	for _, p := range proposals {
		err := screen(p)
		if err != nil {
			r.settle(p.where(), err)
		} else {
			r.consider(p)
		}
	}
	answer.Done = answer.Done || len(r.receipt.Refused) == 0
	return &r.receipt, g.Git.Err()
}

func (p Proposal) where() string { return fmt.Sprintf("the proposal at line %d", p.Line) }

// consider acts on one proposal.
func (r *review) consider(p Proposal) {
	if p.Again != "" && p.Fault == "" {
		err := r.acceptRepeat(&p)
		r.settle("a repeat", err)
		if err != nil {
			return
		}
	}
	switch {
	case p.Decision != None || p.Fault != "":
		r.settle(cmp.Or(p.Title(), p.where()), r.accept(p))
	case p.Supersedes != "":
		r.settle(cmp.Or(p.Target, p.where()), r.retract(p))
	case p.Again == "":
		r.decline(cmp.Or(p.Target, "Nothing to keep"), p.Text)
		r.settle(p.Target, nil)
	default:
		r.settle(p.Target, nil)
	}
}

func (r *review) decline(subject, reason string) {
	r.receipt.Declined++
	r.answer.Declined = withRemark(r.answer.Declined, ledger.Remark{Summary: plaintext.Clip(subject, 120), Reason: plaintext.Clip(reason, 400)})
}

// settle records the refusal of a lesson. Or it forgets an earlier one, as the role has
// now corrected or dropped that lesson, so that the result lists each once.
func (r *review) settle(subject string, err error) {
	refusal, refused := errors.AsType[refusalError](err)
	at := recall.SameSubject(subject, r.open)
	switch {
	case refused:
		r.receipt.Refused = append(r.receipt.Refused, ledger.Remark{Summary: subject, Reason: err.Error()})
		r.answer.Refused = withRemark(r.answer.Refused, ledger.Remark{Summary: subject, Reason: refusal.reason})
	case at >= 0:
		r.answer.Refused = slices.DeleteFunc(r.answer.Refused, func(old ledger.Remark) bool { return old.Summary == r.open[at] })
		r.open = slices.Delete(r.open, at, at+1)
	}
}

// withRemark returns remarks with r in place of an earlier one on its subject.
func withRemark(remarks []ledger.Remark, r ledger.Remark) []ledger.Remark {
	return append(slices.DeleteFunc(remarks, func(old ledger.Remark) bool { return old.Summary == r.Summary }), r)
}

func (r *review) accept(p Proposal) error {
	e, err := r.draft(p)
	if err != nil {
		return err
	}
	// A role may send a text again, with other triggers or to supersede a neighbour.
	earlier := slices.IndexFunc(r.answer.Accepted, func(old ledger.Entry) bool {
		return old.Path == e.Path && old.Text == e.Text && old.Supersedes == "" && r.Run.States[old.ID].Commit == ""
	})
	pending := indexOf(r.Pending, e.ID)
	switch {
	case earlier >= 0:
		r.Library.Remove(r.answer.Accepted[earlier].ID)
	case indexOf(r.answer.Accepted, e.ID) >= 0:
		r.receipt.Accepted = append(r.receipt.Accepted, e.Note)
		return nil
	case len(r.answer.Accepted) >= MaxNotes:
		return refuse("a role may record %d notes in a run", MaxNotes).so("keep those that matter most")
	case pending >= 0: // a harvest that was begun again proposes what its first attempt did
		r.keep(r.Pending[pending])
		return nil
	}
	err = r.supersede(p.Supersedes, &e)
	if err != nil {
		return err
	}
	old, repeated := r.original(e.Note, p.Again)
	switch {
	case repeated && slices.ContainsFunc(r.receipt.Accepted, func(n note.Note) bool { return n.Again == old.ID }):
		return nil // it only restates the note that it reports as needed again
	case repeated && e.Supersedes != "" && old.ID == note.ID(e.Path, e.Text) && old.ID != e.Supersedes:
		return r.retract(p) // it is recorded already, and is sent again only to supersede a neighbour
	case repeated:
		return refuse("it is a duplicate of what %s already records (%s, %q)", old.Path, old.ID, plaintext.Clip(secret.Mask(old.Title()), 60)).
			so("leave it out. If the mistake was made in spite of that note, submit \"@@ none\" with \"again: %s\". "+
				"To give a note triggers, submit it with them and \"supersedes: %[1]s\".", old.ID)
	case p.Decision == Rule && !r.Private:
		err = r.checkScope(e)
	}
	if err != nil {
		return err
	}
	if earlier >= 0 {
		r.answer.Accepted = slices.Delete(r.answer.Accepted, earlier, earlier+1)
	}
	r.receipt.Near[e.ID] = r.neighbours(e.Note)
	r.keep(e)
	return nil
}

// keep puts an entry in the answer, the library and the receipt.
func (r *review) keep(e ledger.Entry) {
	r.answer.Accepted = append(r.answer.Accepted, e)
	if r.Private {
		r.Library.AddPrivate(e.Note)
	} else {
		r.Library.Add(e.Note, e.Scope)
	}
	if e.Text != "" {
		r.receipt.Accepted = append(r.receipt.Accepted, e.Note)
	}
	if len(e.Scope) > 0 && !r.Private && len(note.Scope(r.Library.Texts[e.Path])) == 0 {
		r.receipt.Unscoped = append(r.receipt.Unscoped, e.Path)
	}
}

// neighbours returns the closest recorded texts, each whole, or of a long section the lines that are closest to n.
func (g *Gate) neighbours(n note.Note) (near []Neighbour) {
	const most, mostLines = 3, 8
	for _, old := range recall.Similar(slices.Concat(g.Library.Notes, g.Library.Instructions, g.Library.Docs), n.Text) {
		if old.ID == n.Supersedes || len(near) == most {
			continue
		}
		lines := strings.Split(secret.Mask(old.Text), "\n")
		from := max(min(recall.Closest(lines, n.Text)-2, len(lines)-mostLines), 0)
		lines = lines[from:min(from+mostLines, len(lines))]
		for i, line := range lines {
			lines[i] = "  > " + plaintext.Clip(line, 600)
		}
		near = append(near, Neighbour{old.ID, old.Path, strings.Join(lines, "\n")})
	}
	return near
}

// retract takes away the note that p supersedes, with nothing in its place.
func (r *review) retract(p Proposal) error {
	e := r.entry(note.ID(r.Run.ID, p.Supersedes), "", "")
	if indexOf(r.answer.Accepted, e.ID) >= 0 {
		return nil
	}
	err := r.supersede(p.Supersedes, &e)
	if err != nil {
		return err
	}
	e.Path = e.Replaces
	r.receipt.Removed = append(r.receipt.Removed, e.Supersedes)
	own := indexOf(r.answer.Accepted, e.Supersedes)
	if own < 0 || r.Run.States[e.Supersedes].Commit != "" {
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
// the same for every role of a run, so that it counts once. It sets p.Again to the note's ID.
func (r *review) acceptRepeat(p *Proposal) error {
	old, err := named(slices.Concat(r.Library.Notes, r.Library.Instructions), "again", p.Again)
	if err != nil {
		return err
	}
	p.Again = old.ID
	e := r.entry(note.ID(old.ID, r.Run.ID), r.Role.Dir()+"/repeats.md", "- Needed again: "+old.ID+" in "+old.Path+".")
	e.Again = old.ID
	if p.Decision == None && p.Text != "" {
		e.Text += " " + plaintext.Clip(p.Text, 300)
	}
	turns, err := r.cite(*p, &e.Note)
	err = cmp.Or(r.checkFile(e.Path), err)
	afterNote := func(t material.Turn) bool { return t.Time.In(r.Now.Location()).Format(time.DateOnly) >= old.Date }
	switch {
	case old.Private && !r.Private:
		return refuse("the note %s is private, and a repeat would be shared", old.ID).so("report it with remember --private")
	case err != nil:
		return err
	case r.Run.Past && !slices.ContainsFunc(turns, afterNote):
		return refuse("the mistake is older than the note %s, of %s", old.ID, old.Date).
			so("a note can't fail before it is written, so cite a later turn or leave this out")
	case slices.ContainsFunc(r.Library.Repeats[old.ID], func(other note.Note) bool { return other.ID == e.ID }):
		r.receipt.Accepted = append(r.receipt.Accepted, e.Note)
	default:
		r.keep(e)
	}
	return nil
}
