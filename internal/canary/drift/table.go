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
	Model                  string // if Before and After are of one model alone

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

// tableOf returns a row for each metric: at its first change, or where it fell short of one, or at the split.
func tableOf(tracks []*track, changes []change, bounds []Bound, split Split) []Row {
	var rows []Row
	for _, t := range tracks {
		found := slices.IndexFunc(changes, func(c change) bool { return c.ID == t.ID })
		fell := slices.IndexFunc(bounds, func(b Bound) bool { return b.Metric == t.ID && b.fell() && b.Since != 0 })
		switch {
		case t.spare:
		case found >= 0:
			rows = append(rows, rowAt(changes[found].step, changes[found].direction, split))
		case fell >= 0:
			rows = append(rows, rowAt(t.steps[t.index(bounds[fell].Since)], "", split))
		default:
			rows = append(rows, rowAt(t.compare(split.before, split.after), "", split))
		}
	}
	return rows
}

// rowAt returns the row of a step, at which a change was found in a direction, or else none.
func rowAt(s step, found Direction, split Split) Row {
	s = s.clearest(found)
	shown := s.figures()
	row := Row{
		Metric: s.Metric, Basis: s.basis, Role: RoleOf(&s.Metric), Overall: s.over(s.days[s.start:]),
		Before: shown.before, After: shown.after, Model: shown.model,
		From: s.date(s.before.From), Until: s.date(s.after.To - 1),
	}
	if s.onset() != split.after.From {
		row.Since = s.date(s.onset())
	}
	if s.Testable() && row.Role != Shown {
		row.Detectable = s.detectable()
	}
	row.Status = statusOf(&row, s, found)
	row.Band = cmp.Or(bands[row.Status], Green)
	if row.Band == Green && row.Role == Informs && s.shows(Worse) {
		row.Band = Yellow
	}
	return row
}

// bands are the colours of the statuses that are not green.
var bands = map[Status]Band{
	StatusNoData: NoBand, StatusOneSided: NoBand, StatusNotComparable: NoBand,
	StatusClientChanged: Yellow, StatusDiluted: Yellow, StatusWorseByChance: Yellow,
	StatusWorse: Red,
}

func statusOf(row *Row, s step, found Direction) Status {
	support, _ := s.control()
	switch {
	case row.Overall == nil && found == "":
		return StatusNoData
	case row.Before == nil || row.After == nil:
		return StatusOneSided
	case found != "" && row.Role != Decides:
		return StatusChanged
	case found == Worse:
		return StatusWorse
	case found != "":
		return StatusBetter
	case s.moveInTheWay() != nil:
		return StatusNotComparable
	case s.Worse == metric.Neither && math.Abs(*row.After-*row.Before) >= 1-1/SmallChange:
		return StatusClientChanged
	case s.Worse == metric.Neither:
		return StatusClientSet
	case row.Role == Shown:
		return StatusImprecise
	case row.Role == Informs:
		return StatusUnscored
	case *row.Before == *row.After:
		return StatusSteady
	case !s.Testable() || s.SE > 0.5:
		return StatusUntested
	case s.shows(Worse) && support == diluted:
		return StatusDiluted
	case s.shows(Worse):
		return StatusWorseByChance
	case s.shows(Better):
		return StatusBetterByChance
	default:
		return StatusSteady
	}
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

	before, after stats.Span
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

// splitOf returns the split: at the lead change, or else where its rule says.
func splitOf(h *history, changes []change, health []Health) Split {
	s := Split{Rule: Inflection}
	days := len(h.days)
	switch {
	case len(changes) > 0:
		s.before, s.after = changes[0].before, changes[0].after
		s.Tested = true
		s.End = h.date(changes[0].end)
	case h.given != 0:
		s.before, s.after = Test().Around(h.index(h.given), days)
	case h.start > 0 && days-h.start < MinDays:
		s.before, s.after = Test().Around(h.start, days)
		s.Rule = Window
	default:
		day, ok := inflection(health)
		if !ok {
			day = timeline.MedianDay(h.days[h.start:])
			s.Rule = Median
		}
		s.before, s.after = stats.Span{From: h.start, To: h.start + day}, stats.Span{From: h.start + day, To: days}
	}
	s.Date = h.date(s.after.From)
	if h.given != 0 {
		s.Date = h.given
		s.Rule = Given
	}
	s.From, s.Until = h.date(s.before.From), h.date(s.after.To-1)
	s.DaysBefore, s.DaysAfter = s.before.Len(), s.after.Len()
	return s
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
