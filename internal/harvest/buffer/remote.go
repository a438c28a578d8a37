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
		b.guessed = false
		if name != "" && name != Branch {
			b.Base = name
		}
	}
	changed, err := b.fetchBranches(network, deepen)
	if !changed && !guessed {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	last := b.Tips.Remote
	if failure := b.Refresh(ctx); failure != nil || last == "" || b.Tips.Remote != "" {
		return errors.Join(err, failure)
	}
	return errors.Join(err, b.rememberPurge(ctx, last))
}

// rememberPurge is told where the remote's branch was before it was deleted. If
// it had been rewritten by then, the deletion must not pass for an accident that
// brings back what was purged.
func (b *Buffer) rememberPurge(ctx context.Context, last git.ID) error {
	intact, err := b.repo.Contains(ctx, last, b.Tips.published)
	if err != nil || intact {
		return err
	}
	return b.Keep(ctx, b.Tips.published)
}

// fetchBranches makes one connection where one will do.
func (b *Buffer) fetchBranches(ctx context.Context, deepen int) (changed bool, err error) {
	const buffer = Branch + "*" // a pattern may match nothing, and prunes
	var baseErr error
	switch {
	case b.baseRemote != b.Remote:
		_, baseErr = b.repo.Fetch(ctx, b.baseRemote, deepen, b.Base)
	case b.Base != "":
		changed, err = b.repo.Fetch(ctx, b.Remote, deepen, buffer, b.Base)
		if !errors.Is(err, git.ErrNoSuchBranch) {
			return changed, err
		}
	}
	_, err = b.repo.Fetch(ctx, b.Remote, deepen, buffer)
	return true, errors.Join(baseErr, err)
}

// A PushError is a push that failed. The commit is kept.
type PushError struct{ Err error }

func (e *PushError) Error() string { return e.Err.Error() }
func (e *PushError) Unwrap() error { return e.Err }

// Push sends Head to the remote. When a teammate was quicker, it fetches, calls
// replan, which must Advance to a new Plan, and tries again.
func (w *Writer) Push(ctx context.Context, replan func() error) error {
	if w.unpublished {
		return &PushError{fmt.Errorf("%s has none of the commits of %s, which the notes would take along: push %[2]s first", w.Remote, w.Base)}
	}
	for attempt := 1; w.Ahead(); attempt++ {
		err := w.pushOnce(ctx)
		if err == nil {
			break
		}
		if errors.Is(err, context.DeadlineExceeded) {
			return &PushError{fmt.Errorf("the remote did not answer within %s", pushTimeout)}
		}
		if attempt == pushAttempts || !w.raced(ctx, err, attempt) {
			return &PushError{err}
		}
		if err := replan(); err != nil {
			return &PushError{err}
		}
	}
	return nil
}

func (w *Writer) pushOnce(ctx context.Context) error {
	network, cancel := context.WithTimeout(ctx, pushTimeout)
	defer cancel()
	if err := w.repo.Push(network, w.Remote, Branch, w.Tips.Remote, w.Head); err != nil {
		return err
	}
	w.Tips.Remote = w.Head
	w.Tips.published = w.Head
	// Git leaves the tracking ref behind in a clone of a single branch. The push
	// stands even if this fails, and the next fetch makes up for it.
	_ = w.repo.SetRefs(context.WithoutCancel(ctx), map[string]git.ID{tracking(w.Remote, Branch): w.Head, publishedRef: w.Head})
	return nil
}

// raced fetches, and reports whether a push failed because of another.
func (w *Writer) raced(ctx context.Context, failure error, attempt int) bool {
	if attempt > 1 {
		time.Sleep(rand.N(time.Duration(attempt) * 50 * time.Millisecond))
	}
	before := w.Tips.Remote
	if errors.Join(w.Fetch(ctx), w.Refresh(ctx)) != nil {
		return false
	}
	return w.Tips.Remote != before || strings.Contains(failure.Error(), "cannot lock ref")
}

// Ahead reports whether Head has commits that the remote lacks.
func (w *Writer) Ahead() bool {
	return w.Remote != "" && w.Head != w.Tips.Remote && w.Head != w.Tips.Base
}
