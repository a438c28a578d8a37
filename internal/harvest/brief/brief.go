// Package brief writes the text that one role is given. It does no I/O.
package brief

import (
	_ "embed" // for the text of the brief
	"fmt"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/role"
)

// The fields are filled in by a Replacer: text/template would add a megabyte.
//
//go:embed brief.md
var form string

//go:embed minimal.md
var minimalForm string

// A Brief is what a role is told.
type Brief struct {
	Role     role.Role
	Team     role.Team
	Items    []material.Item // its share
	Minimal  bool            // nothing in the run mentions its remit
	Turns    []material.Turn
	Library  *library.Library // after SortByCloseness
	Language string           // from the settings
	Submit   string           // the command
	// Draft is the file that Submit reads, where the shell has no heredoc; else "".
	Draft string
	Nonce string // what the material can't have known
}

func (b *Brief) String() string {
	if len(b.Items) == 0 {
		return fmt.Sprintf("# Session harvest: the %s's brief\n\nNothing in this run is both new to you and in your remit. There is nothing to do.\n", b.Role.Title())
	}
	rules := "Rules for agents are the CTO's to write, on any subject."
	rule := "Not yours"
	if b.Role.Rules {
		rules = "Rules are the exception: they are yours on any subject. Where the user laid down an \"always\" or \"never\" that an agent " +
			"could break in ordinary work, write the rule, even if another role records the decision."
		rule = "What every agent must follow, as the user laid it down: one imperative bullet with its reason, and no heading. " +
			"It loads into sessions unasked, so limit it with `paths:` unless it applies to all work"
	}
	knowledge := "`" + b.Role.Dir() + "/`"
	_, logged := b.Library.Texts[b.Role.Dir()+"/"+note.IndexName]
	if logged {
		knowledge += ": an article listed below, or else `decisions.md`, which is filed by quarter and indexed for you"
	}
	text := form
	if b.Minimal {
		text = minimalForm
	}
	return strings.NewReplacer(
		"{REMIT}", b.Role.Remit,
		"{TITLE}", b.Role.Title(), "{OWNERS}", b.owners(), "{RULES}", rules,
		"{LANGUAGE}", b.language(), "{RULE}", rule, "{DOCS}", "`"+strings.Join(b.Role.Docs, "`, `")+"`", "{KNOWLEDGE}", knowledge,
		"{RECORDED}", b.recorded(), "{SUBMIT}", b.howToSubmit(),
		"{TAG}", "material-"+b.Nonce, "{MATERIAL}", b.material(),
	).Replace(text)
}

// sections lay the material out, the new before the old. An item is in the first that has it.
var sections = []struct {
	title string
	has   func(material.Item) bool
}{
	{"What the user said in several sessions, in whole or in part", func(it material.Item) bool { return it.Sessions > 1 && it.Source != material.Finding }},
	{"Commands that failed in the same way in several sessions", func(it material.Item) bool { return it.Sessions > 1 }},
	{"The conversation, in order, without tool output", func(it material.Item) bool { return it.Age == 0 && it.Kind == material.Talk && !it.Earlier }},
	{"Earlier sessions, which no harvest has read", material.Item.InItsLog},
	{"Commits and changed files, newest first", func(it material.Item) bool { return it.Age == 0 }},
	{"Old: conversation carried over from an earlier run", func(it material.Item) bool { return it.Kind == material.Talk }},
	{"Old: changes carried over from an earlier run", func(material.Item) bool { return true }},
}

func (b *Brief) material() string {
	var out strings.Builder
	rest := slices.SortedStableFunc(slices.Values(b.Items), func(x, y material.Item) int { return y.Sessions - x.Sessions })
	for _, section := range sections {
		var items []material.Item
		items, rest = material.Partition(rest, section.has)
		if len(items) > 0 {
			out.WriteString("### " + section.title + "\n\n")
		}
		var previous material.Turn
		for _, item := range items {
			at := slices.IndexFunc(b.Turns, func(t material.Turn) bool { return t.Has(item) })
			if at >= 0 && !previous.Has(item) {
				out.WriteString("-- turn " + b.Turns[at].Ref)
				if item.Session != previous.Session {
					out.WriteString(", in a session of " + item.Time.UTC().Format(time.DateOnly))
				}
				out.WriteString(" --\n")
				previous = b.Turns[at]
			}
			// A line of the text must not pass for the heading of the user's words.
			out.WriteString(item.Heading() + strings.ReplaceAll("\n"+item.Text, "\n[user", "\n\\[user") + "\n\n")
		}
	}
	return strings.TrimRight(out.String(), "\n")
}

func (b *Brief) owners() string {
	var owners []string
	for i, r := range slices.Backward(b.Team) {
		title := r.Title()
		if r.Name == b.Role.Name {
			title = "**" + title + " (you)**"
		}
		owners = append(owners, fmt.Sprintf("%d. %s: %s", len(b.Team)-i, title, r.Remit))
	}
	return strings.Join(owners, "\n")
}

func (b *Brief) howToSubmit() string {
	example := "@@ knowledge TOPIC.md\nevidence: path/from/the/root.go, turn 3\ncommands: git push\nkeywords: other words, for it\n" +
		"## The lesson, as one statement\nWhy it holds, and when it applies.\n"
	if b.Role.Rules {
		example += "@@ rule TOPIC.md\nevidence: turn 5\nkeywords: other words, for it\npaths: src/**/*.ts\n- Do this, because of that.\n"
	} else {
		example += "@@ doc " + strings.TrimPrefix(b.Role.Docs[0], "docs/") + "\nevidence: turn 5\nkeywords: other words, for it\n## The decision\nIts reason.\n"
	}
	example += "@@ none What you turned down\nWhy, in a line.\n"
	if len(b.Turns) == 0 {
		example = strings.NewReplacer(", turn 3", "", "turn 5", "path/from/the/root.go").Replace(example)
	}
	if b.Draft != "" {
		return "Once you have read the material, put your proposals in the file `" + b.Draft + "` with the Write tool, in this form:\n\n" +
			"```text\n" + example + "```\n\nThen run this command as it stands, with nothing before or after it:\n\n```powershell\n" + b.Submit + "\n```"
	}
	return "Once you have read the material, run this command as it stands, with your own proposals in place of the example, and with nothing before or after it:\n\n" +
		"```sh\n" + b.Submit + " <<'PROPOSALS'\n" + example + "PROPOSALS\n```\n\n" +
		"Keep it under 8,000 characters. Put a space between an opening brace and a quote mark, and use no full-width or no-break space. " +
		"Otherwise the user is asked for permission."
}

func (b *Brief) language() string {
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
