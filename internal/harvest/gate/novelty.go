package gate

import (
	"slices"
	"strings"

	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// checkNew compares n with the notes, the instructions for agents and the
// project's documents. again names the note that n is to reinforce, if any.
func (g *Gate) checkNew(n note.Note, again string) (variant *library.Note, err error) {
	flat := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }
	others := slices.Concat(g.Library.Notes, g.Library.Instructions)
	if !role.IsRule(n.Path) { // a rule may restate a document, which no agent loads unasked
		others = append(others, g.Library.Docs...)
	}
	reinforced := named(g.Library.Notes, again)
	others = slices.DeleteFunc(others, func(old library.Note) bool {
		// A correction is meant to resemble what it corrects, and a rule the
		// decision behind it or the note that was not enough.
		if old.ID == n.Supersedes {
			return flat(old.Text) != flat(n.Text)
		}
		peer := slices.ContainsFunc(g.Peers, func(peer note.Note) bool { return peer.ID == old.ID })
		return role.IsRule(n.Path) && !role.IsRule(old.Path) && (peer || len(reinforced) == 1 && reinforced[0].ID == old.ID)
	})
	if at := slices.IndexFunc(others, func(old library.Note) bool { return old.ID == n.ID || flat(old.Text) == flat(n.Text) }); at >= 0 {
		return nil, g.duplicate(others[at])
	}
	hit, relation := g.Library.Index(others).Nearest(n.Text)
	if relation == recall.Unrelated {
		return nil, nil
	}
	old := others[hit.Doc]
	_, isNote := g.Library.Texts[old.Path]
	isDoc := slices.ContainsFunc(g.Library.Docs, func(doc library.Note) bool { return doc.ID == old.ID })
	switch {
	case relation == recall.Variant && isNote && g.Role.Owns(old.Path):
		return &old, nil
	case relation == recall.Variant:
		return nil, nil
	case relation == recall.Opposite:
		return nil, g.conflict(old, n)
	case relation == recall.Same && !isDoc:
		return nil, g.duplicate(old)
	case isNote && role.IsRule(old.Path) != role.IsRule(n.Path) && slices.ContainsFunc(g.Peers, func(peer note.Note) bool { return peer.ID == old.ID }):
		return nil, nil // the decision behind a rule of this run
	}
	doubt := refuse("it may repeat %s", cited(old))
	doubt.Repeats = old.ID
	doubt.Doubtful = true
	return nil, doubt.so("that says\n%s\n  If yours is that lesson, drop it. If it is another, submit it again unchanged.%s", Quote(old, n), g.offerToReplace(old))
}

func (g *Gate) duplicate(old library.Note) error {
	refusal := refuse("it is a duplicate of what %s already records (%s, %q)", old.Path, old.ID, title(old))
	refusal.Repeats = old.ID
	return refusal.so("leave it out, or if yours is another lesson, say what sets it apart. "+
		"If the mistake was made in spite of that note, submit \"@@ none\" with \"again: %s\".%s", old.ID, g.offerToReplace(old))
}

func (g *Gate) conflict(old library.Note, n note.Note) error {
	refusal := refuse("it seems to contradict %s", cited(old))
	refusal.Doubtful = true
	remedy := g.offerToReplace(old)
	if remedy == "" {
		remedy = " That text is not yours to change: if the session overturned it, name the file in your note and say so."
	}
	return refusal.so("that says\n%s\n %s If the two can stand together, submit yours again unchanged.", Quote(old, n), remedy)
}

func (g *Gate) offerToReplace(old library.Note) string {
	if _, isNote := g.Library.Texts[old.Path]; !isNote || !g.Role.Owns(old.Path) {
		return ""
	}
	return ` If that note no longer holds, add "supersedes: ` + old.ID + `".`
}

func title(n library.Note) string { return plaintext.Clip(secret.Mask(n.Title()), 60) }

func cited(n library.Note) string { return n.Path + " (" + n.ID + `, "` + title(n) + `")` }

// Quote returns old for a role to read beside n: whole, or of a long section
// the lines that are closest to n.
func Quote(old library.Note, n note.Note) string {
	lines := strings.Split(secret.Mask(old.Text), "\n")
	const most = 8
	if len(lines) > most {
		docs := make([]recall.Doc, len(lines))
		for i, line := range lines {
			docs[i].Body = line
		}
		from := 0
		if hits := recall.NewIndex(docs).Search(n.Text, 1); len(hits) > 0 {
			from = min(max(hits[0].Doc-2, 0), len(lines)-most)
		}
		lines = lines[from : from+most]
	}
	for i, line := range lines {
		lines[i] = "  > " + plaintext.Clip(line, 600)
	}
	return strings.Join(lines, "\n")
}
