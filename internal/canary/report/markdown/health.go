package markdown

import (
	"math"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
)

// healthLines draws daily health, a block for each active day.
func healthLines(c *report.Charts) []string {
	const fewDays, perLine = 6, 72
	if len(c.Health) < fewDays {
		return nil
	}
	// At least one standard deviation each way, so that calm days look calm.
	reach := 1.0
	for _, p := range c.Health {
		reach = max(reach, math.Abs(p.Value))
	}
	levels := []rune("▁▂▃▄▅▆▇█")
	var strip []rune
	for i, p := range c.Health {
		for _, edge := range []metric.Date{c.Split, c.SplitEnd} {
			if i > 0 && c.Health[i-1].Date < edge && edge <= p.Date {
				strip = append(strip, '|')
			}
		}
		level := '·'
		if p.Known {
			level = levels[min(int((p.Value/reach+1)/2*float64(len(levels))), len(levels)-1)]
		}
		strip = append(strip, level)
	}
	key := "taller is better"
	if slices.Contains(strip, '·') {
		key += "; · is unknown"
	}
	lines := []string{"Health on each active day, " + c.From.String() + " to " + c.Until.String() + " (" + key + ")"}
	for line := range slices.Chunk(strip, perLine) {
		lines = append(lines, string(line))
	}
	if c.SplitEnd != 0 {
		return append(lines, "| "+c.SplitLabel+", and the recovery, "+report.ShortDate(c.SplitEnd))
	}
	if c.Split != 0 {
		lines = append(lines, "| "+c.SplitLabel)
	}
	return lines
}
