package proposal

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// cite gives n the proposal's evidence, the turns of the conversation among it, and
// the user's words. It returns those turns; for a role that names none, all that it was shown.
func (g *Gate) cite(p Proposal, n *note.Note) (turns []material.Turn, err error) {
	// "turn 12" and "turn 2.12" as a brief numbers them, with what roles put around that.
	turnCited := regexp.MustCompile(`(?i)(?:conversation\W*)?\bturns? +(\d+(?:\.\d+)?)(?: *(?:-|–|to|and) *(\d+(?:\.\d+)?))?\)?|^(\d{1,4}(?:\.\d{1,4})?)\)?$`)
	const minute = "2006-01-02 15:04Z"
	all := g.Run.Turns
	var refs, rest []string
	for _, item := range p.Evidence {
		for _, match := range turnCited.FindAllStringSubmatch(item, -1) {
			refs = append(refs, strings.Fields(strings.Join(match[1:], " "))...)
		}
		rest = append(rest, turnCited.ReplaceAllString(item, note.Conversation))
	}
	for _, ref := range refs {
		at := slices.IndexFunc(all, func(t material.Turn) bool { return t.Ref == ref })
		if at < 0 {
			return nil, refuse("the material has no turn %s", ref).so("cite a turn as the brief numbers it, or the word %s", note.Conversation)
		}
		if !slices.Contains(turns, all[at]) {
			turns = append(turns, all[at])
			n.Turns = append(n.Turns, ref+" at "+all[at].Time.UTC().Format(minute))
		}
	}
	n.Evidence, err = g.evidence(rest)
	n.Quote = g.quote(p, turns)
	if len(turns) > 0 || len(all) == 0 {
		return turns, err
	}
	if slices.Contains(n.Evidence, note.Conversation) {
		span := all[0].Ref + " at "
		if len(all) > 1 {
			span = all[0].Ref + "-" + all[len(all)-1].Ref + " from "
		}
		n.Turns = []string{span + all[0].Time.UTC().Format(minute)}
	}
	return all, err
}

// said returns what the user typed in some turns.
func (g *Gate) said(turns []material.Turn) (words string) {
	for _, item := range g.Material {
		if item.Typed() && slices.ContainsFunc(turns, func(t material.Turn) bool { return t.Has(item) }) {
			words += item.Text + "\n"
		}
	}
	return words
}

// quote returns the user's words that led to p: those that it gives, if the user
// did say them, or else what the user said in the turns that it cites. It is shared
// with the team, so of a long message it is only the sentence closest to the note,
// and of one that held a secret it is nothing.
func (g *Gate) quote(p Proposal, turns []material.Turn) string {
	const longest = 240
	flat := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	said := g.said(turns)
	if p.Quote != "" && (g.Direct || strings.Contains(flat(g.said(g.Run.Turns)), flat(p.Quote))) {
		said = p.Quote
	}
	if strings.Contains(secret.Mask(said), secret.Redacted) || strings.ContainsFunc(said, isInvisible) {
		return ""
	}
	if utf8.RuneCountInString(said) > longest {
		sentences := strings.Split(strings.NewReplacer(". ", ".\n", "。", "。\n").Replace(said), "\n")
		at := recall.Closest(sentences, p.Text)
		if at < 0 {
			return ""
		}
		said = sentences[at]
	}
	return plaintext.Clip(said, longest)
}

// evidence returns what was cited, in the form in which it is recorded.
func (g *Gate) evidence(cited []string) (all []string, err error) {
	const most = 20
	if len(cited) == 0 {
		return []string{note.Conversation}, nil
	}
	if len(strings.Fields(strings.Join(cited, " "))) > 2*most || len(cited) > most {
		return nil, refuse("it cites more than %d things as evidence", most).so("keep those that show the lesson best")
	}
	for i := 0; i < len(cited); i++ { // the list may grow
		found := g.source(cited[i])
		words := strings.Fields(cited[i])
		switch {
		case found == "" && len(words) > 1: // they may be parted by spaces alone
			cited = slices.Insert(cited, i+1, words...)
		case found == "":
			return nil, refuse("the evidence %q does not exist", cited[i]).
				so("cite a file by its path from the repository's root, a commit, a turn, or the word %s", note.Conversation)
		case !slices.Contains(all, found):
			all = append(all, found)
		}
	}
	return all, nil
}

// source returns the file, the commit or the conversation that item names, or "". A
// file may be in the worktree, among the run's files or the notes, or in the base.
func (g *Gate) source(item string) string {
	if strings.EqualFold(item, note.Conversation) || item == "会話" {
		return note.Conversation
	}
	rev := strings.ToLower(strings.TrimPrefix(item, "commit "))
	if note.IsCommit(rev) && g.Git.Resolve(rev) != "" {
		return rev
	}
	item = g.relative(item)
	file, _, _ := strings.Cut(strings.Replace(item, "#L", ":", 1), ":") // without a line number
	for _, name := range []string{item, file} {
		switch {
		case !fs.ValidPath(name) || name == ".":
		case g.inCheckout(name), slices.Contains(g.Run.Files, name), g.Library.Texts[name] != "", len(g.Git.Read(git.In(g.Base, name), git.In("HEAD", name))) > 0:
			return name
		}
	}
	return ""
}

// relative returns a path from the repository's root: a note must not show where
// someone's checkout is.
func (g *Gate) relative(file string) string {
	rel, err := filepath.Rel(g.Git.Root, file)
	if err == nil {
		file = rel
	}
	return path.Clean(filepath.ToSlash(file))
}
