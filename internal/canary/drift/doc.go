// Package drift decides whether the metrics of one person's history changed, when,
// by how much and why.
//
// [Analyze] takes these steps, each in the files named:
//
//  1. Each metric becomes one or more daily series (measure, thinking, covariate).
//  2. The allowed chance of a false alarm is divided among them (budget).
//  3. Each is searched for steps and dips (detect, model), which must be more than
//     other calls rising (dilution) or searches replacing reads (substitution).
//  4. Changes on about the same days are joined and dated (episode, findings).
//  5. Earlier days are replayed, so that no alarm just vanishes (past).
//  6. Each change is given a cause (breakdown, cause).
//  7. The findings give the verdict, or what is ruled out does (verdict, bound, shortfall).
//
// [CompareExposed] tests one metric on days that are known beforehand.
//
// Every threshold stands in policy.go, and the statistics are in package stats.
// docs/canary/method.md describes the method and its measured error rates.
//
// The package takes days of counts and returns values, never prose. It does no I/O,
// and the same days give the same result on every run. A change is always a factor,
// after over before: 0.3 is a fall of 70%, and 1 is no change. No number in a result is
// NaN or infinite; one that can't be computed is nil. A date that doesn't apply is 0.
// The only private strings are the fields named Project.
package drift
