package harvest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"cc-canary/internal/harvest/buffer"
	"cc-canary/internal/harvest/digest"
	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
)

// A ContextRequest asks what a session should know.
type ContextRequest struct {
	File string // for the notes about it; "" for the index
	// Reader, if set, names a session, which is then told of a file and of a note
	// once. Asking for the index starts it afresh, as its context is then new.
	Reader string
}

// Context returns what a session should know from the notes that the client has
// not loaded itself, or "". It never asks the remote, and takes no lock.
func (p *Project) Context(ctx context.Context, req ContextRequest) (string, error) {
	if p.settings.Off {
		return "", nil
	}
	if req.File == "" {
		p.ledger.ResetTold(req.Reader, p.env.Now())
		entries, err := p.digestEntries(ctx)
		return digest.Index(entries, p.command("recall")), err
	}
	file := p.relative(req.File)
	told := p.ledger.Told(req.Reader)
	if !filepath.IsLocal(file) || told["file "+file] {
		return "", nil
	}
	entries, err := p.digestEntries(ctx)
	if err != nil {
		return "", err
	}
	entries = slices.DeleteFunc(entries, func(e digest.Entry) bool { return told[e.ID] })
	cited := citations{}
	for _, e := range entries {
		cited.add(e.Files, e.Date)
	}
	isFormer := p.formerNames(ctx, file, cited)
	for i, e := range entries {
		if slices.ContainsFunc(e.Files, isFormer) {
			entries[i].Files = append(entries[i].Files, file)
		}
	}
	text, shown := digest.ForFile(entries, file, p.command("recall", "--for", file, "--limit", "50"))
	p.ledger.AddTold(req.Reader, append(shown, "file "+file))
	return text, nil
}

// digestEntries returns the notes that a session may be shown, less the rules
// that are in this checkout, where the client finds them.
func (p *Project) digestEntries(ctx context.Context) ([]digest.Entry, error) {
	entries, err := p.shareable(ctx)
	read := map[string]bool{}
	loaded := map[string]bool{}
	return slices.DeleteFunc(entries, func(e digest.Entry) bool {
		if role.IsRule(e.Path) && !read[e.Path] {
			read[e.Path] = true
			text, _ := os.ReadFile(filepath.Join(p.repo.Root, e.Path)) // what can't be read is not loaded
			for _, n := range note.Notes(e.Path, string(text)) {
				loaded[n.ID] = true
			}
		}
		return loaded[e.ID]
	}), err
}

// shareable returns the merged notes and the user's own, with the others if the
// settings ask. A hook runs this after every read and edit, and git takes longer
// to hand over thousands of files than a hook should, so the answer is cached
// until the buffer moves or the base changes a note.
func (p *Project) shareable(ctx context.Context) ([]digest.Entry, error) {
	buf, err := p.readBuffer(ctx, "")
	if err != nil || buf.Tips.Base == "" {
		return nil, err
	}
	base := buf.Tips.Base
	bufferTips := buf.Tips
	bufferTips.Base = ""
	bufferTips.LocalBase = ""
	key := fmt.Sprint(bufferTips, buf.User, p.settings.Unreviewed, p.settings.Team.Areas())
	entries, cachedBase := digest.Decode(p.ledger.Cached(key))
	if cachedBase == string(base) {
		return entries, nil
	}
	if cachedBase == "" || !p.sameNotes(ctx, git.ID(cachedBase), base) {
		entries, err = p.loadShareable(ctx, buf)
	}
	if len(entries) > 0 { // a repository without notes is left as it is
		p.ledger.Cache(key, digest.Encode(entries, string(base)))
	}
	return entries, err
}

// sameNotes reports whether the base has only moved on from old, by commits that touch no note.
func (p *Project) sameNotes(ctx context.Context, old, base git.ID) bool {
	if ahead, err := p.repo.Contains(ctx, base, old); err != nil || !ahead {
		return false
	}
	touching, err := p.repo.List(ctx, git.Span{Tips: []git.ID{base}, Not: []git.ID{old}, Paths: p.settings.Team.Areas(), Merges: true})
	return err == nil && len(touching) == 0
}

func (p *Project) loadShareable(ctx context.Context, buf *buffer.Buffer) ([]digest.Entry, error) {
	lib, err := library.Load(ctx, p.repo, buf, p.settings.Team)
	if err != nil {
		return nil, err
	}
	notes, unreviewed, err := lib.Trusted(ctx, p.repo, buf)
	if err != nil {
		return nil, err
	}
	trusted := len(notes)
	if p.settings.Unreviewed {
		notes = append(notes, unreviewed...)
	}
	repeats := map[string]int{}
	for _, r := range lib.Repeats {
		repeats[r.Again]++
	}
	entries := make([]digest.Entry, len(notes))
	for i, n := range notes {
		scope := lib.Scope(n)
		entries[i] = digest.Entry{
			ID: n.ID, Path: n.Path, Date: n.Date, Text: n.Text, Files: append(n.Files(), scope...),
			Always: role.IsRule(n.Path) && len(scope) == 0, Repeats: repeats[n.ID], Unreviewed: i >= trusted,
		}
	}
	return entries, nil
}
