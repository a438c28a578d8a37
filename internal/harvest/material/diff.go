package material

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// pieceSize is the size in bytes at which a file's diff goes on in a new item.
const pieceSize = 2000

// commitItems returns the items of one commit; without an ID, of uncommitted work.
func commitItems(c git.Commit, root string, generated map[string]bool) []Item {
	model := Item{Kind: Diff, Time: c.Time, Label: "uncommitted"}
	if c.ID != "" {
		model.Label = "commit " + c.ID.Short()
	}
	var items []Item
	var named []string
	list := model
	for _, p := range c.Patches {
		if matches(p.Path, ignored...) {
			continue
		}
		reason := whyUnread(p, root, generated[p.Path])
		if reason != "" {
			named = append(named, secret.Mask(p.Path)+" ("+reason+")")
			list.Keys = list.Keys.with(p.Path, p.OldPath)
		} else {
			items = append(items, pieces(model, p)...)
		}
	}
	const most = 20
	if len(named) > most {
		named = append(named[:most], fmt.Sprintf("and %d more", len(named)-most))
	}
	if len(named) > 0 {
		list.Text = "Also changed, not shown:\n" + strings.Join(named, "\n")
		items = slices.Insert(items, 0, list)
	}
	if c.ID == "" || len(items) == 0 && len(c.Patches) > 0 {
		return items
	}
	// A new message on lines that were already read, as a squash has, is no news.
	message := model
	message.Kind = Message
	message.Passive = len(items) > 0
	message.Text = excerpt(c.Message)
	message.Keys = message.Keys.with(string(Message), c.Message)
	if !message.Passive {
		message.Keys = message.Keys.with(string(c.ID))
	}
	return slices.Insert(items, 0, message)
}

// pieces splits one file's diff into items.
func pieces(model Item, p git.Patch) []Item {
	model.Path = secret.Mask(p.Path)
	items := []Item{model}
	repeats := map[string]int{}
	// Masking comes first, as a private key spans lines that may be parted.
	for line := range strings.Lines(secret.Mask(strings.ToValidUTF8(p.Hunks, "\ufffd"))) {
		line = strings.TrimRight(line, "\r\n")
		size := len(items[len(items)-1].Text)
		if size+len(line) >= pieceSize || strings.HasPrefix(line, "@@") && size >= pieceSize/2 {
			items = append(items, model)
		}
		piece := &items[len(items)-1]
		switch {
		case piece.Text != "":
			piece.Text += "\n"
		case !strings.HasPrefix(line, "@@"):
			piece.Label += ", continued"
		}
		piece.Text += wrap(line)
		if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
			repeats[line]++
			piece.Keys = piece.Keys.with(p.Path, line, strconv.Itoa(repeats[line]))
		}
	}
	return slices.DeleteFunc(items, func(piece Item) bool { return piece.Keys == nil })
}

// newFiles returns the untracked files as patches that add them.
func newFiles(g *git.Batch) (patches []git.Patch) {
	for _, path := range g.Untracked() {
		if strings.HasSuffix(path, "/") {
			continue // another repository
		}
		p := git.Patch{Path: path}
		var text string
		if byName(path) == "" {
			text = readStart(filepath.Join(g.Root, path), maxUntracked+1)
		}
		p.Binary = len(text) > maxUntracked || strings.ContainsRune(text, 0)
		if text != "" && !p.Binary {
			p.Hunks = "@@ new file @@\n+" + strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(text, plaintext.BOM), "\n"), "\n", "\n+") + "\n"
		}
		patches = append(patches, p)
	}
	return patches
}
