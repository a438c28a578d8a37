// Package json is the report for programs, and [Document] describes its fields.
// Fields may be added, but none may change or go while [Schema] stands.
//
// Like every format it is shareable, and the same logs give the same bytes. A
// figure that can't be computed is null, never 0. A date is YYYY-MM-DD, a share runs
// from 0 to 1, and a change is a factor: 0.3 is a fall of 70%. An estimate is a
// factor, with the low and high ends of its 95% interval.
package json

import (
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/instructions"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/quota"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/spend"
	"cc-canary/internal/canary/timeline"
)

// Schema is the version of [Document].
const Schema = 1

// A Document is one person's report. Where a field is of another package's type, that
// type's JSON tags and comments describe it.
type Document struct {
	Schema       int                   `json:"schema"`
	Demo         bool                  `json:"demo"` // the logs were generated
	Window       Window                `json:"window"`
	Verdict      drift.Verdict         `json:"verdict"`          // HOLDING, SUSPECTED REGRESSION, CONFIRMED REGRESSION or INCONCLUSIVE
	Reason       drift.Reason          `json:"reason,omitempty"` // why it is neither HOLDING nor CONFIRMED, as [drift.Reason] lists
	Summary      string                `json:"summary"`          // the verdict's sentence, in English
	P            *float64              `json:"p"`                // the chance of such evidence of a regression, had nothing changed
	Sensitivity  *Sensitivity          `json:"sensitivity"`      // null, as is P, if nothing could be tested
	Bounds       []drift.Bound         `json:"bounds"`           // one for each core metric without an alarm
	PastAlarms   []drift.PastAlarm     `json:"past_alarms"`      // alarms that an earlier report may have shown, the latest first
	Split        drift.Split           `json:"split"`
	Totals       Totals                `json:"totals"`
	Cost         Cost                  `json:"cost"`
	Actions      []spend.Saving        `json:"actions"`             // at most three, the best first: id, usd, share of the cost, command
	Spend        *spend.Summary        `json:"spend"`               // as spend --json, with aliases and no session ids
	Quota        *quota.Summary        `json:"quota"`               // as quota --json, with aliases
	Instructions []instructions.Change `json:"instruction_changes"` // of CLAUDE.md: date, and hash of the new text ("" if not logged)
	Metrics      []Metric              `json:"metrics"`
	Findings     []drift.Finding       `json:"findings"` // those behind the verdict first
	Incidents    []Incident            `json:"incidents"`
	Timeline     []timeline.Event      `json:"timeline"`
	Comparisons  []drift.Comparison    `json:"comparisons"`
	Models       []timeline.ModelUse   `json:"models"`
	Hours        []report.Hour         `json:"hours"` // hour, replies that think, and depth, where 1 is the model's mean
	Visibility   []timeline.Period     `json:"visibility"`
	Rates        []Rate                `json:"rates"`
	Days         []Day                 `json:"days"`
	Input        Input                 `json:"input"`
	Evidence     drift.Evidence        `json:"evidence"` // daily scores for pool, with a version of their own
}

// A Window is the days that a report covers, both ends included.
type Window struct {
	From       metric.Date `json:"from"`
	Until      metric.Date `json:"until"`
	Zone       string      `json:"tz"`          // as --tz takes it
	ActiveDays int         `json:"active_days"` // those with work in the main thread
}

// Sensitivity is what the logs could have shown, as factors of change.
type Sensitivity struct {
	Metric     metric.ID `json:"metric"`     // the core metric that would show the smallest change
	Detectable float64   `json:"detectable"` // the smallest change flagged four times in five
	RuledOut   float64   `json:"ruled_out"`  // a larger change is ruled out
}

// Totals is the main thread, as logged.
type Totals struct {
	Sessions       int              `json:"sessions"`
	Replies        int64            `json:"replies"`
	ToolCalls      int64            `json:"tool_calls"`
	Tools          map[string]int64 `json:"tools"` // calls by tool
	Reads          int64            `json:"reads"` // this and the next two include those through the shell
	Edits          int64            `json:"edits"`
	Writes         int64            `json:"writes"`
	TypedPrompts   int64            `json:"typed_prompts"` // a person's, not a script's or the client's
	Interrupts     int64            `json:"interrupts"`
	ThinkingBlocks int64            `json:"thinking_blocks"`
	ThinkingHidden int64            `json:"thinking_hidden"` // blocks logged without their text
	Tokens         Tokens           `json:"tokens"`
}

// Tokens counts tokens by the way that they are billed.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Cost is what the priced models cost, subagents included.
type Cost struct {
	USD            *float64 `json:"usd"`             // at API prices
	UnpricedModels []string `json:"unpriced_models"` // left out of USD
}

// A Metric is one metric on both sides of the split.
type Metric struct {
	ID         metric.ID    `json:"id"`      // one of [metric.All]
	Overall    *float64     `json:"overall"` // of the window
	Before     *float64     `json:"before"`  // of the split, or of the metric's first finding
	After      *float64     `json:"after"`
	Band       drift.Band   `json:"band"`                 // red (behind the verdict), yellow (worse), green or none (not compared)
	Unit       string       `json:"unit"`                 // in English words
	Model      string       `json:"model,omitempty"`      // if before and after are of one model alone
	Status     drift.Status `json:"status"`               // the reason for the band, as [drift.Status] lists
	Detectable float64      `json:"detectable,omitempty"` // the smallest change flagged four times in five
}

// An Incident is a known incident that the window was exposed to.
type Incident struct {
	ID           incident.ID        `json:"id"`            // a row of the table in package incident
	ExposedDays  int                `json:"exposed_days"`  // active days with its dates, client and model
	Seen         *bool              `json:"seen"`          // null where the logs can't tell
	Outcome      incident.Outcome   `json:"outcome"`       // seen, absent, unclear, no-edge (too few days) or no-trace (it leaves none)
	PossibleDays int                `json:"possible_days"` // further days, under a condition that logs don't show
	Certainty    incident.Certainty `json:"certainty"`     // confirmed by the vendor, partly, or only reported by users
	Sources      []string           `json:"sources"`       // where it is described
}

// A Rate describes the work, and is not tested. Its group says what it is a part of.
type Rate struct {
	Group   report.Group `json:"group"` // word, turn, stop, tool, shell, project or task
	Name    string       `json:"name"`  // in English words
	Count   int64        `json:"count"` // in the window
	Overall *float64     `json:"overall"`
	Before  *float64     `json:"before"`
	After   *float64     `json:"after"`
}

// A Day is one active day.
type Day struct {
	Date    metric.Date `json:"date"`
	Replies int64       `json:"replies"`  // of the main thread
	CostUSD *float64    `json:"cost_usd"` // subagents included
}

// Input says what was read and skipped, whatever the window.
type Input struct {
	Files           int   `json:"files"`
	DamagedLines    int64 `json:"damaged_lines"`   // not JSON
	OversizedLines  int64 `json:"oversized_lines"` // past the limits in docs/canary/reference.md
	UnreadableFiles int   `json:"unreadable_files"`
	DeletedFiles    int   `json:"deleted_files"` // gone, and counted from the history
}
