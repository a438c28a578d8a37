package buffer

import (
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
	network, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	guessed := b.guessed
	if guessed {
		name, err := b.repo.DefaultBranch(network, b.Remote)
		if err != nil {
			return err
		}
		if b.guessed = false; name != "" && name != Branch {
			b.Base = name
		}
	}
	changed, err := true, git.ErrNoSuchBranch
	if b.Base != "" {
		changed, err = b.repo.Fetch(network, b.Remote, deepen, Branch+"*", b.Base)
	}
	if errors.Is(err, git.ErrNoSuchBranch) {
		_, err = b.repo.Fetch(network, b.Remote, deepen, Branch+"*")
	}
	if !changed && !guessed {
		return nil
	}
	return errors.Join(err, b.Refresh(context.WithoutCancel(ctx)))
}

// A PushError is a push that failed. The commit is still in the worktree.
type PushError struct{ Err error }

func (e *PushError) Error() string { return e.Err.Error() }
func (e *PushError) Unwrap() error { return e.Err }

// Push sends the worktree's commits to the remote. When a teammate was
// quicker, it replays them on the new tip and tries again.
func (w *Worktree) Push(ctx context.Context) error {
	for attempt := 1; w.Ahead(); attempt++ {
		network, cancel := context.WithTimeout(ctx, pushTimeout)
		err := w.tree.Push(network, w.Remote, w.Head, Branch)
		cancel()
		if err == nil {
			w.Tips.Remote = w.Head
			break
		}
		if errors.Is(err, context.DeadlineExceeded) {
			return &PushError{fmt.Errorf("the remote did not answer within %s", pushTimeout)}
		}
		before := w.Tips.Remote
		if attempt > 1 {
			time.Sleep(rand.N(time.Duration(attempt) * 50 * time.Millisecond))
		}
		contended := strings.Contains(err.Error(), "cannot lock ref")
		if attempt == pushAttempts || errors.Join(w.Fetch(ctx), w.Refresh(ctx)) != nil || (w.Tips.Remote == before && !contended) {
			return &PushError{err}
		}
		if err := w.Sync(ctx, false); err != nil {
			return &PushError{err}
		}
	}
	return nil
}

// Ahead reports whether, after Sync, the worktree has commits that the remote lacks.
func (w *Worktree) Ahead() bool {
	return w.Remote != "" && w.Head != w.Tips.Remote && w.Head != w.Tips.Base
}

// Unpushed returns the commits that only the local branch has.
func (b *Buffer) Unpushed(ctx context.Context) ([]git.Commit, error) {
	return b.repo.Log(ctx, git.Span{Tips: []git.ID{b.Tips.Local}, Not: []git.ID{b.Tips.Remote, b.Tips.Base}})
}
