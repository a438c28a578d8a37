package harvest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"cc-canary/internal/harvest/gate"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/proposal"
	"cc-canary/internal/plaintext"
)

// A Receipt is what became of a submission.
type Receipt struct {
	Accepted []note.Note
	Declined int
	Refused  []ledger.Remark
	Unscoped []string // rule files that load in every session, whatever "paths:" said
	Late     bool     // the run has finished, so the notes go with the next one
}

// Submit checks a role's proposals, and stores those that pass whatever becomes
// of the others. Submitting the same again changes nothing.
func (p *Project) Submit(ctx context.Context, id, name string, input io.Reader) (*Receipt, error) {
	r, ok := p.settings.Team.Find(name)
	if !ok {
		return nil, fmt.Errorf("%q is no role", name)
	}
	run, err := p.ledger.Run(id)
	if err != nil {
		return nil, err
	}
	proposals, err := proposal.Parse(input)
	if err != nil {
		return &Receipt{Refused: []ledger.Remark{{Summary: "the submission", Reason: err.Error()}}}, nil
	}
	// One at a time, so that two roles can't both record a lesson. This is not
	// the buffer's lock, which another tool may hold for minutes.
	turn := flock.New(filepath.Join(p.ledger.Dir, "submit.lock"))
	if _, err := turn.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	defer turn.Unlock() //nolint:errcheck // exiting releases it too
	run, err = p.ledger.Run(run.ID)
	if err != nil {
		return nil, err
	}
	s := submission{run: run, answer: run.Answers[r.Name], gate: gate.Gate{Role: r, Now: p.env.Now(), Repo: p.repo, Files: run.Files}}
	if slices.ContainsFunc(proposals, func(pr proposal.Proposal) bool { return pr.Decision != proposal.None }) {
		if err := p.loadGate(ctx, &s); err != nil {
			return nil, err
		}
	}
	for _, remark := range s.answer.Refused {
		s.open = append(s.open, remark.Summary)
	}
	for _, pr := range proposals {
		s.consider(ctx, pr)
	}
	s.answer.Done = s.answer.Done || len(s.Refused) == 0
	s.Late = run.Finished
	return &s.Receipt, p.ledger.Answer(run, r.Name, s.answer)
}

type submission struct {
	Receipt
	run     *ledger.Run
	answer  ledger.Answer
	gate    gate.Gate
	pending []ledger.Entry // accepted in any run, and not yet shared
	open    []string       // the subjects that earlier submissions had refused
}

func (p *Project) loadGate(ctx context.Context, s *submission) error {
	// The ledger is read before the branches: a note that a finish moves from
	// one to the other meanwhile is then seen twice, not missed.
	runs := p.runs()
	for _, run := range runs {
		run.Held = run.Held && run.ID != s.run.ID
		s.pending = append(s.pending, run.Unshared()...)
	}
	for _, name := range p.settings.Team.Names() {
		for _, e := range s.run.Answers[name].Accepted {
			if name != s.gate.Role.Name {
				s.gate.Peers = append(s.gate.Peers, e.Note)
			}
		}
	}
	buf, err := p.readBuffer(ctx, s.run.Base)
	if err != nil {
		return err
	}
	s.gate.Base = buf.Tips.Base
	s.gate.Library, err = p.library(ctx, buf, runs)
	return err
}

func (s *submission) consider(ctx context.Context, pr proposal.Proposal) {
	summary := fmt.Sprintf("the proposal at line %d", pr.Line)
	if err := gate.Screen(pr); err != nil {
		s.refuse(summary, err)
		return
	}
	if pr.Decision == proposal.None && pr.Fault == "" {
		s.Declined++
		s.answer.Declined = withRemark(s.answer.Declined, ledger.Remark{
			Summary: plaintext.Clip(cmp.Or(pr.Target, "Nothing to keep"), 120), Reason: plaintext.Clip(pr.Text, 400),
		})
		s.clearRefusal(pr.Target)
		return
	}
	summary = cmp.Or(note.Note{Text: pr.Text}.Title(), summary)
	if err := s.accept(ctx, pr); err != nil {
		s.refuse(summary, err)
	} else {
		s.clearRefusal(summary)
	}
}

func (s *submission) refuse(summary string, err error) {
	remark := ledger.Remark{Summary: summary, Reason: err.Error()}
	s.Refused = append(s.Refused, remark)
	if refusal, ok := errors.AsType[gate.RefusalError](err); ok {
		remark.Reason = refusal.Reason
	}
	s.answer.Refused = withRemark(s.answer.Refused, remark)
}

// clearRefusal forgets the earlier refusal, if any, of the lesson that the role has
// now corrected or dropped, so that the result lists each lesson once.
func (s *submission) clearRefusal(subject string) {
	at := gate.SameSubject(subject, s.open)
	if at >= 0 {
		cleared := s.open[at]
		s.open = slices.Delete(s.open, at, at+1)
		s.answer.Refused = slices.DeleteFunc(s.answer.Refused, func(r ledger.Remark) bool { return r.Summary == cleared })
	}
}

func (s *submission) accept(ctx context.Context, pr proposal.Proposal) error {
	e, err := s.gate.Draft(pr)
	if err != nil {
		return err
	}
	same := func(other ledger.Entry) bool { return other.ID == e.ID }
	if !slices.ContainsFunc(s.answer.Accepted, same) {
		if len(s.answer.Accepted) >= gate.MaxNotes {
			return gate.RefusalError{Reason: fmt.Sprintf("a role may record %d notes in a run", gate.MaxNotes), Remedy: "keep those that matter most"}
		}
		// A harvest that was begun again proposes what its first attempt did.
		if at := slices.IndexFunc(s.pending, same); at >= 0 {
			e = s.pending[at]
		} else if err := s.gate.Admit(ctx, pr, &e); err != nil {
			return err
		} else if err := s.gate.Echo(e.Note); err != nil && !slices.Contains(s.answer.Queried, e.ID) {
			s.answer.Queried = append(s.answer.Queried, e.ID)
			return err
		}
		s.answer.Accepted = append(s.answer.Accepted, e)
		s.gate.Library.Add(e.Note, e.Scope)
		if len(e.Scope) > 0 && len(note.Scope(s.gate.Library.Texts[e.Path])) == 0 {
			s.Unscoped = append(s.Unscoped, e.Path)
		}
	}
	s.Accepted = append(s.Accepted, e.Note)
	return nil
}

// withRemark returns remarks with r in place of an earlier one on its subject.
func withRemark(remarks []ledger.Remark, r ledger.Remark) []ledger.Remark {
	return append(slices.DeleteFunc(remarks, func(old ledger.Remark) bool { return old.Summary == r.Summary }), r)
}
