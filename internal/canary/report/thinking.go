package report

import (
	"fmt"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

// fewThoughts is the least number of replies that think in an hour worth naming.
const fewThoughts = 20

func (b *builder) hours() Section {
	s := section(HoursSection, "Thinking by hour of day", "The logs hold no thinking whose length can be told.")
	hours := b.depthByHour()
	t := Table{Columns: []Column{{Name: "Hour"}, {Name: "Depth", Numeric: true, Bars: true}, {Name: "Replies that think", Numeric: true}}}
	peak := 0.0
	solid := make([]Figure, len(hours))
	for i, h := range hours {
		peak = max(peak, h.Depth.Value)
		if h.N >= fewThoughts {
			solid[i] = h.Depth
		}
	}
	if peak == 0 {
		return s
	}
	for _, h := range hours {
		if h.Depth.Known {
			t.Rows = append(t.Rows, []Cell{{Text: clock(h.Hour)}, {Text: h.Depth.Text, Bar: h.Depth.Value / peak}, {Text: Count(h.N)}})
		}
	}
	b.charts.Hours, b.charts.HourUnit = hours, "length of thinking, against the same model's mean"
	s.Slot.Text = fmt.Sprintf("There is too little thinking to compare hours: that takes two with %d or more replies that think.", fewThoughts)
	if low, high := extremes(solid); low != high {
		s.Slot.Text = fmt.Sprintf("Among busy hours, thinking was shortest at %s (%s of the model's mean) and longest at %s (%s).",
			clock(low), solid[low].Text, clock(high), solid[high].Text)
	}
	s.Tables = []Table{t}
	s.Notes = []string{fmt.Sprintf("Depth is the length of thinking, where 100%% is the same model's mean. A busy hour has %d or more replies that think. "+
		"Hours are in %s. They are not tested: what you work on also varies through the day.", fewThoughts, b.in.Zone)}
	return s
}

func clock(hour int) string { return fmt.Sprintf("%02d:00", hour) }

// depthByHour sets each hour's thinking against what its models think on
// average, as lengths can't be compared between models.
func (b *builder) depthByHour() []Hour {
	basis := metric.BySignature
	if t := b.result(metric.ThinkingLength).Thinking; t != nil {
		basis = t.Basis
	}
	means := map[string]metric.Ratio{}
	for d := range b.days {
		for _, h := range b.days[d].Hours {
			mean := means[h.Model]
			mean.Add(h.Thinking[basis])
			means[h.Model] = mean
		}
	}
	var seen, expected [24]float64
	hours := make([]Hour, len(seen))
	for d := range b.days {
		for _, h := range b.days[d].Hours {
			if r, mean := h.Thinking[basis], means[h.Model]; r.Den > 0 {
				seen[h.Hour] += float64(r.Num)
				expected[h.Hour] += float64(r.Den) * float64(mean.Num) / float64(mean.Den)
				hours[h.Hour].N += min(h.ThinkingReplies, r.Den)
			}
		}
	}
	for i := range hours {
		hours[i].Hour, hours[i].Depth = i, figure(seen[i]/expected[i], true, WholePercent)
	}
	return hours
}

func (b *builder) visibility() Section {
	s := section(VisibilitySection, "Thinking visibility", "The logs hold no thinking.")
	if len(b.Visibility) == 0 {
		return s
	}
	t := Table{Columns: append([]Column{{Name: "Period"}, {Name: "From"}, {Name: "Until"}}, numeric("Blocks", "Hidden")...)}
	for _, kind := range []drift.Visibility{drift.Visible, drift.Transition, drift.Hidden} {
		p := Period{Name: Upper(string(kind)), Hidden: Figure{Text: unknown}}
		row := cells(p.Name, "none", "", "", "")
		if i := slices.IndexFunc(b.Visibility, func(p drift.Period) bool { return p.Visibility == kind }); i >= 0 {
			found := b.Visibility[i]
			p.From, p.Until, p.Blocks, p.Hidden = found.From, found.Until, found.Blocks, quotient(found.Hidden, found.Blocks, Percent)
			row = cells(p.Name, p.From.String(), p.Until.String(), Count(p.Blocks), p.Hidden.Text)
		}
		b.charts.Visibility = append(b.charts.Visibility, p)
		t.Rows = append(t.Rows, row)
	}
	var stages []string
	for _, p := range b.Visibility {
		stage := map[drift.Visibility]string{drift.Visible: "visible", drift.Transition: "partly hidden", drift.Hidden: "hidden"}[p.Visibility]
		if p.Visibility == drift.Transition {
			stage += " (" + quotient(p.Hidden, p.Blocks, Percent).Text + ")"
		}
		if len(b.Visibility) == 1 {
			stages = append(stages, stage+" throughout")
		} else {
			stages = append(stages, stage+" from "+b.date(p.From))
		}
	}
	s.Slot.Text = "The text of thinking was " + Series(stages) + "."
	s.Tables = []Table{t}
	s.Notes = []string{"Hidden thinking still happens: the client leaves its text out of the logs, depending on its version and on showThinkingSummaries in its settings. This is never scored."}
	return s
}
