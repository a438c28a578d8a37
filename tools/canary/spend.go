package main

import (
	"cmp"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/explain"
	"cc-canary/internal/canary/instructions"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/markdown"
	"cc-canary/internal/canary/report/spending"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/shell"
)

type spendCmd struct {
	Split splitDay `placeholder:"DAY" help:"Compare the cost of like work before this day and from it on: YYYY-MM-DD, yesterday, or claude-md for the last change of CLAUDE.md."`

	sessionFlags `embed:""`
}

// Help returns the long help.
func (*spendCmd) Help() string {
	return `Costs are at API prices. The output names projects, skills and sessions; for figures to share, use report.

Examples:

    canary spend 7d                   this week, and why it differs from the last
    canary spend 5h                   the last five hours
    canary spend --split 2026-03-10   did a change on that day help?
    canary spend --session 3f2b8c1e   one session
    canary spend 30d --json | jq .by_model`
}

// Run prints where the tokens and dollars went.
func (c *spendCmd) Run(e *env) error {
	var r sessionScan
	var loaded instructions.Log
	err := c.read(e, &r, func(_ string, rec *record.Record) { loaded.Add(rec) })
	if err != nil {
		return err
	}
	r.options.Split, err = c.Split.resolve(&r.scope, &loaded)
	if err != nil {
		return err
	}
	summary := r.timeline.Summarize(r.options)
	nameSpending(summary, r.index)
	if c.JSON {
		return writeJSON(e.stdout, summary)
	}

	window := spending.Window(summary.From, summary.Until, summary.Since)
	title := catalog.New("spend.title", "window", window)
	view := spending.View{Summary: summary, Selection: c.selection()}
	if c.Session != "" {
		view.Selection += " --session=" + shell.Quote(c.Session)
		id := cmp.Or(r.index.Name(r.options.Session), explain.Safe(c.Session))
		title = catalog.New("spend.title.session", "session", id, "window", window)
	}
	sections := view.Terminal(title)
	if summary.Replies == 0 && summary.Total == 0 {
		sections[0].Slot.Text = catalog.Sentences(catalog.New("spend.nothing"), r.hint(&r.scanned))
	}
	return markdown.Terminal(e.stdout, sections, c.Lang.resolve(e))
}

// nameSpending gives projects, skills, MCP servers and sessions their real names.
func nameSpending(s *spend.Summary, index *explain.Index) {
	// A folder's last part is enough, unless another folder has the same.
	sharing := map[string]int{}
	for _, p := range s.ByProject {
		sharing[lastPart(p.Folder)]++
	}
	name := func(folder string) string {
		short := lastPart(folder)
		if sharing[short] == 1 {
			return explain.Safe(short)
		}
		return explain.Safe(folder)
	}
	s.NameProjects(name)
	for i := range s.BySkill {
		s.BySkill[i].Name = index.Name(s.BySkill[i].Hash)
	}
	for i, tool := range s.ByTool {
		if tool.Server != 0 {
			s.ByTool[i].Name = index.Name(tool.Server)
		}
	}
	for i := range s.Dearest {
		session := &s.Dearest[i]
		session.ID = index.Name(session.Hash)
		session.Project = name(session.Folder)
	}
}
