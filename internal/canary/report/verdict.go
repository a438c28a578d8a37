package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

// VerdictBand returns the colour of a verdict.
func VerdictBand(v drift.Verdict) Band {
	switch v {
	case drift.Holding:
		return Green
	case drift.Suspected:
		return Yellow
	case drift.Confirmed:
		return Red
	default:
		return NoBand
	}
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

func (b *builder) verdictLine() string {
	lead := b.leading()
	switch {
	case b.Verdict == drift.Holding:
		return b.holdingLine()
	case len(lead) == 0:
		return b.inconclusiveLine()
	}
	var changes []string
	for i := range lead {
		changes = append(changes, Lower(b.title(&lead[i])))
	}
	what, f := strings.Join(changes, ", and "), &lead[0]
	date := b.date(f.Date)
	switch {
	case b.Verdict == drift.Confirmed && f.Ongoing():
		return fmt.Sprintf("Claude Code has been worse on your work since %s: %s.", date, what)
	case b.Verdict == drift.Confirmed:
		return fmt.Sprintf("Claude Code got worse on your work on %s (%s), and recovered on %s.", date, what, b.date(f.End))
	case f.Class == drift.UserSide:
		return fmt.Sprintf("The figures got worse on %s (%s), but a change on your side explains it.", date, what)
	case f.Ongoing():
		return fmt.Sprintf("Claude Code may have been worse since %s: %s, but %s.", date, what, b.unmet()[0])
	}
	return fmt.Sprintf("Claude Code may have got worse on %s (%s), but %s, and it recovered on %s.", date, what, b.unmet()[0], b.date(f.End))
}

func (b *builder) holdingLine() string {
	line := "Nothing shows that Claude Code got worse in these " + Counted(len(b.days), "active day")
	if b.Split.Rule == drift.Given {
		line = "Nothing shows that Claude Code got worse on " + b.date(b.Split.Date)
	}
	// An improvement that only other work brought is no news about the model.
	i := slices.IndexFunc(b.Findings, func(f drift.Finding) bool {
		return f.Direction == drift.Better && f.Ongoing() && f.Cause != drift.CauseMix && b.result(f.Metric).Role == drift.Decides
	})
	if i >= 0 {
		f := &b.Findings[i]
		line = fmt.Sprintf("Something got better on %s (%s); nothing shows that Claude Code got worse", b.date(f.Date), Lower(b.title(f)))
	}
	s := b.Sensitivity
	if s == nil {
		return line + "."
	}
	// Lucky days can rule out more than the logs could reliably show. The one
	// sentence that everyone reads claims the weaker of the two.
	bound := s.Detectable
	if math.Abs(s.RuledOut-1) > math.Abs(bound-1) {
		bound = s.RuledOut
	}
	way, size := Movement(bound)
	return fmt.Sprintf("%s, and a lasting %s of more than %s in %s is ruled out.", line, way, size, b.plainName(s.Metric))
}

// plainName names a metric for a reader who has seen no table yet.
func (b *builder) plainName(id metric.ID) string {
	if id == metric.ReadShare {
		return b.name(id) + " (reads per tool call)"
	}
	return b.name(id)
}

// Movement puts a factor into words, as in a "fall" of "40%".
func Movement(factor float64) (way, size string) {
	if factor < 1 {
		return "fall", WholePercent(min(1-factor, 0.99))
	}
	return "rise", WholePercent(factor - 1)
}

func (b *builder) inconclusiveLine() string {
	var reason drift.Reason
	if b.Shortfall != nil {
		reason = b.Shortfall.Reason
	}
	switch {
	case len(b.days) == 0:
		return b.emptyLine()
	case reason == drift.SplitAtEdge:
		before := b.dayIndex(b.Split.Date)
		return fmt.Sprintf("There is too little to test %s: it takes %d active days on each side, and the window has %d before it and %d from it on.",
			b.date(b.Split.Date), drift.MinSide, before, len(b.days)-before)
	case reason == drift.TooNoisy && b.Split.Rule == drift.Given:
		return "No regression shows on " + b.date(b.Split.Date) + ", but your days differ so much from each other that a large one could hide among them."
	case reason == drift.TooNoisy:
		return "No regression shows, but your days differ so much from each other that a large one could hide among them."
	case reason == drift.Borderline:
		return "It is too close to call: " + b.borderline() + ", but your days vary enough for that to be chance."
	case len(b.days) < drift.MinDays && b.Split.Rule != drift.Given:
		return fmt.Sprintf("There is too little to judge: %s, and a verdict takes at least %d.", Counted(len(b.days), "active day"), drift.MinDays)
	}
	return fmt.Sprintf("There is too little to judge: too few of the %s have enough tool calls or thinking to compare.", Counted(len(b.days), "active day"))
}

// borderline names the metric that came closest to being a finding.
func (b *builder) borderline() string {
	closest := -1
	for i, r := range b.Metrics {
		if r.Band == drift.Yellow && r.Role == drift.Decides && r.P != nil && (closest < 0 || *r.P < *b.Metrics[closest].P) {
			closest = i
		}
	}
	if closest < 0 {
		return "some figures got worse"
	}
	m := &b.charts.Metrics[closest]
	return fmt.Sprintf("%s went from %s to %s around %s", Lower(m.Name), m.Before.Text, m.After.Text, b.date(b.Split.Date))
}

func (b *builder) emptyLine() string {
	const none = "There is nothing to judge: "
	switch scan := &b.in.Scan; {
	case scan.Newest == 0 && b.in.Filtered:
		return none + "no project with any activity matches the --project filter."
	case scan.Newest == 0:
		return none + "the logs hold no reply or prompt that could be read."
	case scan.Oldest > b.in.Until:
		return none + fmt.Sprintf("the window ends before the oldest log, of %s; the newest is of %s.", scan.Oldest, scan.Newest)
	default:
		return none + fmt.Sprintf("the window has no activity, and the newest log is of %s.", scan.Newest)
	}
}

// unmet says what a suspected regression lacks, in at least one clause.
func (b *builder) unmet() []string {
	var clauses []string
	for _, c := range b.Unmet {
		switch c {
		case drift.StrongEvidence:
			clauses = append(clauses, "the evidence is only moderate")
		case drift.TwoSignals:
			clauses = append(clauses, "only one kind of signal clearly shows it")
		case drift.WithinProjects:
			clauses = append(clauses, "it isn't clear within the same projects and tasks")
		case drift.NotOwnSetting:
			clauses = append(clauses, "a setting of yours could explain it")
		case drift.NotLogging:
			clauses = append(clauses, "the client changed its logging at the same time")
		}
	}
	if len(clauses) == 0 {
		return []string{"the evidence falls short of confirming it"}
	}
	return clauses
}
