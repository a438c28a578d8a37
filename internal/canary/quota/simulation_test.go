package quota

import (
	"cmp"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/price"
)

var (
	trials    = flag.Int("trials", 1, "simulated users of each kind")
	daily     = flag.Bool("daily", false, "look for false alarms after every working day, as check does")
	firstSeed = flag.Uint64("seed", 0, "of the first simulated user")
)

// The simulation starts on a Monday, and its users work on weekdays.
var monday = metric.DateOf(time.Date(2026, 11, 2, 0, 0, 0, 0, time.UTC))

var simulatedModels = [...]string{"claude-opus-5-5", "claude-sonnet-5", "claude-haiku-4-5", "claude-opus-5-6"}

// A habit is how somebody works on a day.
type habit struct {
	models    [len(simulatedModels)]float64 // the shares of sessions
	misses    float64                       // the share of replies that write the whole cache again
	output    float64                       // tokens a reply
	sessions  int
	fast      float64 // the share of sessions
	elsewhere shape
}

// A shape is a way to use the account that leaves nothing in the logs.
type shape int

const (
	nowhere  shape = iota
	bursts         // a few times a day, 2 to 15% at once
	chat           // a small message every few minutes of the day
	evenings       // after work
	laptop         // sessions like those here, at times of their own
	someDays       // on half of the days, 10 to 60% on top of each reply
)

// A meterKind is how a reading comes about.
type meterKind int

const (
	afterReply   meterKind = iota
	beforeReply            // it lacks the reply that it comes with
	largeReplies           // a fifth as many, so that each moves the meter by points
)

// A person is a kind of user.
type person struct {
	name   string
	fill   float64 // the share of the five-hour limit that an ordinary window takes
	every  int     // replies between readings
	always shape   // use elsewhere
	meter  meterKind
	change func(*habit) // what is different from the day of the change
}

// A charge is one request on the account.
type charge struct {
	seconds int64
	weight  float64        // in the plan's own units
	record  *record.Record // nil if it was made elsewhere
}

// A world is one user's account, under a plan whose weights the estimator isn't told.
type world struct {
	rng      *rand.Rand
	weights  [len(simulatedModels)][4]float64 // of input, output, cache reads and cache writes, against their prices
	stride   int                              // how many ordinary replies one stands for
	usual    float64                          // the weight of an ordinary window
	records  []*record.Record
	readings []history.Reading
}

func (w *world) between(low, high float64) float64 { return low + (high-low)*w.rng.Float64() }
func (w *world) spread(sd float64) float64         { return math.Exp(sd * w.rng.NormFloat64()) }

// session returns the requests of a session that starts at a time, with a context that grows.
func (w *world) session(h habit, at int64) (uses []charge) {
	model := 0
	for u := w.rng.Float64(); u > h.models[model]; model++ {
		u -= h.models[model]
	}
	fast := model == 0 && w.rng.Float64() < h.fast
	output := h.output * w.spread(0.3)
	var context int64
	for range (25 + w.rng.IntN(60)) / w.stride {
		at += int64(w.stride) * (5 + int64(35*w.rng.ExpFloat64()))
		if w.rng.IntN(25) == 0 {
			at += int64(600 * w.rng.ExpFloat64())
		}
		q := price.Request{Model: simulatedModels[model], Day: monday.Time(), Input: 5, Output: int64(output * w.spread(0.9)), CacheRead: context, CacheWrite1h: int64(1200 * w.spread(0.9))}
		if context == 0 || w.rng.Float64() < h.misses {
			q.CacheRead, q.CacheWrite1h = 0, q.CacheWrite1h+max(context, 20_000)
		}
		context = q.CacheRead + q.CacheWrite1h
		r := &record.Record{Seconds: at, Origin: &record.Origin{Context: record.Context{Model: q.Model}, Fast: fast}}
		r.Tally.Add(record.CounterID(record.Replies), 1)
		r.Tally.Add(record.CounterID(record.InputTokens), q.Input)
		r.Tally.Add(record.CounterID(record.OutputTokens), q.Output)
		r.Tally.Add(record.CounterID(record.CacheReadTokens), q.CacheRead)
		r.Tally.Add(record.CounterID(record.CacheWrite1hTokens), q.CacheWrite1h)
		u := charge{seconds: at, record: r}
		if !fast { // which is paid for apart
			c, _ := price.Table{}.Cost(q)
			k := w.weights[model]
			u.weight = k[0]*c.Input + k[1]*c.Output + k[2]*c.CacheRead + k[3]*c.CacheWrite1h
		}
		uses = append(uses, u)
	}
	return uses
}

