package drift

import (
	"cmp"
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/timeline"
)

// A Row is one metric on both sides of the split, or of its first finding.
type Row struct {
	// Metric is the definition. For thinking length it is on Basis, so that its Over
	// and Value methods give figures in the same unit as these.
	Metric metric.Metric
	Basis  metric.Basis

	// Overall, Before and After are ratios of sums, in the metric's unit. Overall is of the window.
	Overall, Before, After *float64
	Model                  string    // if Before and After are of one model alone
	Change                 *Estimate // After over Before; nil if they can't be compared

	// Since is the date of the metric's finding or of where it looks worse, if that is not the split's.
	// From is the first day of Before, and Until the last of After.
	Since, From, Until metric.Date

	Band   Band
	Role   Role
	Status Status

	// Detectable is the smallest lasting change for the worse that would be flagged four
	// times in five, as a factor. It is 0 without a test.
	Detectable float64
}

// Band is a metric's colour.
type Band string

// The bands.
const (
	Red    Band = "red"    // it has a decisive finding
	Yellow Band = "yellow" // worse by a size that matters, but within chance or not decisive; for hidden thinking, changed
	Green  Band = "green"
	NoBand Band = "none" // no data on one side
)

// Status says how a metric stands, with the reason wherever its band would look wrong
// beside its change.
type Status string

// The statuses.
const (
	StatusNoData        Status = "no-data"
	StatusOneSided      Status = "one-sided"      // one side has no data
	StatusNotComparable Status = "not-comparable" // the sides have different models, which differ in it by nature

	// Of a metric that has no part in the verdict.
	StatusClientChanged Status = "client-changed" // the client sets it, and changed it
	StatusClientSet     Status = "client-set"
	StatusImprecise     Status = "imprecise" // its phrase list is too imprecise to score
	StatusChanged       Status = "changed"   // a finding, but no measure of quality
	StatusUnscored      Status = "unscored"  // no finding, and no measure of quality

	// Of a metric that can raise the verdict.
	StatusWorse          Status = "worse"
	StatusBetter         Status = "better"
	StatusUntested       Status = "untested" // too few days or events to test
	StatusDiluted        Status = "diluted"  // it moved only with other calls, or as searches replaced reads
	StatusWorseByChance  Status = "worse-by-chance"
	StatusBetterByChance Status = "better-by-chance"
	StatusSteady         Status = "steady" // no clear change
)

// tableOf returns a row for each metric.
func tableOf(h *history, tracks []*track, changes []change, bounds []Bound, split step) []Row {
	var rows []Row
	for _, t := range tracks {
		if slices.ContainsFunc(rows, func(r Row) bool { return r.Metric.ID == t.ID }) {
			continue
		}
		var found *change
		s := t.compare(split.before, split.after)
		for _, b := range bounds {
			if b.Metric == t.ID && b.fell() && b.Since != 0 {
				s = t.steps[h.index(b.Since)]
			}
		}
		i := slices.IndexFunc(changes, func(c change) bool { return c.ID == t.ID })
		if i >= 0 {
			found = &changes[i]
			t, s = found.track, found.step
		}
		t, s = t.clearest(s, found)
		shown := t.figures(s)
		row := Row{
			Metric: t.Metric, Basis: t.basis, Role: RoleOf(&t.Metric), Overall: optional(t.Value(t.Over(h.days[h.start:]))),
			Before: shown.before, After: shown.after, Model: shown.model, Change: shown.change,
			From: h.date(s.before.From), Until: h.date(s.after.To - 1),
		}
		if s.after.From != split.after.From {
			row.Since = h.date(s.after.From)
		}
		if s.Testable() && row.Role != Shown {
			row.Detectable = h.detectable(t, s)
		}
		row.Status = statusOf(h, &row, t, s, found)
		row.Band = bandOf(&row, t)
		rows = append(rows, row)
	}
	return rows
}

