package pool

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/pool/meta"
	"cc-canary/internal/canary/report"
)

// draft returns a bug report on a shared regression, in the group's voice.
func (b *builder) draft(demo bool) *report.Draft {
	f := b.lead()
	if f == nil {
		return nil
	}
	d := &report.Draft{
		Title: "Draft bug report",
		Intro: "Nothing has been sent. Check that the group changed nothing together, and add an example from your own work before you file it.",
	}
	add := func(format string, args ...any) { d.Lines = append(d.Lines, fmt.Sprintf(format, args...)) }
	if demo {
		add("DEMO: made from generated logs. Do not file it.")
	}
	add("Title: %s across %s, %s", title(f), people(len(f.People)), with(f.Trigger))
	add("")
	add("Verdict: %s, by cc-canary %s", b.Verdict, b.in.Version)
	add("Logs: %s", b.subtitle())
	add("When: %s", when(f))
	add("Why: %s", why(f))
	add("Model: %s", b.usedAround(f, func(day *drift.EvidenceDay) string { return day.Model }))
	add("Client version: %s", b.usedAround(f, func(day *drift.EvidenceDay) string { return day.Client }))
	add("")
	add("What changed (each person against their own past, with the 95%% interval):")
	for i := range b.Findings[:min(len(b.Findings), maxDrafted)] {
		if g := &b.Findings[i]; g.Direction == drift.Worse {
			add("- %s, %s: %s; %s of %s moved that way.",
				metricName(g.Metric), with(g.Trigger), report.Estimate(g.Change), report.Count(g.Agree), people(len(g.People)))
		}
	}
	add("")
	add("Ruled out:")
	add("- Chance: it gives evidence this strong in %s of groups.", report.Chance(b.P))
	add("- One person's bad week: it still shows without the person who shows it most.")
	add("")
	add("Not ruled out, as the reports don't record it: a change that we all made, to our work or our settings.")
	if b.Verdict == drift.Suspected {
		add("Not confirmed, as %s.", b.unmet())
	}
	return d
}

// maxDrafted is the most findings that a draft lists.
const maxDrafted = 5

// usedAround says what a finding's people used in their last few active days
// before it, and in their first few after it.
func (b *builder) usedAround(f *meta.Finding, of func(*drift.EvidenceDay) string) string {
	const near = 3
	before, after := map[string]int{}, map[string]int{}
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
	was, is := commonest(before), commonest(after)
	if was == is {
		return is
	}
	return was + " before; " + is + " after"
}

// commonest names the values with the highest counts, in the order of their names.
func commonest(counts map[string]int) string {
	const named = 3
	delete(counts, "")
	if len(counts) == 0 {
		return "not logged"
	}
	values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	values = values[:min(len(values), named)]
	slices.Sort(values)
	for i, value := range values {
		values[i] = report.Logged(value)
	}
	if more := len(counts) - named; more > 0 {
		values = append(values, report.Count(more)+" more")
	}
	return report.Series(values)
}
