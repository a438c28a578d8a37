package buffer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"cc-canary/internal/harvest/git"
)

// The client's shell gives up after two minutes, and so must have an answer sooner.
const (
	fetchTimeout = 20 * time.Second
	pushTimeout  = 30 * time.Second
	pushAttempts = 12
)

// Fetch brings Tips up to date with the remote, if there is one. Call Refresh
// first. After a failure they are still usable, as they were last seen.
func (b *Buffer) Fetch(ctx context.Context) error { return b.fetch(ctx, 0) }

// Deepen gives a shallow clone enough history to tell a branch from its base.
func (b *Buffer) Deepen(ctx context.Context) error { return b.fetch(ctx, 200) }

func (b *Buffer) fetch(ctx context.Context, deepen int) error {
	if b.Remote == "" {
		return nil
	}
	err := cmp.Or(b.markSeen(), b.Git.Err())
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	wasSure := b.baseIsSure
	if !wasSure {
		name, err := b.Git.DefaultBranch(ctx, b.Remote)
		if err != nil {
			return err
		}
		b.baseIsSure = true
		if name != "" && name != Branch {
			b.Base = name
		}
	}
	changed, err := b.fetchBranches(ctx, deepen)
	if changed || !wasSure {
		err = cmp.Or(b.Refresh(), err)
	}
	if err != nil {
		return err
	}
	return b.markStored(ctx)
}

// fetchBranches makes one connection where one will do.
func (b *Buffer) fetchBranches(ctx context.Context, deepen int) (changed bool, err error) {
	const buffer = Branch + "*" // a pattern may match nothing, and prunes
	var baseErr error
	switch {
	case b.baseRemote != b.Remote:
		_, baseErr = b.Git.Fetch(ctx, b.baseRemote, deepen, b.Base)
	case b.Base != "":
		changed, err = b.Git.Fetch(ctx, b.Remote, deepen, buffer, b.Base)
		if !errors.Is(err, git.ErrNoSuchBranch) {
			return changed, err
		}
	}
	_, err = b.Git.Fetch(ctx, b.Remote, deepen, buffer)
	return true, errors.Join(baseErr, err)
}

// A PushError is a push that failed. The commit is kept.
type PushError struct{ Err error }

func (e *PushError) Error() string { return e.Err.Error() }
func (e *PushError) Unwrap() error { return e.Err }

// Ahead reports whether the local buffer, after Advance, has commits that the remote lacks.
func (b *Buffer) Ahead() bool {
	return b.Remote != "" && b.Tips.Head() != b.Tips.Remote && b.Tips.Head() != b.Tips.Base
}

// Push sends the local buffer to the remote. When a teammate was quicker, it
// fetches, calls rebase, which must Advance anew, and tries again.
func (b *Buffer) Push(rebase func() error) error {
	if b.baseIsHere {
		return fmt.Errorf("%s has none of the commits of %s, which the notes would take along: push %[2]s first", b.Remote, b.Base)
	}
	for attempt := 1; b.Ahead(); attempt++ {
		err := b.pushOnce()
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("the remote did not answer within %s", pushTimeout)
		}
		if err == nil || attempt == pushAttempts || !b.raced(err, attempt) {
			return err
		}
		err = rebase()
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Buffer) pushOnce() error {
	head := b.Tips.Head()
	if !b.Git.IsAncestor(b.Tips.Remote, head) { // git would let the push go backwards
		b.Git.Check(fmt.Errorf("%s does not descend from the remote's %s", head.Short(), b.Tips.Remote.Short()))
	}
	ctx, cancel := context.WithTimeout(b.Git.Context(), pushTimeout)
	defer cancel()
	err := b.Git.Push(ctx, b.Remote, Branch, b.Tips.Remote, head)
	if err == nil {
		b.Tips.Remote = head
		_ = b.setRefs(map[string]git.ID{publishedRef: head}) // the push stands, and the next fetch makes up for this
	}
	return err
}

// raced fetches, and reports whether a push failed because of another.
func (b *Buffer) raced(failure error, attempt int) bool {
	if attempt > 1 {
		time.Sleep(rand.N(time.Duration(attempt) * 50 * time.Millisecond))
	}
	before := b.Tips.Remote
	if cmp.Or(b.Fetch(b.Git.Context()), b.Refresh()) != nil {
		return false
	}
	return b.Tips.Remote != before || strings.Contains(failure.Error(), "cannot lock ref")
}
