package spend

import (
	"cmp"
	"maps"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/stats"
)

// Start is the context that sessions start with: the system prompt, tools, skills,
// CLAUDE.md and the first prompt. Every later reply is sent it again.
type Start struct {
	// The median tokens at a session's first reply, in the period's first and last
	// few sessions. Both are 0 if no session started in it.
	Earliest int64 `json:"earliest"`
	Latest   int64 `json:"latest"`

	Cost     Money       `json:"usd"`      // in all replies of the main thread; a resumed session is taken to have the usual one
	Contents Contents    `json:"contents"` // of the middle one of the last few sessions
	Weeks    []StartWeek `json:"weeks"`
}

// Contents is about how many tokens each part of a starting context has. A part
// that the client did not log is 0.
type Contents struct {
	System       int64 `json:"system_prompt"`
	Tools        int64 `json:"tools"` // the client's own
	MCP          int64 `json:"mcp_servers"`
	Instructions int64 `json:"instructions"` // CLAUDE.md, rules and memory
	Skills       int64 `json:"skills"`       // the lists of skills and agents
	Hooks        int64 `json:"hooks"`
}

// A StartWeek is the median starting context of one week's sessions.
type StartWeek struct {
	Monday metric.Date `json:"week"`
	Tokens int64       `json:"tokens"`
}

const (
	// edgeSessions is how many sessions at each end give a starting context: enough
	// for the median to pass over one that began with a long paste.
	edgeSessions = 5

	// charsPerToken is the usual rule of thumb for English and JSON.
	charsPerToken = 4
)

// A sessionStart is a session's first reply.
type sessionStart struct {
	seconds  int64
	scripted bool
	tokens   int64
	contents Contents
}

func startOf(r *record.Record) sessionStart {
	u := r.Request()
	tokens := u.Input + u.CacheRead + u.CacheWrite5m + u.CacheWrite1h - r.Tally.Get(record.RepeatedTokens)
	part := func(chars record.Counter) int64 { return r.Tally.Get(chars) / charsPerToken }
	return sessionStart{r.Seconds, r.Origin.Task == record.ScriptedTask, tokens, Contents{
		System: part(record.StartSystemChars), Tools: part(record.StartToolChars), MCP: part(record.StartMCPChars),
		Instructions: part(record.StartInstructionChars), Skills: part(record.StartSkillChars), Hooks: part(record.StartHookChars),
	}}
}

type sessionStarts []*sessionStart

// starts returns those in a period, oldest first.
func (t *Timeline) starts(o Options) sessionStarts {
	var starts sessionStarts
	period := o.span()
	for _, s := range t.sessionsIn(period, o.Session) {
		if s.start != nil && s.start.tokens > 0 && period.holds(s.start.seconds) {
			starts = append(starts, s.start)
		}
	}
	slices.SortStableFunc(starts, func(a, b *sessionStart) int { return cmp.Compare(a.seconds, b.seconds) })
	// A script's sessions have a setup of their own, and may far outnumber the user's.
	own := where(starts, func(s *sessionStart) bool { return !s.scripted })
	if len(own) > 0 {
		return own
	}
	return starts
}

// median returns that of their tokens, or 0 without a start.
func (starts sessionStarts) median() int64 {
	var figures []float64
	for _, s := range starts {
		figures = append(figures, float64(s.tokens))
	}
	return int64(stats.Median(figures))
}

// summary returns all of a Start but its cost.
func (starts sessionStarts) summary(o Options) Start {
	edge := min(edgeSessions, (len(starts)+1)/2)
	last := starts[len(starts)-edge:]
	result := Start{Earliest: starts[:edge].median(), Latest: last.median(), Weeks: []StartWeek{}}
	// The parts are those of one session, so that they fit together: the one at the median.
	if edge > 0 {
		bySize := slices.SortedStableFunc(slices.Values(last), func(a, b *sessionStart) int { return cmp.Compare(a.tokens, b.tokens) })
		result.Contents = bySize[edge/2].contents
	}
	weeks := groupBy(starts, func(s *sessionStart) metric.Date { return o.Date(s.seconds).Monday() })
	for _, monday := range slices.Sorted(maps.Keys(weeks)) {
		result.Weeks = append(result.Weeks, StartWeek{monday, weeks[monday].median()})
	}
	return result
}
