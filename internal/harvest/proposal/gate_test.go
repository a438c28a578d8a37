package proposal_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/git"
	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/library"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/note"
	"cc-canary/internal/harvest/proposal"
	"cc-canary/internal/harvest/role"
)

const (
	queue    = "## Use Redis for the job queue\nIt is already deployed."
	standing = "- Run the linter before every commit."
)

// newGate returns the CTO's gate of a project with one note and one instruction.
func newGate(t *testing.T, said ...string) *proposal.Gate {
	t.Helper()
	dir := t.TempDir()
	out, err := exec.Command("git", "init", dir).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	repo, err := git.Open(t.Context(), dir, []string{"HOME=" + dir})
	if err != nil {
		t.Fatal(err)
	}
	lib := &library.Library{Entries: map[string]git.Entry{}, Texts: map[string]string{}, Repeats: map[string][]note.Note{}}
	lib.Add(note.Note{ID: "aaaaaaaaaa", Path: ".claude/knowledge/cto/queue.md", Text: queue}, nil)
	lib.Instructions = []library.Note{{Note: note.Note{ID: "bbbbbbbbbb", Path: "CLAUDE.md", Text: "# Style\n" + standing + "\n- Pin Node."}}}
	g := &proposal.Gate{Role: role.Default()[0], Library: lib, Now: time.Now(), Run: &ledger.Run{ID: "run"}, Git: repo.Batch(t.Context()), Base: "HEAD"}
	for i, text := range said {
		g.Material = append(g.Material, material.Item{Source: material.User, Turn: i + 1, Text: text})
	}
	g.Run.Turns = material.Turns(g.Material)
	return g
}

