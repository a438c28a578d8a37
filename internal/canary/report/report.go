// Package report chooses what to tell of a scan and its analysis, and in which
// order. The result is a [document.Document], which is made to be shared: nothing
// in it may name a path, project, person or session.
//
// [NewStory] ties the analysis together, with one [Measure] for each metric and one
// [Change] for each finding. [Build] hands that story to each part of the report in
// turn, so no two parts can disagree. Every test and threshold of evidence is drift's.
// This package does no I/O.
package report

import (
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/document"
)

// Build returns the report that tells a story.
func Build(s *Story) *document.Document {
	in := s.Input
	dates := document.Dates(in.From, in.Until, document.NumericDate)
	d := &document.Document{
		Title:    catalog.New("report.title"),
		Subtitle: catalog.New("report.subtitle_empty", "window", dates, "zone", in.Zone),
		Notices:  notices(s),
		Verdict:  NewVerdict(s.Verdict),
		Line:     document.Slot{Name: narrative.VerdictLine, Text: s.Line},
		Answers:  answers(s),
		Summary:  document.Slot{Name: "summary", Text: summary(s)},
		Footer:   catalog.New("report.footer", "version", in.Version),
	}
	if in.Demo {
		d.Title = catalog.New("report.title_demo")
	}
	if len(s.Days) == 0 {
		d.Sections = []document.Section{helpSection(s)}
		// The remarks may say why nothing could be read.
		d.Appendices = filter([]document.Section{remarksSection(s)}, func(a document.Section) bool { return len(a.Tables) > 0 })
		return d
	}

	d.Subtitle = catalog.New("report.subtitle", "window", dates, "zone", in.Zone,
		"days", len(s.Days), "sessions", in.Scan.Sessions, "projects", len(s.Projects), "replies", metric.Total(s.Days)[record.Replies])
	d.Charts = firstCharts(s)
	d.Actions = s.Spending.Actions()
	d.Sections = slices.DeleteFunc([]document.Section{
		headlineSection(s), findingsSection(s), causeSection(s), helpSection(s),
		quotaSection(s), s.Spending.Section(),
		weeksSection(s), versionsSection(s), timelineSection(s),
	}, document.Section.IsZero)
	d.Appendices = slices.DeleteFunc([]document.Section{
		hoursSection(s), wordsSection(s), visibilitySection(s), turnsSection(s),
		remarksSection(s), draftSection(s),
	}, document.Section.IsZero)
	return d
}

// notices returns what to know before trusting the rest.
func notices(s *Story) []catalog.Message {
	// So few idle days at the start of a window are no sign of lost logs.
	const lateStart = 3
	in := s.Input
	var scope catalog.Message
	switch {
	case in.Demo:
		scope = catalog.New("notice.demo")
	case len(s.Days) == 0: // the verdict's sentence says why
	case in.Filtered:
		scope = catalog.New("notice.filtered")
	case in.Scan.Oldest-in.From > lateStart:
		scope = catalog.New("notice.late", "date", s.window.Date(in.Scan.Oldest))
	}
	unreadable := catalog.New("notice.unreadable", "n", catalog.Some(in.Scan.Input.UnreadableFiles))
	return slices.DeleteFunc([]catalog.Message{scope, unreadable}, catalog.Message.IsZero)
}

// NewVerdict returns a verdict with its label and colour.
func NewVerdict(v drift.Verdict) document.Verdict {
	bands := map[drift.Verdict]document.Band{drift.Holding: document.Green, drift.Suspected: document.Yellow, drift.Confirmed: document.Red}
	return document.Verdict{Name: string(v), Label: catalog.New("verdict." + catalog.Slug(v) + ".label"), Band: bands[v]}
}

// filter returns the items that match, in a new slice.
func filter[T any](items []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !match(item) })
}

// first returns the first n of some items, or all if they are fewer.
func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }
