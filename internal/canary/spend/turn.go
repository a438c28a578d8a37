package spend

import (
	"slices"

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

// The outcomes of a turn.
const (
	turnCost      = iota // in dollars
	turnSeconds          // until the end of its last reply
	turnCorrected        // 1 if the user interrupted it, or corrected it in the next prompt

	numOutcomes
)

// A sample is the sums of some turns.
type sample struct {
	turns float64
	sums  [numOutcomes]float64
}

// add adds other, or with a sign of -1 takes it away.
func (s *sample) add(other *sample, sign float64) {
	s.turns += sign * other.turns
	for outcome, sum := range other.sums {
		s.sums[outcome] += sign * sum
	}
}

// A cell is one session's turns of one choice in one stratum.
type cell struct {
	choice
	stratum
	sample
}

// turnSums holds the cells of each session that has any.
type turnSums struct{ sessions [][]cell }

// addSession cuts a session into turns, each from one prompt to the next.
func (t *turnSums) addSession(steps []step) {
	var cells []cell
	end := len(steps)
	for start, s := range slices.Backward(steps) {
		if s.turns == 0 || s.origin.Agent {
			continue
		}
		if turn, ok := turnOf(steps[start:end]); ok {
			if end < len(steps) && steps[end].corrections > 0 {
				turn.sums[turnCorrected] = 1
			}
			cells = addCell(cells, &turn)
		}
		end = start
	}
	if len(cells) > 0 {
		t.sessions = append(t.sessions, cells)
	}
}

func addCell(cells []cell, turn *cell) []cell {
	for i := range cells {
		if cells[i].choice == turn.choice && cells[i].stratum == turn.stratum {
			cells[i].add(&turn.sample, 1)
			return cells
		}
	}
	return append(cells, *turn)
}

// turnOf sums one turn, with its subagents. It is not ok if no model answered, or
// if its cost or its order is unknown.
func turnOf(steps []step) (turn cell, ok bool) {
	var cost Money
	var seconds int64
	reached := steps[0].seconds
	for i := range steps {
		s := &steps[i]
		if !ordered(s.origin) || s.replies > 0 && !s.bill.priced {
			return cell{}, false
		}
		cost += s.cost
		if s.interrupts > 0 && !s.origin.Agent {
			turn.sums[turnCorrected] = 1
		}
		if s.replies == 0 {
			continue
		}
		if end := s.seconds + s.streamSeconds; end > reached {
			seconds += min(end-reached, longestWait)
			reached = end
		}
		if !ok && !s.origin.Agent {
			ok = true
			turn.choice = choice{s.origin.Model, s.origin.Effort}
			turn.stratum = stratum{s.origin.Project, s.origin.Task, min(s.usage.context()/100_000, 2)}
		}
	}
	turn.turns = 1
	turn.sums[turnCost] = cost.USD()
	turn.sums[turnSeconds] = float64(seconds)
	return turn, ok
}
