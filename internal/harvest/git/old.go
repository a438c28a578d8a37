package git

import (
	"context"
	"time"
)

// These stand in for the methods of Batch until their callers have moved.

// Head is Batch.Head.
func (r *Repo) Head(ctx context.Context) (ID, error) {
	g := r.Batch(ctx)
	return g.Head(), g.Err()
}

// Resolve is Batch.Resolve.
func (r *Repo) Resolve(ctx context.Context, rev string) (ID, error) {
	g := r.Batch(ctx)
	return g.Resolve(rev), g.Err()
}

// Log is Batch.Log.
func (r *Repo) Log(ctx context.Context, span Span) ([]Commit, error) {
	g := r.Batch(ctx)
	return g.Log(span), g.Err()
}

// LogPatches is Batch.LogPatches.
func (r *Repo) LogPatches(ctx context.Context, span Span) ([]Commit, error) {
	g := r.Batch(ctx)
	return g.LogPatches(span), g.Err()
}

// Read is Batch.Read.
func (r *Repo) Read(ctx context.Context, names ...ID) (map[ID]string, error) {
	g := r.Batch(ctx)
	return g.Read(names...), g.Err()
}

// Generated is Batch.Generated.
func (r *Repo) Generated(ctx context.Context, paths []string) (map[string]bool, error) {
	g := r.Batch(ctx)
	return g.Generated(paths), g.Err()
}

// MadeHere is Batch.MadeHere.
func (r *Repo) MadeHere(ctx context.Context, since time.Time) ([]ID, error) {
	g := r.Batch(ctx)
	return g.MadeHere(since), g.Err()
}

// Uncommitted is Batch.Uncommitted.
func (r *Repo) Uncommitted(ctx context.Context, head ID) ([]Patch, error) {
	g := r.Batch(ctx)
	return g.Uncommitted(head), g.Err()
}

// Untracked is Batch.Untracked.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	g := r.Batch(ctx)
	return g.Untracked(), g.Err()
}

// Ignored is Batch.Ignored.
func (r *Repo) Ignored(ctx context.Context, path string) ([]string, error) {
	g := r.Batch(ctx)
	if g.Ignored(path) {
		return []string{path}, nil
	}
	return nil, g.Err()
}