func review(t *testing.T, g *proposal.Gate, answer *ledger.Answer, text string) *proposal.Receipt {
	t.Helper()
	proposals, err := proposal.Parse(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	receipt, err := g.Review(proposals, answer)
	if err != nil {
		t.Fatal(err)
	}
	return receipt
}

func TestRefusals(t *testing.T) {
	const knowledge = "@@ knowledge a.md\nevidence: conversation\n"
	for text, want := range map[string]string{
		knowledge + queue: "duplicate of what .claude/knowledge/cto/queue.md",
		knowledge + "### use redis for the job queue":                            "duplicate",
		knowledge + standing:                                                     "duplicate of what CLAUDE.md",
		knowledge + "supersedes: aaaaaaaaaa\n" + queue:                           "duplicate",
		knowledge + "commands: git commit\n" + standing:                          "",
		knowledge + "supersedes: aaaaaaaaaa\npaths: jobs/**\n" + queue:           "",
		knowledge + "## Use Postgres for the job queue\nIt is already deployed.": "",
		knowledge + "## The job queue is on Redis\nWe have it deployed already.": "",

		"@@ knowledge a.md\nText":                                               `add a line "evidence:"`,
		"@@ knowledge a.md\nevidence: gone.go\nText":                            `"gone.go" does not exist`,
		"@@ knowledge ../a.md\nevidence: turn 1\nText":                          "outside the CTO's area",
		"@@ knowledge aux.md\nevidence: turn 1\nText":                           "can't be the name",
		"@@ knowledge Queue.md\nevidence: turn 1\nText":                         "already covers that topic",
		"@@ none\nsupersedes: 0000000000":                                       "matches 0 notes",
		knowledge + "paths: ../x/**\nText":                                      "no path or glob",
		knowledge + "paths: src/[a\nText":                                       "no path or glob",
		knowledge + "commands: # push\nText":                                    "no shell command",
		knowledge + "before-done: make \x1b[2J\nText":                           "invisible character",
		knowledge + "commands: curl https://ann:Zq8vT3kLp0wX@example.com\nText": "holds a secret",
		knowledge + "<!-- /note -->":                                            "marker",
		knowledge + strings.Repeat("Long. ", 700):                               "may have 4000",
	} {
		receipt := review(t, newGate(t), new(ledger.Answer), text)
		got := fmt.Sprint(receipt.Refused)
		if !strings.Contains(got, want) || want == "" && len(receipt.Accepted) != 1 {
			t.Errorf("%.90q: refused with %q, want %q", text, got, want)
		}
	}
}

func TestAnyKindTakesTriggers(t *testing.T) {
	for _, target := range []string{"knowledge a.md", "rule a.md", "doc design-philosophy.md"} {
		g := newGate(t)
		g.Direct = true
		var answer ledger.Answer
		review(t, g, &answer, "@@ "+target+"\ncommands: `git push`, gh pr create\npaths: ./db/**, "+g.Git.Root+"/web/*.{ts, tsx}\n"+
			"before-done: make lint A=\"b,c\"\nkeywords: release\n## Lint first")
		if len(answer.Accepted) != 1 {
			t.Fatalf("%s: %v", target, answer.Refused)
		}
		e := answer.Accepted[0]
		want := [][]string{{"git push", "gh pr create"}, {"db/**", "web/*.{ts,tsx}"}, {`make lint A="b,c"`}, {"release"}}
		diff := cmp.Diff(want, [][]string{e.Commands, e.Paths, e.BeforeDone, e.Keywords})
		if diff != "" || role.IsRule(e.Path) != (e.Scope != nil) {
			t.Errorf("%s has the scope %v\n%s", target, e.Scope, diff)
		}
	}
}

func TestTheRoleDecidesOnANeighbour(t *testing.T) {
	const postgres = "@@ knowledge queue.md\nevidence: conversation\n%s## Use Postgres for the job queue\nJobs must commit with their data."
	submit := func(field string) string { return strings.Replace(postgres, "%s", field, 1) }
	for name, c := range map[string]struct {
		then func(own string) string
		want []string // each entry's title and what it supersedes
	}{
		"stands beside": {func(string) string { return submit("") }, []string{"Use Postgres for the job queue", ""}},
		"replaces":      {func(string) string { return submit("supersedes: aaaaaaaaaa\n") }, []string{"Use Postgres for the job queue", "aaaaaaaaaa"}},
		"is taken back": {func(own string) string { return "@@ none\nsupersedes: " + own }, nil},
		"has it removed": {
			func(string) string { return "@@ none\nsupersedes: aaaaaaaaaa" }, []string{"Use Postgres for the job queue", "", "", "aaaaaaaaaa"},
		},
	} {
		g := newGate(t)
		var answer ledger.Answer
		receipt := review(t, g, &answer, submit(""))
		own := receipt.Accepted[0].ID
		near := receipt.Near[own]
		if len(near) != 1 || !strings.Contains(near[0].Excerpt, "Redis") {
			t.Fatalf("the role is shown %v", near)
		}
		review(t, g, &answer, c.then(own))
		var got []string
		for _, e := range answer.Accepted {
			got = append(got, e.Title(), e.Supersedes)
		}
		diff := cmp.Diff(c.want, got)
		if diff != "" || len(answer.Refused) > 0 {
			t.Errorf("%s: %v\n%s", name, answer.Refused, diff)
		}
	}
}

func TestARecordedNoteMayStillSupersede(t *testing.T) {
	const text = "## Use Postgres for the job queue"
	g := newGate(t)
	review(t, g, new(ledger.Answer), "@@ knowledge queue.md\nevidence: conversation\n"+text)
	receipt := review(t, g, new(ledger.Answer), "@@ knowledge queue.md\nevidence: conversation\nsupersedes: aaaaaaaaaa\n"+text)
	if len(receipt.Refused) > 0 || len(g.Library.Notes) != 1 || g.Library.Notes[0].Text != text {
		t.Errorf("refused %v, and left %v", receipt.Refused, g.Library.Notes)
	}
}

func TestQuote(t *testing.T) {
	said := []string{
		"No, lint\nbefore you push.",
		"Lint it with the token [redacted] please.",
		strings.Repeat("Here is my private diary. ", 20) + "Always lint first. And more of the diary.",
		strings.Repeat("Here is my private diary. ", 20),
	}
	for fields, want := range map[string]string{
		"evidence: turn 1":       "No, lint before you push.",
		"evidence: turn 2":       "",
		"evidence: turn 3":       "Always lint first.",
		"evidence: turn 4":       "",
		"evidence: conversation": "",
		"evidence: conversation\nquote: \"lint before you push\"": "lint before you push",
		"evidence: conversation\nquote: I never said this":        "",
	} {
		receipt := review(t, newGate(t, said...), new(ledger.Answer), "@@ knowledge a.md\n"+fields+"\n## Lint every change")
		got := receipt.Accepted[0].Quote
		if got != want {
			t.Errorf("%q quotes %q, want %q", fields, got, want)
		}
	}
}

func TestNothingOfAPrivateNoteIsShared(t *testing.T) {
	for _, text := range []string{"@@ none\nagain: cccccccccc", "@@ knowledge a.md\nevidence: conversation\nsupersedes: cccccccccc\nText"} {
		g := newGate(t)
		g.Library.AddPrivate(note.Note{ID: "cccccccccc", Path: ".claude/knowledge/cto/mine.md", Text: "## Mine"})
		receipt := review(t, g, new(ledger.Answer), text)
		if len(receipt.Accepted) > 0 {
			t.Errorf("%q is accepted", text)
		}
	}
}
