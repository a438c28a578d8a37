package json

import (
	"encoding/json"
	"io"
	"math"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/instructions"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report"
)

// Render writes to w the document for r, which was built from in.
func Render(w io.Writer, in *report.Input, r *report.Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document(in, r))
}

func document(in *report.Input, r *report.Report) *Document {
	days := in.Scan.Days
	a := &in.Analysis
	read := &in.Scan.Input
	doc := &Document{
		Schema:       Schema,
		Demo:         in.Demo,
		Window:       Window{From: in.From, Until: in.Until, Zone: in.Zone, ActiveDays: len(days)},
		Verdict:      a.Verdict,
		Summary:      r.VerdictLine.Text.String(),
		Split:        Split{Date: date(a.Split.Date), Rule: a.Split.Rule, End: date(a.Split.End), From: date(a.Split.From)},
		Bounds:       append([]drift.Bound{}, a.Bounds...),
		PastAlarms:   append([]drift.PastAlarm{}, a.Past...),
		Totals:       totals(days, in.Scan.Sessions),
		Cost:         Cost{USD: cost(days), UnpricedModels: list(report.UnpricedModels(days), same)},
		Spend:        report.SharedSpend(in),
		Instructions: append([]instructions.Change{}, in.Instructions...),
		Metrics: list(a.Metrics, func(m drift.MetricResult) Metric {
			unit, _ := report.Units(&m)
			return Metric{ID: m.Metric.ID, Overall: m.Overall, Before: m.Before, After: m.After, Band: m.Band, Unit: unit.String(), Model: m.Model}
		}),
		Findings: list(a.Findings, func(f drift.Finding) Finding {
			return Finding{
				Metric: f.Metric, Direction: f.Direction, Date: f.Date, Class: f.Class, End: date(f.End), ModelLeft: f.ModelLeft, Decisive: f.Decisive,
				Before: f.Before, After: f.After, Change: f.Change, P: f.P, Cause: f.Cause, Breakdown: f.Breakdown,
			}
		}),
		Incidents: list(in.Incidents, exposure),
		Timeline: list(a.Timeline, func(e drift.Event) Event {
			return Event{Date: e.Date, Kind: e.Kind, From: e.From, To: e.To, Logging: e.Logging}
		}),
		Comparisons: list(a.Comparisons, func(c drift.Comparison) Comparison {
			differences := list(c.Differences, func(d drift.Difference) Difference { return Difference{d.Metric, d.Adjusted} })
			return Comparison{Base: c.A, Model: c.B, Comparable: c.Comparable, Differences: differences}
		}),
		Days: list(days, func(d metric.Day) Day {
			return Day{Date: d.Date, Replies: d.Main[record.Replies], CostUSD: cost([]metric.Day{d})}
		}),
		Input: Input{
			Files: read.Files, DamagedLines: read.DamagedLines, OversizedLines: read.OversizedLines,
			UnreadableFiles: read.UnreadableFiles, DeletedFiles: read.DeletedFiles,
		},
		Evidence: a.Evidence,
	}
	if s := a.Sensitivity; s != nil {
		doc.P = &a.P
		doc.Sensitivity = &Sensitivity{s.Metric, s.Detectable, s.RuledOut}
	}
	return doc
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

func date(d metric.Date) *metric.Date {
	if d == 0 {
		return nil
	}
	return &d
}

// list converts each item. The result is never nil, so that none is [].
func list[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func same(s string) string { return s }
