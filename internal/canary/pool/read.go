// Package pool makes one report of several people's JSON reports: each person's
// verdict, and what they have in common.
//
// It reads and checks the reports, has [Analyze] test them, and
// gives the result as a document, which any renderer can show. It does
// no I/O and never learns a file's name, so none can reach the shared page.
// Whatever a report says is untrusted: only model names and client versions
// pass through as text.
package pool

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	jsonreport "cc-canary/internal/canary/report/json"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/price"
)

// MaxBytes is the size of the largest file worth reading. A year of daily work
// makes about 300 KB, or twice that in UTF-16.
const MaxBytes = 16 << 20

// A Person is the part of a JSON report that a pool reads, which every release wrote alike.
type Person struct {
	// These only tell two people's reports apart.
	Totals jsonreport.Totals `json:"totals"`
	Input  jsonreport.Input  `json:"input"`

	Demo     bool             `json:"demo"`
	Verdict  drift.Verdict    `json:"verdict"`
	Findings []drift.Finding  `json:"findings"`
	Days     []jsonreport.Day `json:"days"`
	Evidence drift.Evidence   `json:"evidence"` // without it a person has a verdict, but no part in the shared test
}

// last returns the person's last active day, or 0.
func (p *Person) last() metric.Date {
	if len(p.Days) == 0 {
		return 0
	}
	return p.Days[len(p.Days)-1].Date
}

// verdicts are all verdicts, the gravest first.
var verdicts = []drift.Verdict{drift.Confirmed, drift.Suspected, drift.Inconclusive, drift.Holding}

// Read returns the person whose JSON report is in data, which may be in UTF-8 or UTF-16, and in
// the code fence that a chat message puts round it. An error is worded to follow the file's name.
func Read(data []byte) (*Person, error) {
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("it is not a JSON report: %w", err)
	}
	inner, fenced := strings.CutPrefix(strings.TrimSpace(text), "```")
	if fenced {
		text = strings.TrimSuffix(strings.TrimPrefix(inner, "json"), "```")
	}
	err = identify(text)
	if err != nil {
		return nil, err
	}
	p := &Person{}
	err = json.Unmarshal([]byte(text), p)
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if ok { // its own words are those of Go's types
		err = fmt.Errorf("%s can't be a JSON %.40s", wrong.Field, wrong.Value)
	}
	err = cmp.Or(err, p.check())
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %s; ask for a new one", plaintext.Clip(err.Error(), 120))
	}
	// Earlier releases wrote private models' names, and two people's aliases are not one model.
	for i, day := range p.Evidence.Days {
		if day.Model != "" {
			p.Evidence.Days[i].Model = price.Shareable(day.Model)
		}
	}
	return p, nil
}

// identify returns an error unless text is a report of a version that this release reads. It
// decodes no other field, as a newer schema may give those other types, and must still be named.
func identify(text string) error {
	const howToMake = "make one with `canary report --format json`"
	var header struct {
		Schema   float64 `json:"schema"` // also 1.0, as other tools rewrite it
		Verdict  string  `json:"verdict"`
		Evidence struct {
			Version int `json:"version"`
		} `json:"evidence"`
	}
	err := json.Unmarshal([]byte(text), &header)
	syntax, malformed := errors.AsType[*json.SyntaxError](err)
	start := strings.TrimSpace(text)
	switch {
	case start == "":
		return errors.New("it is empty; " + howToMake)
	case start[0] != '{' && strings.Contains(text, "<!-- cc-canary "):
		return errors.New("it is a Markdown or HTML report, and a pool takes JSON; " + howToMake)
	case start[0] != '{':
		return fmt.Errorf("it is not a JSON report, as it starts with %.20q; %s", start, howToMake)
	case malformed:
		line := 1 + strings.Count(text[:min(int(syntax.Offset), len(text))], "\n")
		return fmt.Errorf("it is not valid JSON, at line %d: %w; %s", line, err, howToMake)
	case header.Schema > jsonreport.Schema:
		return fmt.Errorf("it has the newer schema %v, and this canary reads up to %d; update the skill", header.Schema, jsonreport.Schema)
	case header.Schema < 1, err == nil && header.Verdict == "":
		return errors.New("it is JSON but not a report, as it lacks a number for its schema, or a verdict; " + howToMake)
	case header.Evidence.Version > drift.EvidenceVersion:
		return fmt.Errorf("its evidence has the newer version %d, and this canary reads up to %d; update the skill", header.Evidence.Version, drift.EvidenceVersion)
	}
	return nil
}

// check returns an error for what no release writes.
func (p *Person) check() error {
	const huge = 1e3
	e := &p.Evidence
	switch {
	case !slices.Contains(verdicts, p.Verdict):
		return fmt.Errorf("%.40q is not a verdict", p.Verdict)
	case e.Version < 1 && len(e.Days) > 0:
		return errors.New("its evidence has no version")
	case len(e.Scales) != len(e.Metrics), slices.ContainsFunc(e.Scales, func(s float64) bool { return s <= 0 || s >= huge }):
		return errors.New("its evidence lacks a possible scale for each metric")
	}
	if slices.ContainsFunc(p.Findings, func(f drift.Finding) bool { return !plausible(f.Date) }) {
		return errors.New("a finding lacks a possible date")
	}
	for _, d := range e.Days {
		if len(d.Scores) != len(e.Metrics) || slices.ContainsFunc(d.Scores, func(s float64) bool { return math.Abs(s) >= huge }) ||
			len(d.Weights) != len(e.Metrics) || slices.ContainsFunc(d.Weights, func(w float64) bool { return w < 0 || w > 1 }) {
			return fmt.Errorf("its evidence lacks a possible score and weight for each metric on %s", d.Date)
		}
	}
	return cmp.Or(checkDates(p.Days, func(d jsonreport.Day) metric.Date { return d.Date }), checkDates(e.Days, func(d drift.EvidenceDay) metric.Date { return d.Date }))
}

// plausible keeps dates close enough for a chart, which has a place for each day between the first and the last.
func plausible(d metric.Date) bool { return d.Time().Year() >= 2020 && d.Time().Year() <= 2099 }

// checkDates returns an error for days that are implausible or out of order.
func checkDates[Day any](days []Day, date func(Day) metric.Date) error {
	for i, day := range days {
		if !plausible(date(day)) {
			return fmt.Errorf("it has the date %s, and a pool takes the years 2020 to 2099", date(day))
		} else if i > 0 && date(day) <= date(days[i-1]) {
			return fmt.Errorf("its days are out of order on %s", date(day))
		}
	}
	return nil
}
