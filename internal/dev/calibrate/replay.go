package calibrate

import (
	"fmt"
	"io"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

// A Replay counts what someone would have seen who ran a report at the end of every week
// in which they worked, from the first with enough days to test.
type Replay struct {
	Weeks  int
	Raised int // weeks in which an alarm came on

	// Flips are weeks whose verdict differs from the last with no event to account for it.
	// The events are a finding that is new, one that is over, and the first verdict after
	// too few days.
	Flips int

	// Vanished are alarms that the next report neither has, nor tells as over or withdrawn.
	Vanished int

	// Contradictions are weeks in which the windows 30d, 60d, 90d and all differ in their
	// verdict, other than by a change that ended before some of them began and that those tell of.
	Contradictions int
}

// Replay replays the history with the default window.
func (h *History) Replay() Replay {
	const (
		week  = 7
		usual = 60
	)
	var replay Replay
	var last *drift.Result
	var lastDays int
	judged := false
	end := h.dates[len(h.dates)-1]
	for until := end - (end-h.dates[0])/week*week; until <= end; until += week {
		days, _ := slices.BinarySearch(h.dates, until+1)
		if days < drift.MinDays || days == lastDays {
			continue
		}
		r := h.report(until, usual)
		replay.Weeks++
		if r.Verdict.Alarm() && (last == nil || !last.Verdict.Alarm()) {
			replay.Raised++
		}
		if judged && r.Verdict != last.Verdict && !hasNews(last, r) {
			replay.Flips++
		}
		if last != nil && vanished(last, r) {
			replay.Vanished++
		}
		for _, window := range []metric.Date{30, 90, until - h.dates[0] + 1} {
			if contradict(r, h.report(until, window)) {
				replay.Contradictions++
				break
			}
		}
		judged = judged || r.Verdict != drift.Inconclusive
		last = r
		lastDays = days
	}
	return replay
}

// report returns the analysis of a window of the history as it is.
func (h *History) report(until, window metric.Date) *drift.Result {
	opts := drift.Options{From: until - window + 1, Until: until}
	var days []metric.Day
	for _, date := range h.dates {
		switch day := h.days[Treatment{}][date]; {
		case date < opts.From:
			opts.Earlier = append(opts.Earlier, day)
		case date <= until:
			days = append(days, day)
		}
	}
	return new(drift.Analyze(days, opts))
}

func decisive(r *drift.Result) []drift.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f drift.Finding) bool { return !f.Decisive })
}

// sameAlarm reports whether two findings are of one kind of signal and share some days.
func sameAlarm(f drift.Finding, signal metric.Signal, date, end metric.Date) bool {
	return f.Signal == signal && (end == 0 || f.Date < end) && (f.End == 0 || date < f.End)
}

// goesOn reports whether a result has an alarm like the finding's.
func goesOn(f drift.Finding, r *drift.Result) bool {
	return slices.ContainsFunc(decisive(r), func(o drift.Finding) bool { return sameAlarm(f, o.Signal, o.Date, o.End) })
}

// toldAs reports whether a result tells of the finding as a past alarm with one of some fates.
func toldAs(f drift.Finding, r *drift.Result, fates ...drift.Fate) bool {
	return slices.ContainsFunc(r.Past, func(p drift.PastAlarm) bool {
		return slices.Contains(fates, p.Fate) && sameAlarm(f, p.Signal, p.Date, p.End)
	})
}

// hasNews reports whether a result has an alarm that the last lacked, or tells one of the
// last's as over. A withdrawal is no event: it is a flip that is owned up to.
func hasNews(last, r *drift.Result) bool {
	return slices.ContainsFunc(decisive(r), func(f drift.Finding) bool { return !goesOn(f, last) }) ||
		slices.ContainsFunc(decisive(last), func(f drift.Finding) bool { return toldAs(f, r, drift.Recovered, drift.ModelLeft) })
}

// vanished reports whether a result has no trace of the last one's alarm.
func vanished(last, r *drift.Result) bool {
	return last.Verdict.Alarm() && !slices.ContainsFunc(decisive(last), func(f drift.Finding) bool {
		return goesOn(f, r) || toldAs(f, r, drift.Recovered, drift.ModelLeft, drift.Withdrawn)
	})
}

// contradict reports whether two windows that end on one day disagree.
func contradict(a, b *drift.Result) bool {
	untold := func(f drift.Finding, r *drift.Result) bool {
		return !goesOn(f, r) && !toldAs(f, r, drift.Recovered, drift.ModelLeft)
	}
	if slices.ContainsFunc(decisive(a), func(f drift.Finding) bool { return untold(f, b) }) ||
		slices.ContainsFunc(decisive(b), func(f drift.Finding) bool { return untold(f, a) }) {
		return true
	}
	return a.Verdict != b.Verdict && len(decisive(a)) == len(decisive(b))
}

// WriteReplay replays the histories, and writes a Markdown table with a row for each and
// one for all.
func WriteReplay(out io.Writer, histories []*History) {
	fmt.Fprintln(out, "| Replayed by the week | Weeks | Alarms raised | Flips | Vanished | Windows contradict |\n|---|--:|--:|--:|--:|--:|")
	write := func(name string, r Replay) {
		fmt.Fprintf(out, "| %s | %d | %d | %d | %d | %d |\n", name, r.Weeks, r.Raised, r.Flips, r.Vanished, r.Contradictions)
	}
	var all Replay
	for _, h := range histories {
		r := h.Replay()
		write(h.Name, r)
		all.Weeks += r.Weeks
		all.Raised += r.Raised
		all.Flips += r.Flips
		all.Vanished += r.Vanished
		all.Contradictions += r.Contradictions
	}
	write("All", all)
}