// day returns a day's requests, here and elsewhere, in the order of time.
func (w *world) day(h habit, midnight int64) (uses []charge) {
	hour := func(from, to float64) int64 { return midnight + int64(3600*w.between(from, to)) }
	for range h.sessions - 1 + w.rng.IntN(3) {
		uses = append(uses, w.session(h, hour(8, 17))...)
	}
	extra := 0.0
	switch h.elsewhere {
	case bursts:
		for range w.rng.IntN(5) {
			uses = append(uses, charge{seconds: hour(8, 19), weight: w.usual * w.between(0.04, 0.3)})
		}
	case chat:
		for range 60 + w.rng.IntN(80) {
			uses = append(uses, charge{seconds: hour(8, 19), weight: w.usual * 0.006 * w.spread(0.5)})
		}
	case evenings:
		for range 20 {
			uses = append(uses, charge{seconds: hour(19, 23), weight: w.usual * 0.03})
		}
	case laptop:
		for range 1 + w.rng.IntN(3) {
			for _, u := range w.session(h, hour(8, 17)) {
				uses = append(uses, charge{seconds: u.seconds, weight: u.weight})
			}
		}
	case someDays:
		extra = w.between(0.1, 0.6) * float64(w.rng.IntN(2))
	case nowhere:
	}
	for i := range uses {
		uses[i].weight *= 1 + extra
	}
	slices.SortStableFunc(uses, func(a, b charge) int { return cmp.Compare(a.seconds, b.seconds) })
	return uses
}

// live simulates some days. From day change on, the two limits are times factors.
func (p person) live(seed uint64, days, change int, factors [2]float64) *world {
	w := &world{rng: rand.New(rand.NewPCG(seed, 21)), stride: 1}
	if p.meter == largeReplies {
		w.stride = 5
	}
	kinds := [4]float64{w.spread(0.4), w.spread(0.4), max(0, w.between(-0.3, 1.2)), w.spread(0.4)}
	for m := range w.weights {
		model := w.spread(0.4)
		for k := range kinds {
			w.weights[m][k] = model * kinds[k] * w.spread(0.1)
		}
	}
	h := habit{models: [...]float64{0.7, 0.25, 0.05, 0}, misses: 0.02, output: 400, sessions: 4}
	for range 4 {
		for _, u := range w.day(h, 0) {
			w.usual += u.weight / 8
		}
	}
	h.elsewhere = p.always
	meters := [2]struct {
		name       string
		size, used float64
		resets     int64
	}{{name: FiveHour, size: w.usual / p.fill}, {name: SevenDay, size: 12 * w.usual / p.fill}}
	for d := range days {
		if d == change {
			meters[0].size *= factors[0]
			meters[1].size *= factors[1]
			if p.change != nil {
				p.change(&h)
			}
		}
		if d%7 >= 5 {
			continue
		}
		for _, u := range w.day(h, dateOf(d).Time().Unix()) {
			for i, length := range [2]int64{5 * 3600, 7 * 86400} {
				if u.seconds >= meters[i].resets {
					meters[i].used, meters[i].resets = 0, u.seconds/600*600+length
				}
			}
			if meters[0].used >= 100 || meters[1].used >= 100 {
				continue
			}
			read := u.record != nil && w.rng.IntN(p.every) == 0
			for i := range meters {
				m := &meters[i]
				shown := m.used
				m.used += 100 * u.weight / m.size
				if p.meter != beforeReply {
					shown = m.used
				}
				r := history.Reading{Seconds: u.seconds, Limit: m.name, Percent: min(100, math.Floor(shown)), Resets: m.resets}
				seen := slices.ContainsFunc(w.readings[max(0, len(w.readings)-40):], func(s history.Reading) bool {
					return s.Limit == r.Limit && s.Percent == r.Percent && s.Resets == r.Resets
				})
				if read && !seen {
					w.readings = append(w.readings, r)
				}
			}
			if u.record != nil {
				w.records = append(w.records, u.record)
			}
		}
	}
	w.readings = history.MergeReadings(w.readings)
	return w
}

// look returns what the user is told at the end of a day.
func (w *world) look(day int) []Limit {
	var usage Usage
	end := dateOf(day + 1).Time().Unix()
	for _, r := range w.records {
		if r.Seconds < end {
			usage.Add(r)
		}
	}
	readings := slices.DeleteFunc(slices.Clone(w.readings), func(r history.Reading) bool { return r.Seconds >= end })
	return usage.Summarize(readings, spend.Options{Until: dateOf(day), Zone: time.UTC}, nil).Limits
}

func dateOf(day int) metric.Date { return monday + metric.Date(day) }

// workday returns the number of the nth working day.
func workday(n int) int { return n/5*7 + n%5 }

func starts(s shape) func(*habit) { return func(h *habit) { h.elsewhere = s } }

func toSonnet(h *habit)   { h.models = [...]float64{0.1, 0.85, 0.05, 0} }
func moreMisses(h *habit) { h.misses = 0.15 }

