package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/plaintext"
)

// Input is what a report is made from.
type Input struct {
	Scan     scan.Result
	Analysis drift.Result

	From, Until metric.Date // the window, both days included
	Zone        string      // the name of the zone that days are counted in

	Demo          bool // the logs were generated
	Filtered      bool // only some projects were asked for
	IncludeAgents bool
	Version       string // the helper's
}

// Build returns the report on a scan and its analysis.
func Build(in Input) *Report {
	b := newBuilder(in)
	r := &Report{
		Title:       "Claude Code drift report",
		Subtitle:    b.subtitle(),
		Demo:        in.Demo,
		Notices:     b.notices(),
		Verdict:     Verdict{Label: string(b.Verdict), Band: VerdictBand(b.Verdict)},
		VerdictLine: narrative.Slot{Name: narrative.VerdictLine, Text: b.verdictLine()},
		Answers:     b.answers(),
		Summary:     narrative.Slot{Name: "summary", Text: b.summary()},
		Draft:       b.draft(),
		WiderWindow: b.widerWindow(),
		Footer:      "Made by cc-canary " + in.Version + " from local logs. It holds no prompt text, paths, names or session ids.",
	}
	if in.Demo {
		r.Title += " (demo, on generated logs)"
	}
	if len(b.days) == 0 {
		r.Sections = []Section{b.help()}
		r.Appendices = []Section{b.sources()}
		return r
	}
	r.Sections = []Section{
		b.headline(), b.findings(), b.rootCause(), b.help(), b.weeks(), b.timeline(), b.versions(), b.limits(),
	}
	r.Appendices = []Section{
		b.allMetrics(), b.hours(), b.words(), b.visibility(), b.rates(), b.phrases(), b.tools(), b.sources(), b.method(),
	}
	r.Charts = b.charts
	return r
}

// A builder has a method for each part of a report. Those that have something
// to draw add it to charts, so Build takes charts last. No part reads what
// another has added there.
type builder struct {
	drift.Result
	in Input

	days          []metric.Day
	before, after []metric.Day // both empty unless each side has a day
	total         metric.Counts
	projects      []Project
	charts        Charts
}

func newBuilder(in Input) *builder {
	b := &builder{Result: in.Analysis, in: in, days: in.Scan.Days, projects: Projects(in.Scan.Days)}
	b.total = metric.Total(b.days)
	b.Advice = slices.DeleteFunc(slices.Clone(b.Advice), b.futile)
	if len(b.days) == 0 {
		return b
	}
	b.charts.From, b.charts.Until = b.days[0].Date, b.days[len(b.days)-1].Date
	split, end := b.dayIndex(b.Split.Date), len(b.days)
	if b.Split.End != 0 {
		end = b.dayIndex(b.Split.End)
	}
	if 0 < split && split < end {
		b.before, b.after = b.days[:split], b.days[split:end]
		b.charts.Split, b.charts.SplitLabel = b.Split.Date, b.splitLabel()
		b.charts.SplitEnd, b.charts.SplitTested = b.Split.End, b.Split.Tested
	}
	for i := range b.Metrics {
		b.charts.Metrics = append(b.charts.Metrics, b.metric(&b.Metrics[i]))
	}
	return b
}

// dayIndex returns how many active days come before date.
func (b *builder) dayIndex(date metric.Date) int {
	i, _ := slices.BinarySearchFunc(b.days, date, func(d metric.Day, date metric.Date) int { return cmp.Compare(d.Date, date) })
	return i
}

func (b *builder) hasSides() bool { return len(b.before) > 0 }

// sides returns the days of each column that [builder.sideColumns] heads.
func (b *builder) sides() [][]metric.Day {
	if b.hasSides() {
		return [][]metric.Day{b.before, b.after}
	}
	return [][]metric.Day{b.days}
}

func (b *builder) sideColumns(first string) []Column {
	if b.hasSides() {
		return append([]Column{{Name: first}}, numeric("Before", "After")...)
	}
	return append([]Column{{Name: first}}, numeric("Overall")...)
}

// date writes a date in prose, with its year wherever that isn't plain.
func (b *builder) date(d metric.Date) string {
	if year := d.Time().Year(); year == b.in.From.Time().Year() && year == b.in.Until.Time().Year() {
		return d.Time().Format("2 January")
	}
	return d.Time().Format("2 January 2006")
}

func (b *builder) subtitle() string {
	text := fmt.Sprintf("%s to %s (%s)", b.in.From, b.in.Until, b.in.Zone)
	if b.in.From == b.in.Until {
		text = fmt.Sprintf("%s (%s)", b.in.From, b.in.Zone)
	}
	if len(b.days) == 0 {
		return text + ": no activity"
	}
	parts := []string{
		Counted(len(b.days), "active day"), Counted(b.in.Scan.Sessions, "session"),
		Counted(len(b.projects), "project"), Counted(b.total[record.Replies], "reply"),
	}
	return text + ": " + strings.Join(parts, ", ")
}

// section starts a section whose slot bears its id.
func section(id SectionID, title, text string) Section {
	return Section{ID: id, Title: title, Slot: narrative.Slot{Name: string(id), Text: text}}
}

func numeric(names ...string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{Name: name, Numeric: true}
	}
	return columns
}

func cells(texts ...string) []Cell {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i].Text = text
	}
	return row
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}

// Logged returns a name that came from the logs, cut to a length that a table
// can hold.
func Logged(name string) string {
	if name = narrative.OneLine(name); name == "" {
		return "unknown"
	}
	return plaintext.Clip(name, 64)
}
