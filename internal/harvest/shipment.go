package harvest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/note"
)

// A shipment takes the unshared notes of some runs to the buffer.
type shipment struct {
	p       *Project
	w       *buffer.Worktree
	parcels []*parcel
	checked git.ID // a commit that is known to hold them all
}

func newShipment(p *Project, w *buffer.Worktree, runs []*ledger.Run) *shipment {
	s := &shipment{p: p, w: w}
	for _, run := range runs {
		for _, e := range run.Unshared() {
			s.parcels = append(s.parcels, &parcel{Entry: e, run: run})
		}
	}
	return s
}

// ship commits and pushes the notes, and reports on run.
func (s *shipment) ship(ctx context.Context, run *ledger.Run, sharing Sharing) (*Result, error) {
	if err := s.commit(ctx); err != nil {
		return nil, err
	}
	state := Pushed
	var failure error
	switch {
	case s.w.Remote == "":
		state = NoRemote
	case !s.w.Ahead():
		state = UpToDate
	case sharing.NoPush:
		state = Committed
	default:
		// A kill during the push must find the commit on record.
		if err := s.record(ctx, false); err != nil {
			return nil, err
		}
		if failure = s.w.Push(ctx); failure != nil {
			state = PushFailed
		}
	}
	// On a detached HEAD, a commit is no safer than the cache that it is in.
	shared := state == Pushed || state == UpToDate || state == NoRemote && s.w.Elsewhere == ""
	if err := s.record(context.WithoutCancel(ctx), shared); err != nil {
		return nil, err
	}
	result := s.result(run)
	if result.State = state; state == Committed || state == PushFailed {
		result.Next = s.p.finishCommand(run.ID, Sharing{})
	}
	result.Pushed = state == Pushed || state == UpToDate && len(result.Recorded) > 0
	return result, failure
}

func (s *shipment) commit(ctx context.Context) error {
	if err := s.dropWithdrawn(ctx); err != nil {
		return err
	}
	if err := s.w.Sync(ctx, slices.ContainsFunc(s.parcels, (*parcel).due)); err != nil {
		return err
	}
	for _, c := range s.parcels {
		c.blocked = slices.ContainsFunc(c.files(), func(file string) bool { return !s.w.Writable(file) })
	}
	before, err := s.read(ctx, s.w.Head, s.parcels)
	texts := s.write(before)
	if err != nil || len(texts) == 0 {
		return err
	}
	if s.w.Anonymous() {
		s.p.warn("Git has no user.name and user.email here, so the commit is by \"session-harvest\".")
	}
	if err := s.w.Commit(ctx, before, texts, buffer.SubjectPrefix+": harvest session "+s.p.today()); err != nil {
		return fmt.Errorf("the commit failed, perhaps in a hook or in signing: %w", err)
	}
	return nil
}

func (s *shipment) preview(ctx context.Context) (string, error) {
	tip, err := s.w.Plan(ctx, true)
	if err != nil {
		return "", err
	}
	before, err := s.read(ctx, tip, s.parcels)
	texts := s.write(before)
	if err != nil || len(texts) == 0 {
		return "", err
	}
	return s.w.Preview(ctx, tip, texts)
}

// dropWithdrawn gives up the notes that were committed here and then removed by
// a later commit: someone read them before the push, and said no.
func (s *shipment) dropWithdrawn(ctx context.Context) error {
	landed := slices.DeleteFunc(slices.Clone(s.parcels), func(c *parcel) bool { return c.run.Landed[c.ID].Commit == "" })
	texts, err := s.read(ctx, s.w.Head, landed)
	if err != nil {
		return err
	}
	for _, c := range s.parcels {
		c.superseded = slices.ContainsFunc(s.parcels, func(other *parcel) bool { return other.Supersedes == c.ID })
		gone := c.superseded
		if commit := c.run.Landed[c.ID].Commit; commit != "" && !note.Has(texts[c.Path], c.ID) {
			// If the commit has been collected, the note is simply written again.
			fork, _ := s.p.repo.MergeBase(ctx, commit, s.w.Head)
			gone = gone || fork == commit
		}
		if gone {
			s.withdraw(c.ID)
		}
	}
	return nil
}

func (s *shipment) withdraw(id string) {
	for _, c := range s.parcels {
		if c.ID == id {
			c.run.Landed[id] = ledger.Landing{Withdrawn: true}
		}
	}
}

// check makes sure that the commit holds the notes: a hook may have changed it.
func (s *shipment) check(ctx context.Context) error {
	if s.checked == s.w.Head {
		return nil
	}
	texts, err := s.read(ctx, s.w.Head, s.parcels)
	if err != nil {
		return err
	}
	for _, c := range s.parcels {
		if c.due() && !note.Has(texts[c.Path], c.ID) {
			return fmt.Errorf("the commit %s lacks the note %s in %s: a hook may have changed it", s.w.Head.Short(), c.ID, c.Path)
		}
	}
	s.checked = s.w.Head
	return nil
}

// record tells the ledger how far the notes have come.
func (s *shipment) record(ctx context.Context, shared bool) error {
	err := s.check(ctx)
	if err != nil {
		return err
	}
	var runs []*ledger.Run
	for _, c := range s.parcels {
		if runs = append(runs, c.run); c.due() {
			c.run.Landed[c.ID] = ledger.Landing{Commit: s.w.Head, Shared: shared}
		}
	}
	for _, run := range slices.Compact(runs) {
		err = errors.Join(err, s.p.ledger.Save(run))
	}
	return err
}
