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
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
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

// A Person is what a pool needs of one report.
type Person struct {
	verdict  drift.Verdict
	demo     bool
	days     []jsonreport.Day
	findings []drift.Finding
	evidence drift.Evidence
	digest   uint64 // of the report's content, however it was saved
}

// saved is the part of a JSON report that a pool reads, which every release wrote alike.
type saved struct {
	Schema   int              `json:"schema"`
	Demo     bool             `json:"demo"`
	Verdict  drift.Verdict    `json:"verdict"`
	Findings []drift.Finding  `json:"findings"`
	Days     []jsonreport.Day `json:"days"`
	Evidence drift.Evidence   `json:"evidence"`

	// These only tell two people's reports apart.
	Totals jsonreport.Totals `json:"totals"`
	Input  jsonreport.Input  `json:"input"`
}

const howToMake = "make one with `canary report --format json`"

// Read returns the person whose JSON report is in data, which may be in UTF-8
// or UTF-16. An error is worded to follow the file's name.
func Read(data []byte) (*Person, error) {
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("it is not a JSON report: %w", err)
	}
	doc, err := decode(unfenced(text))
	if err != nil {
		return nil, err
	}
	err = check(doc)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w; ask for a new one", err)
	}
	// Earlier releases wrote private models' names, and two people's aliases are not one model.
	for i := range doc.Evidence.Days {
		day := &doc.Evidence.Days[i]
		if day.Model != "" {
			day.Model = price.Shareable(day.Model)
		}
	}
	digest := xxhash.New()
	err = json.NewEncoder(digest).Encode(doc)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w; ask for a new one", err)
	}
	return &Person{doc.Verdict, doc.Demo, doc.Days, doc.Findings, doc.Evidence, digest.Sum64()}, nil
}

// unfenced returns text without the code fence that a chat message puts round
// it.
func unfenced(text string) string {
	inner, ok := strings.CutPrefix(strings.TrimSpace(text), "```")
	if ok {
		return strings.TrimSuffix(strings.TrimPrefix(inner, "json"), "```")
	}
	return text
}

// A header is what every release's reports are known by.
type header struct {
	Schema   json.Number `json:"schema"` // also 1.0 or "1", as other tools rewrite it
	Evidence struct {
		Version int `json:"version"`
	} `json:"evidence"`
}

func decode(text string) (*saved, error) {
	switch start := strings.TrimSpace(text); {
	case start == "":
		return nil, errors.New("it is empty; " + howToMake)
	case start[0] != '{' && strings.Contains(text, "<!-- cc-canary "):
		return nil, errors.New("it is a Markdown or HTML report, and a pool takes JSON; " + howToMake)
	case start[0] != '{':
		return nil, fmt.Errorf("it is not a JSON report, as it starts with %.20q; %s", start, howToMake)
	}

	var doc saved
	err := json.Unmarshal([]byte(text), &doc)
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if ok {
		line := 1 + strings.Count(text[:min(int(syntax.Offset), len(text))], "\n")
		return nil, fmt.Errorf("it is not valid JSON, at line %d: %w; %s", line, err, howToMake)
	}
	schema := doc.Schema
	evidence := doc.Evidence.Version
	if err != nil {
		// A newer schema may give a field another type, and must still be named.
		var h header
		_ = json.Unmarshal([]byte(text), &h) // what can't be read stays 0
		number, _ := h.Schema.Float64()
		schema = int(min(number, math.MaxInt32))
		evidence = h.Evidence.Version
	}
	switch {
	case schema > jsonreport.Schema:
		return nil, fmt.Errorf("it has the newer schema %d, and this canary reads up to %d; update the skill", schema, jsonreport.Schema)
	case schema < 1, err == nil && doc.Verdict == "":
		return nil, errors.New("it is JSON but not a report, as it lacks a schema or a verdict; " + howToMake)
	case evidence > drift.EvidenceVersion:
		return nil, fmt.Errorf("its evidence has the newer version %d, and this canary reads up to %d; update the skill", evidence, drift.EvidenceVersion)
	case err != nil:
		return nil, fmt.Errorf("it is damaged: %s; ask for a new one", fault(err))
	}
	return &doc, nil
}

// fault says what is wrong with a value, without the names of Go's types.
func fault(err error) string {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if ok {
		return fmt.Sprintf("%s can't be a JSON %.40s", wrong.Field, wrong.Value)
	}
	return plaintext.Clip(err.Error(), 120)
}

// check returns an error for what no release writes.
func check(doc *saved) error {
	if !slices.Contains(verdicts(), doc.Verdict) {
		return fmt.Errorf("%.40q is not a verdict", doc.Verdict)
	}
	// Without evidence a person has a verdict, but no part in the shared test.
	e := &doc.Evidence
	if e.Version != 0 || len(e.Days) > 0 {
		err := checkEvidence(e)
		if err != nil {
			return err
		}
	}
	var dates []metric.Date
	for i, d := range doc.Days {
		if i > 0 && d.Date <= dates[i-1] {
			return fmt.Errorf("its days are out of order on %s", d.Date)
		}
		dates = append(dates, d.Date)
	}
	for _, d := range doc.Evidence.Days {
		dates = append(dates, d.Date)
	}
	for _, f := range doc.Findings {
		dates = append(dates, f.Date)
	}
	// A chart has a place for each day between the first date and the last.
	for _, d := range dates {
		year := d.Time().Year()
		if year < 2020 || year > 2099 {
			return fmt.Errorf("it has the date %s, and a pool takes the years 2020 to 2099", d)
		}
	}
	return nil
}

// checkEvidence returns an error for evidence that can't be pooled.
func checkEvidence(e *drift.Evidence) error {
	const huge = 1e3
	switch {
	case e.Version < 1:
		return errors.New("it has no evidence")
	case len(e.Scales) != len(e.Metrics):
		return errors.New("its evidence lacks a scale for each metric")
	case slices.ContainsFunc(e.Scales, func(s float64) bool { return s <= 0 || s >= huge }):
		return errors.New("its evidence has an impossible scale")
	}
	for i, d := range e.Days {
		switch {
		case i > 0 && d.Date <= e.Days[i-1].Date:
			return fmt.Errorf("its evidence is out of order on %s", d.Date)
		case len(d.Scores) != len(e.Metrics) || len(d.Weights) != len(e.Metrics):
			return fmt.Errorf("its evidence lacks a score and a weight for each metric on %s", d.Date)
		case slices.ContainsFunc(d.Scores, func(s float64) bool { return math.Abs(s) >= huge }),
			slices.ContainsFunc(d.Weights, func(w float64) bool { return w < 0 || w > 1 }):
			return fmt.Errorf("its evidence has an impossible score or weight on %s", d.Date)
		}
	}
	return nil
}

// verdicts returns all verdicts, the gravest first.
func verdicts() []drift.Verdict {
	return []drift.Verdict{drift.Confirmed, drift.Suspected, drift.Inconclusive, drift.Holding}
}
