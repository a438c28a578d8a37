package drift

import (
	"cmp"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
	"cc-canary/internal/canary/timeline"
)

// A change is a step, taken as a move in one direction.
type change struct {
	step
	direction Direction
	strength  float64    // its score, less what further tries cost
	likely    stats.Span // the dates that fit
	end       int        // the first day without it; the number of days while it lasts
	fate      Fate       // how it ended, if it did
	finding   Finding    // once it is explained
}

// decisive reports whether the change raises the verdict.
func (c change) decisive() bool { return c.direction == Worse && c.decides() }

// search returns the changes that last into the window, in the order of [Result.Findings], and the
// alarms that are over.
func search(h *history, tracks []*track) (current []change, past []PastAlarm) {
	if len(h.days) < MinDays {
		return nil, nil
	}
	tracks = slices.DeleteFunc(slices.Clone(tracks), func(t *track) bool { return !t.Scored() })
	all := slices.Concat(episodes(tracks, Worse), episodes(tracks, Better))
	past = withdrawn(tracks, all)
	for _, c := range all {
		date := h.date(c.onset())
		switch {
		case slices.ContainsFunc(all, c.undoes):
		case c.end > h.start || h.given != 0:
			current = append(current, c)
		case c.decisive() && !slices.ContainsFunc(past, func(p PastAlarm) bool { return p.Date == date }):
			past = append(past, PastAlarm{Metric: c.ID, Signal: c.Signal, Fate: c.fate, Date: date, End: h.date(c.end)})
		}
	}
	slices.SortStableFunc(past, func(a, b PastAlarm) int { return cmp.Compare(b.Date, a.Date) })
	slices.SortStableFunc(current, byWeight)
	return current, past
}

// searchAt returns the changes at a date that the user gave. To those that its own test finds, it
// adds each of the searched ones that the date fits: a day off the best date is still that change.
// If only the searched ones hold a regression, it returns that one's date too.
func searchAt(h *history, tracks []*track, given metric.Date, searched []change) (changes []change, elsewhere metric.Date) {
	h.given = given
	changes, _ = search(h, tracks)
	date := h.index(given)
	for _, c := range searched {
		c.step = c.compare(Test().Around(date, c.end))
		if c.likely.From <= date && date < min(c.likely.To, c.end) && !c.among(changes) && c.shows(c.direction) {
			changes = append(changes, c)
		}
	}
	if slices.ContainsFunc(searched, change.decisive) && !slices.ContainsFunc(changes, change.decisive) {
		elsewhere = h.date(searched[0].onset())
	}
	slices.SortStableFunc(changes, byWeight)
	return changes, elsewhere
}

// byWeight orders changes by what they mean for the verdict, and then by clarity.
func byWeight(a, b change) int {
	group := func(c change) int {
		return firstTrue(c.decisive() && c.end == len(c.days), c.decisive(), !c.Weak && c.direction == Worse, !c.Weak)
	}
	return cmp.Or(group(a)-group(b), byClarity(a, b))
}

// byClarity orders changes by how much their metric says, and then by strength.
func byClarity(a, b change) int {
	return cmp.Or(firstTrue(a.core(), a.decides())-firstTrue(b.core(), b.decides()), cmp.Compare(b.strength, a.strength))
}

// firstTrue returns the index of the first condition that holds, or their number.
func firstTrue(conditions ...bool) int { return slices.Index(append(conditions, true), true) }

// candidate returns the evidence of a move at a date. A worsening is also tried on its first days
// alone, which finds a bad week that the good days after it would dilute. The further tries cost
// some score. Where a date is given, no other has any.
func (t *track) candidate(date int, d Direction) change {
	c := change{step: t.steps[date], direction: d, strength: t.steps[date].score(d)}
	dip := t.early[date].score(Worse) - (StrictLevel - alarmLevel)
	if d == Worse && dip > c.strength {
		c.step = t.worst(date)
		c.strength = dip
	}
	if t.given != 0 && date != t.index(t.given) {
		c.strength = 0
	}
	return c
}

// worst returns the step to a date's first days, unless all of its days reach the level: the first
// may be the worst, but then it lasted.
func (t *track) worst(date int) step {
	if t.steps[date].score(Worse) >= t.level() || !t.early[date].Testable() {
		return t.steps[date]
	}
	return t.early[date]
}

