package demo

import (
	"math"
	"math/rand/v2"
)

// dice make every random choice of a history, from its seed.
type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool { return d.Float64() < p }

// around returns a log-normal number with the given mean.
func (d dice) around(mean, spread float64) float64 {
	return mean * math.Exp(spread*d.NormFloat64()-spread*spread/2)
}

// count is around for whole numbers, rounded at random to keep the mean.
func (d dice) count(mean, spread float64) int { return int(d.around(mean, spread) + d.Float64()) }

func pick[T any](d dice, from []T) T { return from[d.IntN(len(from))] }

// sessions returns how many sessions a day has.
func (d dice) sessions(daysAgo int) int {
	if weekday := daysAgo % 7; weekday == 5 || weekday == 6 {
		return d.IntN(4) / 3
	}
	return 2 + d.IntN(3)
}

// dailyNoise is how a day's work differs from the usual, in logarithms. It is an AR(1)
// process: it carries over in part to the next day, as real work does.
type dailyNoise struct{ reading, thinking float64 }

func (n *dailyNoise) step(d dice) {
	n.reading = 0.25*n.reading + 0.13*d.NormFloat64()
	n.thinking = 0.25*n.thinking + 0.13*d.NormFloat64()
}
