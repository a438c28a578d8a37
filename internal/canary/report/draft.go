package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// draft returns a bug report on a regression, in the user's voice.
func (b *builder) draft() *Draft {
	lead := b.leading()
	if len(lead) == 0 {
		return nil
	}
	f := &lead[0]
	d := &Draft{Title: "Draft bug report", Intro: "Nothing has been sent. Check it, and add an example from your own work before you file it."}
	if f.Class != drift.ModelSide {
		d.Intro = "Nothing has been sent, and the cause may be on your side: rule that out before you file this."
	}
	add := func(format string, args ...any) { d.Lines = append(d.Lines, fmt.Sprintf(format, args...)) }
	if b.in.Demo {
		d.Intro = "An example of what real logs like these would give. Nothing has been sent."
		add("DEMO: made from generated logs. Do not file it.")
	}
	add("Title: %s on %s", b.title(f), f.Date)
	add("")
	add("Verdict: %s (%s), by cc-canary %s", b.Verdict, f.Class, b.in.Version)
	add("Logs: %s to %s, %s, %s", b.charts.From, b.charts.Until, Counted(len(b.days), "active day"), Counted(b.total[record.Replies], "reply"))
	if f.Ongoing() {
		add("Changed: %s, and still so on %s", f.Date, b.charts.Until)
	} else {
		add("Changed: %s, and recovered on %s", f.Date, f.End)
	}
	var same, unlogged []string
	for _, setting := range []struct {
		name string
		kind drift.EventKind
		part float64
		of   func(*metric.Cell) string
	}{
		{"model", drift.ModelChange, f.Breakdown.Model, func(c *metric.Cell) string { return c.Model }},
		{"client version", drift.ClientChange, f.Breakdown.Client, func(c *metric.Cell) string { return c.Client }},
		{"effort", drift.EffortChange, f.Breakdown.Effort, func(c *metric.Cell) string { return c.Effort }},
	} {
		if i := slices.IndexFunc(f.Coincides, func(e drift.Event) bool { return e.Kind == setting.kind }); i >= 0 {
			e := f.Coincides[i]
			add("%s: %s, then %s from %s", Upper(setting.name), Logged(e.From), Logged(e.To), e.Date)
			if doubt := b.coincidence(f); doubt != "" && e.Kind == drift.ClientChange {
				add("  %s", doubt)
			}
			continue
		}
		used := b.usedAround(f.Date, setting.of)
		if len(used) == 0 {
			unlogged = append(unlogged, setting.name)
			continue
		}
		add("%s: %s", Upper(setting.name), someOf(used))
		if math.Abs(setting.part) < 0.25 {
			same = append(same, setting.name)
		}
	}

	add("")
	add("What changed, in all and then on a typical day (with the 95%% interval):")
	decisive := b.decisive()
	for i := range decisive[:min(len(decisive), toldInFull)] {
		add("- %s, %s; typically %s", decisive[i].Date, Lower(b.title(&decisive[i])), Estimate(decisive[i].Change))
	}
	add("")
	add("Ruled out:")
	add("- Chance: it gives evidence this strong in %s of histories.", Chance(b.P))
	if f.Class == drift.ModelSide && f.Adjusted != nil {
		add("- My mix of work: within the same projects and tasks, it is %s.", SignedPercent(f.Adjusted.Factor-1))
	}
	if !slices.Contains(b.Unmet, drift.NotLogging) {
		add("- A known change in what the client logs.")
	}
	if len(same) > 0 {
		add("- A change of %s on that date.", strings.Replace(Series(same), " and ", " or ", 1))
	}
	if len(unlogged) > 0 || b.Verdict == drift.Suspected {
		add("")
	}
	if len(unlogged) > 0 {
		add("Not ruled out, as the logs don't record it: a change of %s.", strings.Join(unlogged, " or "))
	}
	if b.Verdict == drift.Suspected {
		add("Not confirmed, as %s.", strings.ReplaceAll(Series(b.unmet()), "of yours", "of mine"))
	}
	return d
}

// usedAround returns the values that a tenth or more of the replies had in the
// active days next to a date, the commonest first.
func (b *builder) usedAround(date metric.Date, of func(*metric.Cell) string) []string {
	const near = 5
	at := b.dayIndex(date)
	days := b.days[max(0, at-near):min(len(b.days), at+near)]
	replies, total := repliesBy(days, of), metric.Total(days)
	return slices.DeleteFunc(byCount(replies), func(value string) bool { return value == "" || replies[value]*10 < total[record.Replies] })
}
