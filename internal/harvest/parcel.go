package harvest

import (
	"context"
	"maps"
	"slices"
	"strings"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
)

// A parcel is one note on its way.
type parcel struct {
	ledger.Entry
	run        *ledger.Run
	blocked    bool // its file can't be written; it stays in the ledger
	superseded bool // by another parcel
}

func (c *parcel) due() bool { return !c.blocked && !c.run.Landed[c.ID].Withdrawn }

// files returns the files that writing the note may change.
func (c *parcel) files() []string {
	return slices.DeleteFunc([]string{c.Path, c.Index, c.Replaces}, func(file string) bool { return file == "" })
}

// read returns the parcels' files that exist in commit, by path.
func (s *shipment) read(ctx context.Context, commit git.ID, parcels []*parcel) (map[string]string, error) {
	var names []git.ID
	for _, c := range parcels {
		for _, file := range c.files() {
			names = append(names, git.In(commit, file))
		}
	}
	found, err := s.p.repo.Read(ctx, names...)
	texts := map[string]string{}
	for name, text := range found {
		texts[strings.TrimPrefix(string(name), string(git.In(commit, "")))] = text
	}
	return texts, err
}

// write returns the files that change when the notes are added to those that
// read returned.
func (s *shipment) write(before map[string]string) map[string]string {
	texts, changed := maps.Clone(before), map[string]string{}
	set := func(file, text string) {
		if text != texts[file] {
			texts[file], changed[file] = text, text
		}
	}
	for _, c := range s.parcels {
		if c.superseded && !c.blocked && c.Replaces != "" {
			// It is never written, but what it corrected is no less wrong.
			set(c.Replaces, note.Remove(c.Replaces, texts[c.Replaces], c.Supersedes))
		}
		text, exists := texts[c.Path]
		if !c.due() || note.Has(text, c.ID) {
			continue
		}
		if !exists {
			text = note.New(c.Path, c.Scope)
		}
		set(c.Path, note.Add(text, c.Note))
		if c.Replaces != "" && c.Replaces != c.Path {
			set(c.Replaces, note.Remove(c.Replaces, texts[c.Replaces], c.Supersedes))
		}
		if c.Index != "" {
			set(c.Index, note.Index(texts[c.Index], c.Note, strings.TrimPrefix(c.Path, role.KnowledgeDir+"/"+c.Role+"/")))
		}
	}
	return changed
}
