// Package drift decides whether the metrics of a history changed, when, by how
// much and why.
//
// It takes days of counts and returns values, never prose. It does no I/O, and
// the same days give the same result on every run. docs/canary/method.md describes
// the statistics and their measured error rates.
//
// A change is always a factor, after over before: 0.3 is a fall of 70%, and 1
// is no change. No number in a result is NaN or infinite; one that can't be
// computed is nil. A date that doesn't apply is 0. The only private strings are
// the fields named Project.
package drift
