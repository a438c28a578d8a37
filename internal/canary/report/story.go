package report

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/instructions"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/quota"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/report/spending"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/canary/timeline"
	"cc-canary/internal/plaintext"
)

// Input is what a report is made from.
type Input struct {
	Scan         scan.Result
	Analysis     drift.Result
	Spend        *spend.Summary        // nil if nothing was spent
	Quota        *quota.Summary        // nil if it was not looked at
	Instructions []instructions.Change // of CLAUDE.md, those before the window too: a finding can be dated there

	From, Until metric.Date // the window, both days included
	Zone        string      // the name of the zone that days are counted in

	Demo          bool // the logs were generated
	Filtered      bool // only some projects were asked for
	IncludeAgents bool
	Version       string // the helper's
}

// A Story is the one value that every sentence, card and chart is drawn from:
// drift's result, with each thing in it tied to the others.
type Story struct {
	*drift.Result
	Input *Input

	Days     []metric.Day          // the window's active ones
	Edits    []instructions.Change // of CLAUDE.md, in the window
	Seen     []incident.Exposure   // the harmful incidents that the logs show in the window
	Projects ProjectList
	Spending spending.View // under the same aliases
	Rates    []Rate

	Judged   bool       // there were days enough for any metric to be judged
	Measures []*Measure // one for each of Metrics
	Changes  []*Change  // one for each of Findings

	// Lead is the regression that the verdict is about, in one kind of signal
	// or two. It is empty without an alarm.
	Lead []*Change

	Line  catalog.Message // what the verdict means, to one who has seen no table yet
	Steps []document.Fact // what to do about it, the most pressing first

	window  document.Window
	known   []metric.Day // those before the window too, as "before" can start there
	sided   bool         // the split has days on both sides
	bounded []*Measure   // the core metrics without an alarm
}

// NewStory returns the story of an analysis.
func NewStory(in *Input) *Story {
	s := &Story{Result: &in.Analysis, Input: in, Days: in.Scan.Days, window: document.Window{From: in.From, Until: in.Until}}
	s.known = slices.Concat(in.Scan.Earlier, s.Days)
	s.sided = s.Split.DaysBefore > 0 && s.Split.DaysAfter > 0
	s.Judged = !slices.Contains([]drift.Reason{drift.NoDays, drift.TooFewDays, drift.ShortWindow, drift.SplitAtEdge, drift.TooLittle}, s.Reason)
	s.Edits = filter(in.Instructions, func(edit instructions.Change) bool { return edit.Date >= in.From })
	s.Seen = filter(s.Incidents, func(e incident.Exposure) bool {
		return e.Outcome == incident.Seen && !e.Harmless && (e.End == 0 || e.End > in.From)
	})

	spent := cmp.Or(in.Spend, &spend.Summary{})
	s.Projects = timeline.Replies(s.Days, timeline.ProjectOf).Ranked()
	for _, p := range spent.ByProject {
		if !slices.Contains(s.Projects, p.Folder) {
			s.Projects = append(s.Projects, p.Folder)
		}
	}
	s.Spending = spending.View{Summary: spent, Alias: s.Projects.Alias}
	s.Rates = rates(s)

	for _, row := range s.Metrics {
		s.Measures = append(s.Measures, newMeasure(row, s))
	}
	s.bounded = filter(s.Measures, func(m *Measure) bool { return m.Bound.Outcome != "" })
	for _, f := range s.Findings {
		c := newChange(f, s)
		s.Changes = append(s.Changes, c)
		second := len(s.Lead) == 1 && f.Date == s.Lead[0].Date && f.Signal != s.Lead[0].Signal
		if f.Decisive && (len(s.Lead) == 0 || second) {
			s.Lead = append(s.Lead, c)
		}
	}
	s.Line, s.Steps = conclude(s)
	return s
}

// Measure returns a metric's figures. An analysis has those of every metric.
func (s *Story) Measure(id metric.ID) *Measure {
	return s.Measures[slices.IndexFunc(s.Measures, func(m *Measure) bool { return m.Metric.ID == id })]
}

// A ProjectList is the private folders of a window's projects, the one with most
// replies first. Those in which only subagents or scripts worked come last.
type ProjectList []string

// Alias returns the shareable name of the project in folder, such as "project A".
func (l ProjectList) Alias(folder string) catalog.Message {
	i := slices.Index(l, folder)
	if i >= 0 {
		return catalog.New("project.alias", "letter", plaintext.Letters(i))
	}
	return catalog.New("project.unnamed")
}

// lacksEffort reports whether most replies of some days were logged without the effort.
func lacksEffort(days []metric.Day) bool {
	return 2*timeline.Replies(days, timeline.EffortOf).Total() < timeline.Count(days, record.Replies)
}

// daysBetween returns those of some days that lie between two dates, both included.
func daysBetween(days []metric.Day, from, until metric.Date) []metric.Day {
	return days[metric.IndexFrom(days, from):metric.IndexFrom(days, max(from, until+1))]
}