// episodes returns the moves in a direction. The clearest peak gives the date, and every metric
// that moved then takes it, so that one event is told once. Such a date was not searched for, so
// beside a deciding metric the others need only the core's level.
func episodes(tracks []*track, d Direction) []change {
	var peaks, changes []change
	for _, t := range tracks {
		scores := make([]float64, len(t.steps))
		for date := range scores {
			scores[date] = t.candidate(date, d).strength
		}
		for _, date := range Test().Peaks(scores, t.level()) {
			peak := t.candidate(date, d)
			peak.likely = Test().Likely(scores, date, near)
			peaks = append(peaks, peak)
		}
	}
	slices.SortStableFunc(peaks, byClarity)
	for _, lead := range peaks {
		if lead.among(changes) || !lead.stands() {
			continue
		}
		for _, t := range tracks {
			c := t.candidate(lead.onset(), d)
			c.likely = lead.likely
			reaches := c.strength >= t.level() || lead.decides() && c.strength >= alarmLevel
			// A metric with a clearly better date of its own nearby keeps that.
			elsewhere := slices.ContainsFunc(peaks, func(own change) bool {
				return own.track == t && c.distance(own) > MinSide && c.distance(own) < Span && own.strength-near > c.strength
			})
			if reaches && !elsewhere && !c.among(changes) && c.stands() {
				changes = append(changes, c.ended())
			}
		}
	}
	return changes
}

// withdrawn returns the window's alarms that the first days after a date raised, and that
// are none of the changes.
func withdrawn(tracks []*track, changes []change) []PastAlarm {
	var past []PastAlarm
	for _, t := range tracks {
		var scores []float64
		for _, s := range t.early {
			scores = append(scores, s.score(Worse))
		}
		for _, date := range Test().Peaks(scores, t.level()) {
			alarm := change{step: t.worst(date), direction: Worse}
			lasted := slices.ContainsFunc(changes, func(c change) bool { return c.decisive() && c.onset()-Span < date && date < c.end })
			if date >= t.start && !lasted && alarm.decisive() && alarm.stands() {
				past = append(past, PastAlarm{Metric: t.ID, Signal: t.Signal, Fate: Withdrawn, Date: t.date(date)})
			}
		}
	}
	return past
}

// distance returns how many days apart two changes began.
func (c change) distance(other change) int {
	return max(c.onset()-other.onset(), other.onset()-c.onset())
}

// among reports whether the same move of the metric is one of some changes.
func (c change) among(changes []change) bool {
	return slices.ContainsFunc(changes, func(o change) bool { return o.ID == c.ID && o.direction == c.direction && c.distance(o) < Span })
}

// stands reports whether a change is more than its score. It is not if a control lacks it, or the
// plain figures do, as when a new model only thinks less than for others, or if it rests on one day.
func (c change) stands() bool {
	support, _ := c.control()
	return support == borneOut && c.shows(c.direction) && !Test().RestsOnOneDay(c.series, c.before, c.after)
}

// undoes reports whether a change is only the end of an earlier one: a recovery is no
// improvement, nor the end of a good spell a regression, unless it goes clearly further.
func (c change) undoes(earlier change) bool {
	return earlier.ID == c.ID && earlier.direction != c.direction && earlier.onset() < c.onset() && c.onset() < earlier.end+Span &&
		c.compare(earlier.before, c.after).score(c.direction) < KnownLevel
}

// ended returns the change with its end.
func (c change) ended() change {
	c.end = c.recovery()
	c.fate = Recovered
	left := c.leftModel()
	if left < c.end {
		c.end = left
		c.fate = ModelLeft
	}
	// The figures are of the change alone, without the days after its end. A dip that the days up
	// to there don't bear out ended with its own.
	cut := c.until(min(c.end, c.onset()+Span))
	switch {
	case cut.score(c.direction) >= KnownLevel && cut.shows(c.direction):
		c.step = cut
	case c.after.To < cut.after.To:
		c.end = c.after.To
		c.fate = Recovered
	}
	return c
}

// recovery returns the day on which a change was undone, or the number of days. The days from
// it on must be nearer to the old level than to the changed one, and clearly apart from the
// changed days; after a slow way back it is enough that the last Span days are.
func (c change) recovery() int {
	days := len(c.days)
	back := func(after stats.Span) bool {
		left := c.compare(c.before, after)
		return !left.incomparable() && left.Log/c.Log < 0.5
	}
	backAtLast := days-Span > c.onset() && back(stats.Span{From: days - Span, To: days})
	end, clearest := days, 0.0
	for day := c.onset() + MinSide; day <= days-MinSide && day < end+Span; day++ {
		before, after := Test().Around(day, days)
		before.From = max(before.From, c.onset())
		score := -c.compare(before, after).score(c.direction)
		level := KnownLevel
		if after.Len() < Span { // a few good days are easily had, and later ones would take it back
			level = alarmLevel
		}
		if score > clearest && (score >= level || backAtLast && after.To == days) && back(after) {
			end = day
			clearest = score
		}
	}
	return end
}

// leftModel returns the day after the last on which the model that has a change was used, if the
// metric is compared within models and MinSide days have followed. Otherwise it returns the number of days.
func (c change) leftModel() int {
	if !c.PerModel {
		return len(c.days)
	}
	model := cmp.Or(c.figures().model, timeline.Replies(c.in(c.after), timeline.ModelOf).Top())
	left := len(c.days)
	for left > c.onset() && timeline.Replies(c.days[left-1:left], timeline.ModelOf)[model] == 0 {
		left--
	}
	if left > len(c.days)-MinSide {
		return len(c.days)
	}
	return left
}
