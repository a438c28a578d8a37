package calibrate

import (
	"fmt"
	"math"
	"math/rand/v2"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

// Simulated is a source of made-up people. It makes counts rather than log lines,
// as thousands of histories of lines would take hours. A field that is left out
// is drawn anew for each person.
type Simulated struct {
	MinDays, MaxDays int // active days
	Use              Use
	Autocorrelation  *float64 // of days; 0 to 0.5 if nil
	Noise            float64  // the days' standard deviation in reads and thinking; 0.15 to 0.4 if 0
	Lopsided         bool     // thinking has no autocorrelation, whatever the rest has
	Unlike           bool     // there are three projects, which differ widely, and a day is spent in one
}

// Use is how much a person works.
type Use uint8

// The amounts of use.
const (
	AnyUse   Use = iota
	LightUse     // about 40 tool calls on a typical day
	HeavyUse     // about 500
)

// The things that drift from day to day, each by a process of its own.
const (
	driftVolume = iota
	driftMix
	driftReads
	driftEdits
	driftThinking
	driftThinks
	driftOutcomes
	driftLength

	numDrifts
)

// A person is the habits that stay the same throughout a simulated history.
type person struct {
	*rand.Rand
	rho, noise  float64
	thinksNoise float64 // of whether a reply thinks
	heavyTails  bool
	calls       float64    // on a typical day
	projects    []project  // the first is the main one
	models      [2]float64 // signature characters for each one of thinking
	secondModel float64    // its share of the sessions
	updates     float64    // the chance of a new client each day
	drift       [numDrifts]float64
}

type project struct {
	name            string
	reads, thinking float64 // factors
}

// Draw implements [Source].
func (s Simulated) Draw(rng *rand.Rand, plan Plan) []metric.Day {
	p := s.person(rng)
	dates := calendar(rng, s.MinDays+rng.IntN(s.MaxDays-s.MinDays+1))
	days := make([]metric.Day, len(dates))
	client := 60
	sessions := 0
	for i, date := range dates {
		for d := range p.drift {
			p.drift[d] = p.rho*p.drift[d] + math.Sqrt(1-p.rho*p.rho)*p.shock()
		}
		if s.Lopsided {
			p.drift[driftThinking] = p.shock()
		}
		if rng.Float64() < p.updates {
			client++
		}
		treatment := plan(rng, date, i, len(dates))
		calls := p.calls * math.Exp(0.9*clampShock(p.drift[driftVolume]))
		n := 1 + rng.IntN(3)
		days[i].Date = date
		project := p.project()
		for range n {
			if !s.Unlike {
				project = p.project()
			}
			cell := p.session(project, calls/float64(n), treatment)
			cell.Session = sessions
			cell.Client = fmt.Sprint("2.1.", client)
			days[i].Cells = append(days[i].Cells, cell)
			sessions++
		}
		days[i].Main = days[i].Total()
	}
	return days
}

func (s Simulated) person(rng *rand.Rand) *person {
	between := func(low, high float64) float64 { return low + (high-low)*rng.Float64() }
	p := &person{
		Rand: rng, rho: between(0, 0.5), noise: between(0.15, 0.4), heavyTails: rng.IntN(2) == 0,
		calls:  [...]float64{AnyUse: 40 * math.Pow(12.5, rng.Float64()), LightUse: 40, HeavyUse: 500}[s.Use],
		models: [2]float64{between(1.4, 3.4), between(1.4, 3.4)}, secondModel: max(0, between(-0.3, 0.3)),
		updates: between(0, 0.5), thinksNoise: 0.3,
	}
	if s.Autocorrelation != nil {
		p.rho = *s.Autocorrelation
	}
	if s.Noise != 0 {
		p.noise = s.Noise
		p.thinksNoise = s.Noise
	}
	for i := range 1 + rng.IntN(3) {
		p.projects = append(p.projects, project{fmt.Sprint("/src/", i), p.factor(0.15), p.factor(0.15)})
	}
	if s.Unlike {
		p.projects = []project{{"/src/0", 1, 1}, {"/src/1", 0.4, 2}, {"/src/2", 1.5, 0.5}}
	}
	for d := range p.drift {
		p.drift[d] = p.shock()
	}
	return p
}

func (p *person) project() project {
	if p.drift[driftMix]+p.NormFloat64() > -0.5 {
		return p.projects[p.IntN(len(p.projects))]
	}
	return p.projects[0]
}

// session returns the counts of about the given number of tool calls.
func (p *person) session(project project, calls float64, t Treatment) metric.Cell {
	cell := metric.Cell{Context: record.Context{
		Project: project.name, Task: record.ShortPrompt + record.Task(p.IntN(3)), Model: "claude-opus-4-6",
	}}
	slope := p.models[0]
	if p.Float64() < p.secondModel {
		cell.Model = "claude-sonnet-4-6"
		slope = p.models[1]
	}
	if t.NewModel {
		cell.Model = newModel
		slope = p.models[0] / 2
	}
	if t.NewProject {
		cell.Project = newProject
	}
	level := func(drift int, sd float64) float64 { return math.Exp(sd*clampShock(p.drift[drift])) * p.factor(0.1) }
	c := &cell.Counts

	c[record.Reads] = p.poisson(calls * 0.28 * project.reads * level(driftReads, p.noise) * (1 - t.ReadsCut))
	c[record.Edits] = p.poisson(calls * 0.15 * level(driftEdits, 0.35))
	c[record.Writes] = p.poisson(calls * 0.03 * p.factor(0.7))
	c[record.Searches] = p.poisson(calls * 0.14 * p.factor(0.4))
	searched := scaled(c[record.Reads], t.Searched)
	c[record.Reads] -= searched
	c[record.Searches] += searched
	c[record.ToolCalls] = c.Sum(record.Reads, record.Edits, record.Writes, record.Searches) + p.poisson(calls*0.4*p.factor(0.3))
	more := scaled(c[record.ToolCalls], t.MoreCalls)
	c[record.Searches] += more / 2
	c[record.ToolCalls] += more
	c[record.CoveredCalls] = c[record.ToolCalls]
	c[record.BlindEdits] = min(c[record.Edits], p.poisson(float64(c[record.Edits])*0.04*p.factor(0.9)))
	c[record.RepeatEdits] = min(c[record.Edits], p.poisson(float64(c[record.Edits])*0.25*p.factor(0.5)))

	trouble := level(driftOutcomes, 0.4)
	c[record.Turns] = 1 + p.poisson(calls*0.1*level(driftLength, 0.4))
	c[record.TypedPrompts] = c[record.Turns]
	c[record.CoveredPrompts] = c[record.Turns]
	c[record.TurnEnds] = c[record.Turns]
	c[record.FrustratedPrompts] = min(c[record.Turns], p.poisson(float64(c[record.Turns])*0.03*trouble))
	c[record.AskedPermission] = min(c[record.Turns], p.poisson(float64(c[record.Turns])*0.02*trouble))
	for _, rare := range []struct {
		counter record.Counter
		rate    float64
	}{{record.ToolErrors, 0.04}, {record.Loops, 0.006}, {record.Interrupts, 0.005}, {record.AdmittedErrors, 0.002}, {record.Shortcuts, 0.002}} {
		c[rare.counter] = p.poisson(calls * rare.rate * trouble * p.factor(0.4))
	}

	c[record.Replies] = c[record.Turns] + c[record.ToolCalls]*4/5
	c[record.AttendedReplies] = c[record.Replies]
	c[record.ReplyChars] = int64(calls * 150 * p.factor(0.4))
	c[record.CacheExpectedTokens] = int64(float64(c[record.Replies]) * 60e3 * p.factor(0.4))
	c[record.CacheMissedTokens] = min(c[record.CacheExpectedTokens], 60e3*p.poisson(calls*0.01*p.factor(0.7)))
	c[record.AttendedTokens] = c[record.CacheExpectedTokens]

	// As in real logs, the first reply after a prompt thinks about twice as often as the others.
	thinks := level(driftThinks, p.thinksNoise) * (1 - t.BlocksCut)
	blocks := min(c[record.Replies], p.poisson(calls*0.3*thinks))
	c[record.OpeningReplies] = c[record.Turns]
	c[record.ThinkingOpeners] = min(blocks, p.binomial(c[record.Turns], 0.6*thinks))
	p.think(c, blocks, 400*project.thinking*level(driftThinking, p.noise)*(1-t.ThinkingCut), slope, t.Logging == OldLogging)
	switch t.Logging {
	case OldLogging:
		c[record.PlaceholderReplies] = c[record.Replies]
	case NewLogging:
		c[record.ShellReads] = c[record.Reads]
		c[record.AttendedTokens] = scaled(c[record.AttendedTokens], tokenizerRatio)
	case AsItWas:
	}
	return cell
}

// think adds blocks whose lengths are log-normal about a typical one.
func (p *person) think(c *metric.Counts, blocks int64, typical, slope float64, visible bool) {
	const spread = 1.1 // of the log, as in real logs
	c[record.ThinkingReplies] = blocks
	c[record.ThinkingBlocks] = blocks
	c[record.SignedBlocks] = blocks
	var chars, logs float64
	for range blocks {
		length := math.Log(typical) + spread*p.NormFloat64()
		chars += math.Exp(length)
		logs += length
	}
	c[record.SignatureChars] = int64(chars * slope)
	c[record.SignatureLogs] = int64(record.LogScale * (logs + float64(blocks)*math.Log(slope)))
	if visible {
		c[record.VisibleBlocks] = blocks
		c[record.VisibleChars] = int64(chars)
		c[record.VisibleLogs] = int64(record.LogScale * logs)
	} else {
		c[record.HiddenBlocks] = blocks
	}
}

// shock returns noise of variance 1: normal, or Student's t with 4 degrees of freedom.
func (p *person) shock() float64 {
	if !p.heavyTails {
		return p.NormFloat64()
	}
	return p.NormFloat64() / math.Sqrt(p.ExpFloat64()+p.ExpFloat64())
}

// clampShock keeps the rare enormous shock from making a day of a billion calls.
func clampShock(x float64) float64 { return min(max(x, -5), 5) }

func (p *person) factor(sd float64) float64 { return math.Exp(sd * p.NormFloat64()) }

func (p *person) poisson(mean float64) int64 {
	if mean > 50 {
		return max(0, int64(mean+math.Sqrt(mean)*p.NormFloat64()+0.5))
	}
	var n int64
	for mean -= p.ExpFloat64(); mean > 0; mean -= p.ExpFloat64() {
		n++
	}
	return n
}

func (p *person) binomial(trials int64, chance float64) int64 {
	var n int64
	for range trials {
		if p.Float64() < chance {
			n++
		}
	}
	return n
}
