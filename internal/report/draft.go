package report

import (
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/drift"
	"cc-canary/internal/metric"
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
		add("DEMO: made from generated logs. Do not file it.")
	}
	add("Title: %s on %s", b.title(f), f.Date)
	add("")
	add("Verdict: %s (%s), by cc-canary %s", b.Verdict, f.Class, b.in.Version)
	add("Logs: %s to %s, %s, %s", b.charts.From, b.charts.Until, Counted(len(b.days), "active day"), Counted(b.total[metric.Replies], "reply"))
	start, end := b.dayIndex(f.Date), len(b.days)
	if f.Ongoing() {
		add("Changed: %s, and still so on %s", f.Date, b.charts.Until)
	} else {
		add("Changed: %s, and recovered on %s", f.Date, f.End)
		end = b.dayIndex(f.End)
	}

	// The days next to the change say more of its cause than those weeks away.
	const near = 3
	before, after := b.days[max(0, start-near):start], b.days[start:min(end, start+near)]
	var same []string
	for _, setting := range []struct {
		name string
		of   func(*metric.Cell) string
	}{
		{"model", func(c *metric.Cell) string { return c.Model }},
		{"client version", func(c *metric.Cell) string { return c.Client }},
		{"effort", func(c *metric.Cell) string { return c.Effort }},
	} {
		switch was, is := mostUsed(before, setting.of), mostUsed(after, setting.of); {
		case was == "" && is == "":
			add("%s: not logged", upper(setting.name))
		case was == is:
			add("%s: %s, just before and after", upper(setting.name), logged(is))
			same = append(same, setting.name)
		default:
			add("%s: %s before, %s after", upper(setting.name), logged(was), logged(is))
		}
	}

	add("")
	add("What changed (on a typical day, with the 95%% interval):")
	decisive := b.decisive()
	for i := range decisive[:min(len(decisive), toldInFull)] {
		add("- %s on %s: %s", b.title(&decisive[i]), decisive[i].Date, estimate(decisive[i].Change))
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
	if b.Verdict == drift.Suspected {
		add("")
		add("Not confirmed, as %s.", strings.ReplaceAll(Series(b.unmet()), "of yours", "of mine"))
	}
	return d
}

// mostUsed returns the value that most replies on some days have.
func mostUsed(days []metric.Day, of func(*metric.Cell) string) string {
	if values := byCount(repliesBy(days, of)); len(values) > 0 {
		return values[0]
	}
	return ""
}
