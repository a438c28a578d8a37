package main

import (
	"cmp"
	"encoding/json"
	"io"

	"cc-canary/internal/canary/explain"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/brief"
	"cc-canary/internal/canary/report/markdown"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/canary/spend"
)

// sessionFlags are those of the commands that work on one session as well as on some days.
type sessionFlags struct {
	Window  *window `arg:"" optional:"" help:"Whole days, ending today: 1d, 7d, any other number, or all. Default: 60d, or all of a --session."`
	Session string  `placeholder:"ID" help:"Only this session and its subagents. The start of its id is enough."`
	JSON    bool    `help:"Print JSON."`

	scopeFlags `embed:""`
}

func (f *sessionFlags) window() window {
	switch {
	case f.Window != nil:
		return *f.Window
	case f.Session != "":
		return 0
	default:
		return 60
	}
}

// session returns the hash of the session that was asked for, or 0.
func (f *sessionFlags) session(index *explain.Index) (uint64, error) {
	if f.Session == "" {
		return 0, nil
	}
	return index.FindSession(f.Session)
}

// scanAndWarn scans, and says on stderr what could not be read.
func (f *sessionFlags) scanAndWarn(e *env, opts scan.Options) (scan.Result, error) {
	scanned, err := f.Sources.runScan(e, opts)
	if err != nil {
		return scanned, err
	}
	for _, problem := range brief.Problems(&report.Input{Scan: scanned}, f.Lang.resolve(e)) {
		e.warn("%s", problem)
	}
	return scanned, nil
}

type spendCmd struct {
	sessionFlags `embed:""`
}

// Help returns the long help.
func (*spendCmd) Help() string {
	return `Costs are at API prices. The output names projects, skills and sessions; for figures to share, use report.

Examples:

    canary spend 7d                   this week, and why it differs from the last
    canary spend 1d                   today
    canary spend --session 3f2b8c1e   one session
    canary spend 30d --json | jq .by_model`
}

// Run prints where the tokens and dollars went.
func (c *spendCmd) Run(e *env) error {
	s, err := c.resolve(e, c.window())
	if err != nil {
		return err
	}
	var ledger spend.Ledger
	var index explain.Index
	s.scan.Visit = func(path string, r *record.Record) {
		ledger.Add(r)
		index.Add(path, r)
	}
	scanned, err := c.scanAndWarn(e, s.scan)
	if err != nil {
		return err
	}
	opts := spendOptions(&s.scan)
	opts.Session, err = c.session(&index)
	if err != nil {
		return err
	}
	summary := ledger.Summarize(opts)
	nameSpending(summary, &index)
	if c.JSON {
		return writeJSON(e.stdout, summary)
	}

	sections := report.Spending(summary)
	head := &sections[0]
	if c.Session != "" {
		id := cmp.Or(index.SessionID(opts.Session, scan.ReadLog), explain.Safe(c.Session))
		head.Title = text.New("spend.title.session", "session", id, "window", report.Span(summary.From, summary.Until))
	}
	if summary.Replies == 0 {
		head.Slot.Text = text.Sentences(text.New("spend.nothing"), c.hint(&scanned, &s))
	}
	return markdown.RenderForTerminal(e.stdout, sections, c.Lang.resolve(e))
}

// hint says how to get from an empty window to one with logs in it.
func (f *sessionFlags) hint(scanned *scan.Result, s *scope) text.Message {
	switch newest := scanned.Newest; {
	case newest == 0 && s.filtered:
		return text.New("empty.filtered")
	case newest == 0:
		return text.New("empty.logs")
	case len(scanned.Days) > 0:
		return text.Message{}
	default:
		return text.New("empty.window", "date", text.FullDate(newest.Time()), "until", newest.String())
	}
}

func spendOptions(o *scan.Options) spend.Options {
	return spend.Options{From: o.From, Until: o.Until, Zone: o.Zone, Prices: o.Prices}
}

// nameSpending gives projects, skills and sessions their real names.
func nameSpending(s *spend.Summary, index *explain.Index) {
	// A folder's last part is enough, unless another folder has the same.
	sharing := map[string]int{}
	for _, p := range s.ByProject {
		sharing[lastPart(p.Folder)]++
	}
	name := func(folder string) string {
		if short := lastPart(folder); sharing[short] == 1 {
			return explain.Safe(short)
		}
		return explain.Safe(folder)
	}
	for i := range s.ByProject {
		s.ByProject[i].Name = name(s.ByProject[i].Folder)
	}
	for i := range s.BySkill {
		s.BySkill[i].Name = index.SkillName(s.BySkill[i].Hash, scan.ReadLog)
	}
	for i := range s.Dearest {
		session := &s.Dearest[i]
		session.ID = index.SessionID(session.Hash, scan.ReadLog)
		session.Project = name(session.Folder)
	}
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // A command is to be read, && and all.
	return encoder.Encode(value)
}
