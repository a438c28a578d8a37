package harvest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// lookUpTimeout is how long a command that only reads waits for the remote.
const lookUpTimeout = 5 * time.Second

func (p *Project) openBuffer(ctx context.Context, base string) (*buffer.Buffer, error) {
	cache, err := buffer.CacheDir(p.env.Getenv("XDG_CACHE_HOME"), p.env.home())
	if err != nil {
		return nil, err
	}
	return buffer.Open(ctx, p.repo, buffer.Options{
		Cache: cache, StateDir: p.ledger.Dir, MainRoot: p.mainRoot,
		Base: cmp.Or(base, p.settings.Base), Areas: p.settings.Team.Areas(), Merge: note.Merge,
	})
}

// readBuffer returns the buffer for a command that does not write to it.
func (p *Project) readBuffer(ctx context.Context, base string) (*buffer.Buffer, error) {
	buf, err := p.openBuffer(ctx, base)
	if err != nil {
		return nil, err
	}
	return buf, buf.Refresh(ctx)
}

// lockBuffer returns the buffer for a command that writes to it.
func (p *Project) lockBuffer(ctx context.Context, base string) (buf *buffer.Buffer, unlock func(), err error) {
	buf, err = p.openBuffer(ctx, base)
	if err != nil {
		return nil, nil, err
	}
	unlock, err = buf.Lock(ctx, p.tuning.LockTimeout)
	if err != nil {
		return nil, nil, err
	}
	if err := buf.Refresh(ctx); err != nil {
		unlock()
		return nil, nil, err
	}
	return buf, unlock, nil
}

// writeBuffer locks, fetches and attaches, for a command that has nothing to do meanwhile.
func (p *Project) writeBuffer(ctx context.Context) (w *buffer.Writer, unlock func(), err error) {
	buf, unlock, err := p.lockBuffer(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	p.fetch(ctx, buf)
	w, err = p.attach(ctx, buf)
	if err != nil {
		unlock()
		return nil, nil, err
	}
	return w, unlock, nil
}

func (p *Project) attach(ctx context.Context, buf *buffer.Buffer) (*buffer.Writer, error) {
	w, err := buf.Attach(ctx)
	if err != nil {
		return nil, err
	}
	if w.SetAside != "" {
		p.warn("The buffer's folder held a worktree that this repository does not know. Its files are now in %s.", w.SetAside)
	}
	if w.Elsewhere != "" {
		p.warn("%s is checked out in %s, and is left alone there: pull to see the new notes.", buffer.Branch, w.Elsewhere)
	}
	return w, nil
}

// fetchMark is a file as old as the last attempt to fetch.
func (p *Project) fetchMark() string { return filepath.Join(p.ledger.Dir, "fetched") }

// fetch updates buf from the remote, or says why it could not.
func (p *Project) fetch(ctx context.Context, buf *buffer.Buffer) {
	if err := buf.Fetch(ctx); err != nil {
		p.warn("The remote could not be read, so teammates' latest notes may be missing (%s)", plaintext.Clip(secret.Mask(err.Error()), 200))
	}
	// Without the mark, the next look-up merely fetches again.
	if os.MkdirAll(p.ledger.Dir, 0o700) == nil {
		_ = os.WriteFile(p.fetchMark(), []byte("\n"), 0o600)
	}
}

// fetchBriefly is fetch for a command that only reads.
func (p *Project) fetchBriefly(ctx context.Context, buf *buffer.Buffer) {
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	p.fetch(ctx, buf)
}
