package spend

import (
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// longestWait is the most that one gap adds to the time of a turn, in seconds.
// A longer one is mostly a question that waited for the user.
const longestWait = 5 * 60

// A choice is what the user can pick for a turn.
type choice struct{ model, effort string }

// A stratum is turns that are comparable work. All three parts are settled before
// the model answers, so none is an effect of the turn's own choice.
type stratum struct {
	project string
	task    record.Task
	context int64 // at the turn's start: 0 under 100,000 tokens, 1 under 200,000, else 2
}

// An outcome is something that is summed over turns.
type outcome int

const (
	turns     outcome = iota
	replies           // the subagents' too
	spent             // in [Money]
	seconds           // until the end of the turn's last reply
	corrected         // 1 if the user interrupted the turn, or corrected it in the next prompt

	numOutcomes
)

// A turn is a prompt and all that followed until the next, in subagents too.
type turn struct {
	outcomes [numOutcomes]float64
	session  int
	date     metric.Date
	choice   choice
	stratum  stratum
}

// A turnList holds the turns of one session after another.
type turnList []*turn

func (l turnList) sum(o outcome) (sum float64) {
	for _, t := range l {
		sum += t.outcomes[o]
	}
	return sum
}

// addSession cuts a session into turns.
func (l *turnList) addSession(steps []*step) {
	session := len(*l)
	end := len(steps)
	for start, s := range slices.Backward(steps) {
		if s.agent || !s.has(record.Turns) {
			continue
		}
		t := turnOf(steps[start:end])
		if t != nil {
			t.session = session
			if end < len(steps) && steps[end].has(record.Corrections) {
				t.outcomes[corrected] = 1
			}
			*l = append(*l, t)
		}
		end = start
	}
}

// turnOf sums one turn. It returns nil if no model answered, or if the turn's cost
// or its order is unknown.
func turnOf(steps []*step) *turn {
	first := slices.IndexFunc(steps, func(s *step) bool { return !s.agent && s.has(record.Replies) })
	if first < 0 {
		return nil
	}
	s := steps[first]
	t := &turn{
		outcomes: [numOutcomes]float64{turns: 1}, date: s.bill.date,
		choice: choice{s.model, s.effort}, stratum: stratum{s.project, s.task, min(s.usage.context()/100_000, 2)},
	}
	reached := steps[0].seconds
	for _, s := range steps {
		if !s.ordered || s.cost == 0 && s.has(record.Replies) && s.bill.isUnpriced() {
			return nil
		}
		t.outcomes[spent] += float64(s.cost)
		if s.has(record.Interrupts) && !s.agent {
			t.outcomes[corrected] = 1
		}
		if s.has(record.Replies) {
			end := max(reached, s.seconds+s.get(record.StreamSeconds))
			t.outcomes[replies]++
			t.outcomes[seconds] += float64(min(end-reached, longestWait))
			reached = end
		}
	}
	return t
}
