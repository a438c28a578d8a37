package json

import (
	"io"
	"maps"
	"math"
	"slices"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/instructions"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/canary/timeline"
)

// Render writes to w the document that holds a story, and the figures behind it.
func Render(w io.Writer, s *report.Story) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document(s))
}

func document(s *report.Story) *Document {
	in := s.Input
	days := in.Scan.Days
	read := &in.Scan.Input
	doc := &Document{
		Schema:       Schema,
		Demo:         in.Demo,
		Window:       Window{From: in.From, Until: in.Until, Zone: in.Zone, ActiveDays: len(days)},
		Verdict:      s.Verdict,
		Reason:       s.Reason,
		Summary:      s.Line.String(),
		Sensitivity:  sensitivity(s),
		Bounds:       []drift.Bound{},
		PastAlarms:   append([]drift.PastAlarm{}, s.Past...),
		Split:        s.Split,
		Totals:       totals(days, in.Scan.Sessions),
		Cost:         Cost{USD: cost(days), UnpricedModels: append([]string{}, slices.Sorted(maps.Keys(metric.Unpriced(days)))...)},
		Actions:      append([]spend.Saving{}, s.Spending.Savings...),
		Quota:        in.Quota,
		Instructions: append([]instructions.Change{}, s.Edits...),
		Metrics:      list(s.Measures, measure),
		Findings:     append([]drift.Finding{}, s.Findings...),
		Incidents:    list(s.Incidents, exposure),
		Timeline:     append([]timeline.Event{}, s.Timeline...),
		Comparisons: list(s.Comparisons, func(c drift.Comparison) drift.Comparison {
			c.Differences = append([]drift.Difference{}, c.Differences...)
			return c
		}),
		Models:     append([]timeline.ModelUse{}, s.Models...),
		Hours:      s.Hours(),
		Visibility: append([]timeline.Period{}, s.Visibility...),
		Rates: list(s.Rates, func(r report.Rate) Rate {
			return Rate{r.Group, r.Name.String(), r.Overall.Num, quotient(r.Overall), quotient(r.Before), quotient(r.After)}
		}),
		Days: list(days, func(d metric.Day) Day {
			return Day{Date: d.Date, Replies: d.Main[record.Replies], CostUSD: cost([]metric.Day{d})}
		}),
		Input: Input{
			Files: read.Files, DamagedLines: read.Damaged, OversizedLines: read.Oversized,
			UnreadableFiles: read.UnreadableFiles, DeletedFiles: read.DeletedFiles,
		},
		Evidence: s.Evidence,
	}
	if in.Quota != nil {
		in.Quota.NameProjects(func(folder string) string { return s.Projects.Alias(folder).String() })
	}
	if in.Spend != nil {
		doc.Spend = s.Spending.Shared()
	}
	// With too few days nothing holds, whatever a single metric's test gives.
	if s.Judged || s.Reason == drift.TooLittle {
		doc.Bounds = append(doc.Bounds, s.Bounds...)
	}
	if doc.Sensitivity != nil || s.Verdict.Alarm() {
		doc.P = &s.P
	}
	return doc
}

// sensitivity returns that of the core metric that would show the smallest change, or nil.
func sensitivity(s *report.Story) *Sensitivity {
	var best *Sensitivity
	consider := func(c Sensitivity) {
		if c.Detectable > 0 && c.Detectable < 1 && (best == nil || c.Detectable > best.Detectable) {
			best = &c
		}
	}
	for _, b := range s.Bounds {
		if s.Judged && b.Outcome != drift.OtherModels {
			consider(Sensitivity{b.Metric, b.Detectable, b.RuledOut})
		}
	}
	for _, c := range s.Lead {
		consider(Sensitivity{c.Metric, s.Measure(c.Metric).Detectable, c.Change.Low})
	}
	return best
}

func measure(m *report.Measure) Metric {
	return Metric{
		ID: m.Metric.ID, Overall: m.Overall, Before: m.Before, After: m.After, Band: m.Row.Band,
		Unit: m.Unit.String(), Model: m.Model, Status: m.Status, Detectable: m.Detectable,
	}
}

func exposure(e incident.Exposure) Incident {
	shown := Incident{ID: e.ID, ExposedDays: e.Days, Outcome: e.Outcome, PossibleDays: e.PossibleDays, Certainty: e.Certainty, Sources: e.Sources}
	if e.Outcome == incident.Seen || e.Outcome == incident.Absent {
		shown.Seen = new(e.Outcome == incident.Seen)
	}
	return shown
}

func totals(days []metric.Day, sessions int) Totals {
	var c metric.Counts
	tools := map[string]int64{"Read": 0, "Edit": 0, "Write": 0, "Bash": 0}
	for d := range days {
		c.Add(&days[d].Main)
		for tool, calls := range days[d].MainTools {
			if calls > 0 {
				tools[record.Tool(tool).String()] += calls
			}
		}
	}
	return Totals{
		Sessions: sessions, Replies: c[record.Replies], ToolCalls: c[record.ToolCalls], Tools: tools,
		Reads: c[record.Reads], Edits: c[record.Edits], Writes: c[record.Writes],
		TypedPrompts: c[record.TypedPrompts], Interrupts: c[record.Interrupts],
		ThinkingBlocks: c[record.ThinkingBlocks], ThinkingHidden: c[record.HiddenBlocks],
		Tokens: Tokens{
			Input: c[record.InputTokens], Output: c[record.OutputTokens], CacheRead: c[record.CacheReadTokens],
			CacheWrite: c.Sum(record.CacheWrite5mTokens, record.CacheWrite1hTokens),
		},
	}
}

// cost returns nil where only models without a price replied.
func cost(days []metric.Day) *float64 {
	usd, unpriced := metric.Cost(days)
	if unpriced && usd == 0 {
		return nil
	}
	// No price has more decimals, so the rest is the noise of summing floats.
	usd = math.Round(usd*1e9) / 1e9
	return &usd
}

// list converts each item. The result is never nil, so that none is [].
func list[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func quotient(r metric.Ratio) *float64 {
	if r.Den == 0 {
		return nil
	}
	return new(float64(r.Num) / float64(r.Den))
}