// The kinds of user, by the rows of the manual's table.
var people = map[string][]person{
	"ordinary": {
		{"alone", 0.5, 1, nowhere, afterReply, nil},
		{"heavy", 0.9, 1, bursts, afterReply, nil},
		{"bursts", 0.5, 1, bursts, afterReply, nil},
		{"chat", 0.5, 1, chat, afterReply, nil},
		{"evenings", 0.5, 1, evenings, afterReply, nil},
		{"laptop", 0.5, 1, laptop, afterReply, nil},
		{"bursts, every fifth reply", 0.5, 5, bursts, afterReply, nil},
		{"laptop, every fifth reply", 0.5, 5, laptop, afterReply, nil},
		{"a reply behind", 0.5, 1, bursts, beforeReply, nil},
		{"large replies", 0.6, 1, bursts, largeReplies, nil},
	},
	"new habit": {
		{"to Sonnet", 0.5, 1, bursts, afterReply, toSonnet},
		{"to Sonnet, large replies", 0.6, 1, bursts, largeReplies, toSonnet},
		{"cache misses", 0.4, 3, bursts, afterReply, moreMisses},
		{"cache misses, a reply behind", 0.4, 1, bursts, beforeReply, moreMisses},
		{"more output", 0.4, 3, bursts, afterReply, func(h *habit) { h.output *= 4 }},
		{"more work", 0.4, 1, chat, afterReply, func(h *habit) { h.sessions *= 2 }},
		{"less work", 0.5, 1, chat, afterReply, func(h *habit) { h.sessions /= 2 }},
		{"fast mode", 0.5, 1, bursts, afterReply, func(h *habit) { h.fast = 0.5 }},
	},
	"new elsewhere": {
		{"bursts start", 0.5, 1, nowhere, afterReply, starts(bursts)},
		{"chat starts", 0.5, 1, nowhere, afterReply, starts(chat)},
		{"laptop starts", 0.5, 5, nowhere, afterReply, starts(laptop)},
		{"chat starts, large replies", 0.6, 1, nowhere, largeReplies, starts(chat)},
		{"chat stops", 0.5, 5, chat, afterReply, starts(nowhere)},
		{"laptop stops", 0.5, 1, laptop, afterReply, starts(nowhere)},
	},
	"little data": {
		{"light", 0.1, 1, bursts, afterReply, nil},
		{"few readings", 0.5, 30, bursts, afterReply, nil},
		{"few readings, chat starts", 0.5, 30, nowhere, afterReply, starts(chat)},
		{"few readings, laptop starts", 0.5, 30, nowhere, afterReply, starts(laptop)},
	},
	"in step": {
		{"some days", 0.5, 1, someDays, afterReply, nil},
		{"some days, large replies", 0.6, 1, someDays, largeReplies, nil},
		{"starts", 0.5, 1, nowhere, afterReply, starts(someDays)},
	},
	"new model": {{"all work", 0.5, 1, bursts, afterReply, func(h *habit) { h.models = [...]float64{0, 0, 0, 1} }}},
}

// A score counts users.
type score struct {
	users         int
	found         [2]int // a cut of that limit alone was told within five working days, and dated to one
	comfort       int    // a cut was ruled out; of two for each user
	larger        int    // a five-hour limit that grew by half was told
	alarms, quiet int    // in 60 days without a change, one was told; or a cut was ruled out at the end
}

// try simulates one user with each limit cut, with a larger limit, and with no change.
func (s *score) try(p person, seed uint64) {
	n := 10 + int(seed%15) // working days before the change
	week := func(factors ...float64) []Limit {
		return p.live(seed, workday(n+5), workday(n), [2]float64(factors)).look(workday(n + 4))
	}
	s.users++
	for i, l := range []Limit{week(cut, 1)[0], week(1, cut)[1]} {
		s.found[i] += count(l.State == Smaller && dateOf(workday(n-1)) <= *l.Date && *l.Date <= dateOf(workday(n+1)))
		s.comfort += count(l.State == Same)
	}
	s.larger += count(week(1.5, 1)[0].State == Larger)

	w := p.live(seed, 60, workday(n), [2]float64{1, 1})
	alarmed := false
	for i := 7; workday(i) < 60 && !alarmed; i++ {
		if *daily || i == n+4 || workday(i+1) >= 60 {
			alarmed = slices.ContainsFunc(w.look(workday(i)), func(l Limit) bool { return len(l.Changes) > 0 })
		}
	}
	s.alarms += count(alarmed)
	s.quiet += count(w.look(59)[0].State == Same)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// TestSimulation holds the estimator to its targets. With -v it prints the manual's table.
func TestSimulation(t *testing.T) {
	for row, kinds := range people {
		t.Run(row, func(t *testing.T) {
			if testing.Short() {
				kinds = kinds[:1]
			}
			var s score
			for k, p := range kinds {
				for i := range *trials {
					s.try(p, *firstSeed+uint64(k**trials+i))
				}
			}
			t.Logf("%s: %+v", row, s)
			// Nothing can tell use in exact step from a cut, once it has lasted four days.
			if row != "in step" && (s.alarms*100 > s.users*2 || s.comfort*100 > 2*s.users*2) {
				t.Error("over 2% of false alarms, or of false comfort")
			}
			if row == "ordinary" && min(s.found[0], s.found[1], s.larger, s.quiet)*100 < s.users*90 {
				t.Error("under 90% of right answers")
			}
		})
	}
}
