// Package brief writes the text that one role is given. It does no I/O.
package brief

import (
	"cmp"
	_ "embed" // for the text of the brief
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
	"cc-canary/internal/plaintext"
)

// The fields are filled in by a Replacer: text/template would add a megabyte.
//
//go:embed brief.md
var form string

// A Brief is what a role is told.
type Brief struct {
	Role     role.Role
	Team     role.Team
	Items    []material.Item
	Library  *library.Library
	Closest  []library.Note // the notes nearest to the session, best first
	Language string         // from the settings
	Submit   string         // the command
	Nonce    string         // what the material can't have known
}

func (b Brief) String() string {
	if len(b.Items) == 0 {
		return fmt.Sprintf("# Session harvest: the %s's brief\n\nYou have read all of this material before. There is nothing to do.\n", b.Role.Title())
	}
	var owners, docs []string
	for i, r := range slices.Backward(b.Team) {
		title := r.Title()
		if r.Name == b.Role.Name {
			title = "**" + title + " (you)**"
		}
		owners = append(owners, fmt.Sprintf("%d. %s: %s", len(b.Team)-i, title, r.Remit))
	}
	for _, doc := range b.Role.Docs {
		if _, exists := b.Library.Texts[doc]; exists {
			docs = append(docs, "`"+doc+"` (its sections are listed below)")
		} else {
			docs = append(docs, "`"+doc+"` (begun by its first note)")
		}
	}
	rules := "Rules for agents are the CTO's to write, on any subject."
	rule := "Not yours"
	example := "@@ doc " + strings.TrimPrefix(b.Role.Docs[0], "docs/") + "\nevidence: conversation\n## The decision\nIts reason.\n"
	if b.Role.Rules {
		rules = "Rules are the exception: they are yours on any subject. Where the user laid down an \"always\" or \"never\" that an agent " +
			"could break in ordinary work, write the rule, even if another role records the decision."
		rule = "What every agent must follow, as the user laid it down: one imperative bullet with its reason, and no heading. " +
			"It loads into sessions unasked, so limit it with `paths:` unless it applies to all work"
		example = "@@ rule TOPIC.md\nevidence: conversation\npaths: src/**/*.ts\n- Do this, because of that.\n"
	}
	shown, spared := b.share()
	text := Material(shown)
	if len(spared) > 0 {
		text += "\n\n### Also changed, and left to other readers in whole or in part\n\n" + plaintext.Clip(strings.Join(spared, ", "), 1500)
	}
	knowledge := "`" + b.Role.Dir() + "/`"
	if _, logged := b.Library.Texts[b.Role.Dir()+"/"+note.IndexName]; logged {
		knowledge += ": an article listed below, or else `decisions.md`, which is filed by quarter and indexed for you"
	}
	return strings.NewReplacer(
		"\r\n", "\n",
		"{TITLE}", b.Role.Title(), "{OWNERS}", strings.Join(owners, "\n"), "{RULES}", rules,
		"{LANGUAGE}", b.language(), "{RULE}", rule, "{DOCS}", strings.Join(docs, ", "), "{KNOWLEDGE}", knowledge,
		"{RECORDED}", b.recorded(), "{TAG}", "material-"+b.Nonce, "{MATERIAL}", text,
		"{SUBMIT}", b.Submit, "{EXAMPLE}", example,
	).Replace(form)
}

func (b Brief) language() string {
	switch {
	case b.Library.Japanese():
		return "Write in Japanese (日本語), as the recorded notes are."
	case len(b.Library.Notes) > 0:
		return "Write in the language of the recorded notes."
	case b.Language != "":
		return fmt.Sprintf("Write in the repository's language, which is set to %q.", b.Language)
	}
	return "Write in the language of the repository's commit messages."
}

// Material lays items out for reading: the conversation as it happened, then
// the changes, newest first.
func Material(items []material.Item) string {
	var talk, changes []material.Item
	for _, item := range items {
		if item.Kind == material.Talk {
			talk = append(talk, item)
		} else {
			changes = append(changes, item)
		}
	}
	slices.SortStableFunc(talk, func(a, b material.Item) int { return a.Time.Compare(b.Time) })
	slices.SortStableFunc(changes, func(a, b material.Item) int { return cmp.Compare(b.Time.Unix(), a.Time.Unix()) })
	var out strings.Builder
	section := func(title string, items []material.Item) {
		if len(items) > 0 {
			out.WriteString("### " + title + "\n\n")
		}
		for _, item := range items {
			out.WriteString(item.Heading() + "\n" + item.Text + "\n\n")
		}
	}
	section("The conversation, oldest first, without tool output", talk)
	section("Commits and changed files, newest first", changes)
	return strings.TrimRight(out.String(), "\n")
}
