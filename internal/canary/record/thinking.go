package record

import "math"

// LogScale is what logarithms are multiplied by, to be counted as whole numbers.
const LogScale = 1000

// countLength counts one length of thinking, which is above zero: that there is
// one, how long it is, and its logarithm.
func (t *Tally) countLength(count, length, logs Counter, n int64) {
	t.count(count, 1)
	t.count(length, n)
	t.count(logs, int64(math.Round(LogScale*math.Log(float64(n)))))
}