func statusOf(h *history, row *Row, t *track, s step, found *change) Status {
	support, _ := t.controls.weigh(s)
	switch {
	case row.Overall == nil && found == nil:
		return StatusNoData
	case row.Before == nil || row.After == nil:
		return StatusOneSided
	case found != nil && row.Role != Decides:
		return StatusChanged
	case found != nil && found.direction == Worse:
		return StatusWorse
	case found != nil:
		return StatusBetter
	case h.moveAt(t, s) != nil:
		return StatusNotComparable
	case t.Worse == metric.Neither && math.Abs(*row.After-*row.Before) >= 1-1/SmallChange:
		return StatusClientChanged
	case t.Worse == metric.Neither:
		return StatusClientSet
	case row.Role == Shown:
		return StatusImprecise
	case row.Role == Informs:
		return StatusUnscored
	case *row.Before == *row.After:
		return StatusSteady
	case row.Change == nil || s.SE > 0.5:
		return StatusUntested
	case t.matters(row.Change.Factor, Worse) && support == diluted:
		return StatusDiluted
	case t.matters(row.Change.Factor, Worse):
		return StatusWorseByChance
	case t.matters(row.Change.Factor, Better):
		return StatusBetterByChance
	default:
		return StatusSteady
	}
}

func bandOf(row *Row, t *track) Band {
	switch row.Status {
	case StatusNoData, StatusOneSided, StatusNotComparable:
		return NoBand
	case StatusWorse:
		return Red
	case StatusClientChanged, StatusDiluted, StatusWorseByChance:
		return Yellow
	}
	if row.Role == Informs && row.Change != nil && t.matters(row.Change.Factor, Worse) {
		return Yellow
	}
	return Green
}

// A Split is the date that divides the table into "before" and "after".
type Split struct {
	Date metric.Date `json:"date"` // the first day of "after"; 0 with fewer than two active days, unless given
	Rule Rule        `json:"rule"`
	End  metric.Date `json:"end"` // of the lead finding, if it ended

	// Tested reports that the date and days are those of the lead finding. Otherwise
	// the date only divides the table, and is no evidence of a change.
	Tested bool `json:"-"`

	// From is the first day of "before", and Until the last of "after". With a tested or
	// given date there are at most 15 active days on a side, and they can precede the window.
	From  metric.Date `json:"from"`
	Until metric.Date `json:"until"`

	DaysBefore, DaysAfter int `json:"-"` // active days
}

// Rule says how a split's date was chosen.
type Rule string

// The rules.
const (
	Inflection Rule = "inflection" // a finding's date, or the largest shift in health if it reaches InflectionFloor
	Median     Rule = "median"     // no shift reaches the floor, so the date halves the replies
	Window     Rule = "window"     // the window is too short to divide, so it is set against the days before it
	Given      Rule = "given"      // Options.Split
)

// splitOf returns the split, and its days.
func splitOf(h *history, changes []change, health []Health) (Split, step) {
	var split Split
	var before, after stats.Span
	days := len(h.days)
	switch {
	case len(changes) > 0:
		before, after = changes[0].step.before, changes[0].step.after
		split = Split{Rule: Inflection, Tested: true, End: h.date(changes[0].end)}
	case h.given != 0:
		before, after = Test().Around(h.index(h.given), days)
	case h.start > 0 && days-h.start < MinDays:
		before, after = Test().Around(h.start, days)
		split.Rule = Window
	default:
		date, ok := inflection(health)
		split.Rule = Inflection
		if !ok {
			date = timeline.MedianDay(h.days[h.start:])
			split.Rule = Median
		}
		before, after = stats.Span{From: h.start, To: h.start + date}, stats.Span{From: h.start + date, To: days}
	}
	if h.given != 0 {
		split.Rule = Given
	}
	split.Date = cmp.Or(h.given, h.date(after.From))
	split.From = h.date(before.From)
	split.Until = h.date(after.To - 1)
	split.DaysBefore = before.Len()
	split.DaysAfter = after.Len()
	return split, step{before: before, after: after}
}

// inflection returns the day from which mean health differs most from that before, and whether
// that reaches the floor. It is no evidence: most histories without a change have one.
func inflection(health []Health) (int, bool) {
	scores, weights := make([]float64, len(health)), make([]float64, len(health))
	for i, h := range health {
		if h.Score != nil {
			scores[i] = *h.Score
			weights[i] = h.Weight
		}
	}
	best, largest := 0, 0.0
	margin := max(MinSide, len(health)/5) // nearer to an edge, a few days shift most by chance
	for day := margin; day <= len(health)-margin; day++ {
		before, _, earlier := stats.Moments(scores[:day], weights[:day])
		after, _, later := stats.Moments(scores[day:], weights[day:])
		if earlier > 0 && later > 0 && math.Abs(after-before) > largest {
			best = day
			largest = math.Abs(after - before)
		}
	}
	_, sd, _ := stats.Moments(scores, weights)
	return best, sd > 1e-9 && largest >= InflectionFloor*sd
}
