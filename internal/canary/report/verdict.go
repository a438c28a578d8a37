package report

import (
	"math"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/text"
)

// NewVerdict returns a verdict with its label and colour.
func NewVerdict(v drift.Verdict) Verdict {
	shown := Verdict{Value: v, Label: text.New("verdict." + text.Slug(v) + ".label"), Band: NoBand}
	switch v {
	case drift.Holding:
		shown.Band = Green
	case drift.Suspected:
		shown.Band = Yellow
	case drift.Confirmed:
		shown.Band = Red
	case drift.Inconclusive:
	}
	return shown
}

// decisive returns the findings behind the verdict, the strongest first.
func (b *builder) decisive() []drift.Finding {
	return slices.DeleteFunc(slices.Clone(b.Findings), func(f drift.Finding) bool { return !f.Decisive || f.Direction != drift.Worse })
}

// leading returns up to two of the findings that share the strongest one's
// date, each from another kind of signal and from the headline table if it can.
func (b *builder) leading() []drift.Finding {
	var lead []drift.Finding
	for _, f := range b.decisive() {
		if len(lead) > 0 && f.Date != lead[0].Date {
			continue
		}
		i := slices.IndexFunc(lead, func(l drift.Finding) bool { return l.Signal == f.Signal })
		switch {
		case i < 0 && len(lead) < 2:
			lead = append(lead, f)
		case i >= 0 && b.result(f.Metric).Metric.Headline && !b.result(lead[i].Metric).Metric.Headline && f.Class == lead[i].Class && f.End == lead[i].End:
			lead[i] = f
		}
	}
	return lead
}

func (b *builder) verdictLine() text.Message {
	lead := b.leading()
	switch {
	case b.Verdict == drift.Holding:
		return b.holdingLine()
	case len(lead) == 0:
		return b.inconclusiveLine()
	}
	f := &lead[0]
	what := b.title(f)
	if len(lead) > 1 {
		what = text.New("verdict.both", "first", what, "second", b.title(&lead[1]))
	}
	date := b.date(f.Date)
	switch {
	case b.Verdict == drift.Confirmed && f.Ongoing():
		return text.New("verdict.confirmed", "date", date, "what", what)
	case b.Verdict == drift.Confirmed:
		return text.New("verdict.confirmed_over", "date", date, "what", what, "end", b.date(f.End))
	case f.Class == drift.UserSide:
		return text.New("verdict.user_side", "date", date, "what", what)
	case f.Ongoing():
		return text.New("verdict.suspected", "date", date, "what", what, "doubt", b.unmet()[0])
	}
	return text.New("verdict.suspected_over", "date", date, "what", what, "doubt", b.unmet()[0], "end", b.date(f.End))
}

func (b *builder) holdingLine() text.Message {
	clause := text.New("verdict.holding", "days", len(b.days))
	if b.Split.Rule == drift.Given {
		clause = text.New("verdict.holding_on", "date", b.date(b.Split.Date))
	}
	// An improvement that only other work brought is no news about the model.
	i := slices.IndexFunc(b.Findings, func(f drift.Finding) bool {
		return f.Direction == drift.Better && f.Ongoing() && f.Cause != drift.CauseMix && b.result(f.Metric).Role == drift.Decides
	})
	if i >= 0 {
		f := &b.Findings[i]
		clause = text.New("verdict.better", "date", b.date(f.Date), "what", b.title(f))
	}
	s := b.Sensitivity
	if s == nil {
		return text.New("verdict.unbounded", "clause", clause)
	}
	// Lucky days can rule out more than the logs could reliably show. The one
	// sentence that everyone reads claims the weaker of the two.
	bound := s.Detectable
	if math.Abs(s.RuledOut-1) > math.Abs(bound-1) {
		bound = s.RuledOut
	}
	fall, size := Movement(bound)
	if fall {
		return text.New("verdict.no_fall", "clause", clause, "size", size, "metric", plainName(s.Metric))
	}
	return text.New("verdict.no_rise", "clause", clause, "size", size, "metric", plainName(s.Metric))
}

// plainName names a metric for a reader who has seen no table yet.
func plainName(id metric.ID) text.Message {
	if id == metric.ReadShare {
		return text.New("verdict.read_share")
	}
	return MetricName(id)
}

func (b *builder) inconclusiveLine() text.Message {
	var reason drift.Reason
	if b.Shortfall != nil {
		reason = b.Shortfall.Reason
	}
	switch {
	case len(b.days) == 0:
		return b.emptyLine()
	case reason == drift.SplitAtEdge:
		before := b.dayIndex(b.Split.Date)
		return text.New("verdict.split_at_edge",
			"date", b.date(b.Split.Date), "least", drift.MinSide, "before", before, "after", len(b.days)-before)
	case reason == drift.TooNoisy && b.Split.Rule == drift.Given:
		return text.New("verdict.noisy_on", "date", b.date(b.Split.Date))
	case reason == drift.TooNoisy:
		return text.New("verdict.noisy")
	case reason == drift.Borderline:
		return b.borderline()
	case len(b.days) < drift.MinDays && b.Split.Rule != drift.Given:
		return text.New("verdict.few_days", "days", len(b.days), "least", drift.MinDays)
	}
	return text.New("verdict.thin_days", "days", len(b.days))
}

// borderline names the metric that came closest to being a finding.
func (b *builder) borderline() text.Message {
	closest := -1
	for i, r := range b.Metrics {
		if r.Band == drift.Yellow && r.Role == drift.Decides && r.P != nil && (closest < 0 || *r.P < *b.Metrics[closest].P) {
			closest = i
		}
	}
	if closest < 0 {
		return text.New("verdict.borderline_unnamed")
	}
	m := &b.charts.Metrics[closest]
	return text.New("verdict.borderline", "metric", m.Name, "before", m.Before.Text, "after", m.After.Text, "date", b.date(b.Split.Date))
}

func (b *builder) emptyLine() text.Message {
	switch logs := &b.in.Scan; {
	case logs.Newest == 0 && b.in.Filtered:
		return text.New("verdict.empty_filter")
	case logs.Newest == 0:
		return text.New("verdict.empty_logs")
	case logs.Oldest > b.in.Until:
		return text.New("verdict.empty_early", "oldest", NumericDate(logs.Oldest), "newest", NumericDate(logs.Newest))
	default:
		return text.New("verdict.empty_window", "newest", NumericDate(logs.Newest))
	}
}

// unmet says what a suspected regression lacks, in at least one clause.
func (b *builder) unmet() []text.Message {
	if len(b.Unmet) == 0 {
		return []text.Message{text.New("verdict.unconfirmed")}
	}
	var clauses []text.Message
	for _, c := range b.Unmet {
		clauses = append(clauses, text.New("unmet."+text.Slug(c)))
	}
	return clauses
}
