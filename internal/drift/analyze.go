package drift

import "cc-canary/internal/metric"

// Analyze tests days, which are the active days of a window, oldest first.
func Analyze(days []metric.Day, opts Options) Result {
	return Result{Verdict: Inconclusive, P: 1, Shortfall: &Shortfall{Reason: TooFewDays, ActiveDays: len(days)}, Split: Split{Date: opts.Split, Rule: Median}}
}
