package spend

import (
	"maps"
	"math"
	"slices"
	"sort"

	"cc-canary/internal/canary/metric"
)

// contextBands are where the bands of context start, in tokens. The usual window
// ends at 200,000.
var contextBands = [...]int64{0, 50_000, 100_000, 200_000, 400_000}

// dearestSessions is how many sessions a summary lists.
const dearestSessions = 5

// Summarize returns the spending of a period.
func (l *Ledger) Summarize(o Options) *Summary {
	oldest, newest := l.span(o)
	s := &Summary{
		From: o.From, Until: o.Until, ByModel: map[string]Money{}, Unpriced: map[string]int64{}, Dearest: []Session{},
	}
	if o.From == 0 {
		// "All" is as long as the logs, so that it gives the same figures tomorrow.
		s.From = min(oldest, o.Until)
		s.Until = max(newest, s.From)
	}
	for _, from := range contextBands {
		s.ByContext = append(s.ByContext, ContextBand{From: from})
	}

	var saved savings
	var turns turnSums
	// The period before, which is as long, is needed to say what changed.
	earliest := s.From - (s.Until - s.From + 1)
	bills := l.replay(o, earliest, func(session uint64, steps []step) {
		for len(steps) > 0 && steps[0].bill.date < s.From {
			steps = steps[1:]
		}
		for len(steps) > 0 && steps[len(steps)-1].bill.date > s.Until {
			steps = steps[:len(steps)-1]
		}
		s.addSession(session, steps)
		saved.addSession(steps)
		turns.addSession(steps)
	})

	own := between(bills, s.From, s.Until)
	s.addBills(own)
	saved.addBills(own, o.Prices)
	s.Savings = saved.greatest(s.Total, len(s.Days))
	s.Setups = turns.compare()
	if o.Session == 0 {
		s.Change = changeOf(bills, s.From, s.Until, oldest, o.Prices)
	}
	return s
}

// span returns the first and the last day with a record, up to o.Until. Without
// any, the first is after the last.
func (l *Ledger) span(o Options) (oldest, newest metric.Date) {
	oldest = math.MaxInt32
	for session, log := range l.sessions {
		first := o.dateOf(log.first)
		if (o.Session == 0 || session == o.Session) && first <= o.Until {
			oldest = min(oldest, first)
			newest = max(newest, min(o.dateOf(log.latest), o.Until))
		}
	}
	return oldest, newest
}

// addSession adds what takes single replies to tell.
func (s *Summary) addSession(hash uint64, steps []step) {
	session := Session{Hash: hash}
	worked := false
	for i := range steps {
		step := &steps[i]
		if !step.origin.Agent && step.replies+step.turns > 0 {
			worked = true
		}
		if session.Cost == 0 && step.cost > 0 {
			session.Date = step.bill.date
			session.Folder = step.origin.Project
		}
		session.Cost += step.cost
		session.Replies += step.replies
		s.Placeholders += step.placeholders
		if !ordered(step.origin) {
			s.Unordered += step.cost
			continue
		}
		context := step.usage.context()
		session.PeakContext = max(session.PeakContext, context)
		band := &s.ByContext[bandOf(context)]
		band.Cost += step.cost
		band.Replies += step.replies
		if step.rebuilt > 0 {
			s.Rebuilds.add(step.cause, step.cost-step.bill.rates.cost(&step.steady))
		}
	}
	if worked {
		s.Sessions++
	}
	place := sort.Search(len(s.Dearest), func(i int) bool { return s.Dearest[i].Cost < session.Cost })
	if session.Cost > 0 && place < dearestSessions {
		s.Dearest = slices.Insert(s.Dearest, place, session)
		s.Dearest = s.Dearest[:min(len(s.Dearest), dearestSessions)]
	}
}

func bandOf(context int64) int {
	band := len(contextBands) - 1
	for band > 0 && context < contextBands[band] {
		band--
	}
	return band
}

// addBills adds what sums of replies can tell.
func (s *Summary) addBills(bills []*bill) {
	projects := map[string]Money{}
	skills := map[uint64]Money{}
	for _, b := range bills {
		s.Replies += b.replies
		s.Tokens.add((*[numKinds]int64)(&b.usage))
		if !b.priced && (b.replies > 0 || b.usage != usage{}) {
			s.Unpriced[b.origin.Model] += b.replies
		}
		cost := b.total()
		if cost == 0 {
			continue
		}
		s.Total += cost
		s.ByKind.add(&b.cost)
		s.ByModel[b.origin.Model] += cost
		projects[b.origin.Project] += cost
		if b.origin.Agent {
			s.Subagent += cost
		}
		if b.origin.Skill != 0 {
			skills[b.origin.Skill] += cost
		}
	}

	s.ByProject = []Project{}
	for _, folder := range DearestFirst(projects) {
		s.ByProject = append(s.ByProject, Project{Folder: folder, Cost: projects[folder]})
	}
	s.BySkill = []Skill{}
	for _, hash := range DearestFirst(skills) {
		s.BySkill = append(s.BySkill, Skill{Hash: hash, Cost: skills[hash]})
	}
	s.Days = []Day{}
	for _, bills := range byDay(bills) {
		day := Day{Date: bills[0].date}
		for _, b := range bills {
			day.Replies += b.replies
			day.ByKind.add(&b.cost)
		}
		day.Cost = day.ByKind.Sum()
		s.Days = append(s.Days, day)
	}
}

// byDay groups the bills that have a cost, oldest day first.
func byDay(bills []*bill) [][]*bill {
	dated := map[metric.Date][]*bill{}
	for _, b := range bills {
		if b.total() != 0 {
			dated[b.date] = append(dated[b.date], b)
		}
	}
	var days [][]*bill
	for _, date := range slices.Sorted(maps.Keys(dated)) {
		days = append(days, dated[date])
	}
	return days
}

// DearestFirst returns the keys of some costs, in falling order of cost.
func DearestFirst[K string | uint64](costs map[K]Money) []K {
	keys := slices.Sorted(maps.Keys(costs))
	sort.SliceStable(keys, func(i, j int) bool { return costs[keys[i]] > costs[keys[j]] })
	return keys
}
