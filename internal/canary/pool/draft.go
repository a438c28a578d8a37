package pool

import (
	"cmp"
	"maps"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/pool/meta"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/order"
)

// draft returns a bug report on a shared regression, in the group's voice.
func (b *builder) draft(demo bool) *report.Draft {
	f := b.lead()
	if f == nil {
		return nil
	}
	d := &report.Draft{Title: text.New("pool.draft"), Intro: text.New("pool.draft.intro")}
	add := func(lines ...text.Message) { d.Lines = append(d.Lines, lines...) }
	var blank text.Message
	if demo {
		add(text.New("pool.draft.demo"))
	}
	add(
		text.New("pool.draft.title", "change", title(f), "people", len(f.People), "with", with(f.Trigger)),
		blank,
		text.New("pool.draft.verdict", "verdict", report.NewVerdict(b.Verdict).Label, "version", b.in.Version),
		text.New("pool.draft.logs", "logs", b.subtitle()),
		text.New("pool.draft.when", "when", when(f)),
		text.New("pool.draft.why", "why", why(f)),
		text.New("pool.draft.model", "used", b.usedAround(f, func(day *drift.EvidenceDay) string { return day.Model })),
		text.New("pool.draft.client", "used", b.usedAround(f, func(day *drift.EvidenceDay) string { return day.Client })),
		blank,
		text.New("pool.draft.changed"),
	)
	for i := range b.Findings[:min(len(b.Findings), maxDrafted)] {
		if g := &b.Findings[i]; g.Direction == drift.Worse {
			add(text.New("pool.draft.finding", "metric", metricName(g.Metric), "with", with(g.Trigger),
				"estimate", report.Estimate(g.Change), "agree", g.Agree, "people", len(g.People)))
		}
	}
	add(
		blank,
		text.New("pool.draft.ruled_out"),
		text.New("pool.draft.chance", "chance", report.Chance(b.P)),
		text.New("pool.draft.one_person"),
		blank,
		text.New("pool.draft.not_ruled_out"),
	)
	if b.Verdict == drift.Suspected {
		add(text.New("pool.draft.unconfirmed", "unmet", b.unmet()))
	}
	return d
}

// maxDrafted is the most findings that a draft lists.
const maxDrafted = 5

// usedAround says what a finding's people used in their last few active days
// before it, and in their first few after it.
func (b *builder) usedAround(f *meta.Finding, of func(*drift.EvidenceDay) string) text.Message {
	const near = 3
	before := map[string]int{}
	after := map[string]int{}
	for _, p := range f.People {
		days := b.in.People[p.Person].evidence.Days
		at := slices.IndexFunc(days, func(day drift.EvidenceDay) bool { return day.Date >= p.Date })
		for i := max(0, at-near); at >= 0 && i < min(len(days), at+near); i++ {
			if i < at {
				before[of(&days[i])]++
			} else {
				after[of(&days[i])]++
			}
		}
	}
	was := commonest(before)
	is := commonest(after)
	if was.Equal(is) {
		return is
	}
	return text.New("pool.draft.switched", "before", was, "after", is)
}

// commonest names the values with the highest counts, in the order of their names.
func commonest(counts map[string]int) text.Message {
	const named = 3
	delete(counts, "")
	if len(counts) == 0 {
		return text.New("pool.draft.not_logged")
	}
	values := order.Sorted(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	values = values[:min(len(values), named)]
	slices.Sort(values)
	var names []text.Message
	for _, value := range values {
		names = append(names, report.Logged(value))
	}
	if more := len(counts) - named; more > 0 {
		names = append(names, text.New("pool.draft.more", "n", more))
	}
	return text.And(names...)
}
