package report

import (
	"math"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/timeline"
	"cc-canary/internal/phrase"
)

// A Rate is how often something occurred, in the window and on each side of the
// split. Rates describe the work: none is tested.
type Rate struct {
	Group                  Group
	Name                   catalog.Message
	Overall, Before, After metric.Ratio // the sides are zero without a split
}

// A Group says what a rate is a part of.
type Group string

// The groups of rates.
const (
	Words    Group = "word"    // uses in a typed prompt
	PerTurn  Group = "turn"    // occurrences in a turn
	Stops    Group = "stop"    // share of the turns that ended
	Tools    Group = "tool"    // share of all calls
	ByShell  Group = "shell"   // share of an action that went through the shell
	ByFolder Group = "project" // share of replies
	Tasks    Group = "task"    // share of replies
)

// ProjectsShown is how many of the busiest projects have a rate.
const ProjectsShown = 4

// countedRates are those that are one counter over another.
var countedRates = []struct {
	group    Group
	name     string
	num, den record.Counter
}{
	{PerTurn, "calls", record.ToolCalls, record.Turns},
	{PerTurn, "reads", record.Reads, record.Turns},
	{PerTurn, "searches", record.Searches, record.Turns},
	{PerTurn, "edits", record.Edits, record.Turns},
	{PerTurn, "writes", record.Writes, record.Turns},
	{PerTurn, "errors", record.ToolErrors, record.Turns},
	{PerTurn, "refusals", record.Refusals, record.Turns},
	{PerTurn, "compactions", record.Compactions, record.Turns},
	{Stops, "dodged", record.DodgedOwnership, record.TurnEnds},
	{Stops, "asked", record.AskedPermission, record.TurnEnds},
	{Stops, "stopped", record.StoppedEarly, record.TurnEnds},
	{Stops, "limitation", record.CalledLimitation, record.TurnEnds},
	{Stops, "blamed", record.BlamedSession, record.TurnEnds},
	{ByShell, "reads", record.ShellReads, record.Reads},
	{ByShell, "searches", record.ShellSearches, record.Searches},
	{ByShell, "edits", record.ShellEdits, record.Edits},
	{ByShell, "writes", record.ShellWrites, record.Writes},
}

// rates returns every rate that is not zero in the window.
func rates(s *Story) []Rate {
	var before, after []metric.Day
	if s.sided {
		before = daysBetween(s.known, s.Split.From, s.Split.Date-1)
		after = daysBetween(s.known, s.Split.Date, s.Split.Until)
	}
	var all []Rate
	// A count and what it is a part of are summed over the same days, by one function.
	add := func(group Group, name catalog.Message, over func([]metric.Day) metric.Ratio) {
		all = append(all, Rate{group, name, over(s.Days), over(before), over(after)})
	}
	for i, word := range phrase.Vocabulary() {
		add(Words, catalog.Plain(word), func(days []metric.Day) metric.Ratio { return wordUses(days, i) })
	}
	for _, c := range countedRates {
		def := metric.Metric{Num: []record.Counter{c.num}, Den: []record.Counter{c.den}}
		add(c.group, catalog.New("rate."+c.name), func(days []metric.Day) metric.Ratio {
			// Scripted work has no turns to divide by.
			return overCells(days, def.Of, func(cell *metric.Cell) bool { return c.group != PerTurn || cell.Task != record.ScriptedTask })
		})
	}
	names := map[record.Tool]catalog.Message{record.MCPTool: catalog.New("tool.mcp"), record.OtherTool: catalog.New("tool.other")}
	for tool := range record.Tool(record.NumTools) {
		add(Tools, catalog.FirstOf(names[tool], catalog.Plain(tool.String())), func(days []metric.Day) metric.Ratio { return toolShare(days, tool) })
	}
	for _, folder := range first(s.Projects, ProjectsShown) {
		add(ByFolder, s.Projects.Alias(folder), func(days []metric.Day) metric.Ratio { return replyShare(days, timeline.ProjectOf, folder) })
	}
	for _, task := range timeline.Replies(s.Days, timeline.TaskOf).Ranked() {
		name := catalog.New("project.tasks", "task", catalog.New("task."+catalog.Slug(task)))
		add(Tasks, name, func(days []metric.Day) metric.Ratio { return replyShare(days, timeline.TaskOf, task) })
	}
	return filter(all, func(r Rate) bool { return r.Overall.Num > 0 && r.Overall.Den > 0 })
}

// wordUses returns the uses of the vocabulary's word at an index, over the typed prompts.
func wordUses(days []metric.Day, word int) metric.Ratio {
	uses := metric.Ratio{Den: timeline.Count(days, record.TypedPrompts)}
	for d := range days {
		if word < len(days[d].Words) {
			uses.Num += days[d].Words[word]
		}
	}
	return uses
}

func toolShare(days []metric.Day, tool record.Tool) (share metric.Ratio) {
	for d := range days {
		share.Num += days[d].Tools[tool]
		for _, calls := range days[d].Tools {
			share.Den += calls
		}
	}
	return share
}

// replyShare returns the share of replies under one value of a circumstance.
func replyShare(days []metric.Day, key timeline.Circumstance, value string) (share metric.Ratio) {
	for c := range metric.Cells(days) {
		share.Den += c.Counts[record.Replies]
		if key(c) == value {
			share.Num += c.Counts[record.Replies]
		}
	}
	return share
}

// quotient returns a ratio's value, or NaN if it has none.
func quotient(r metric.Ratio) float64 { return float64(r.Num) / float64(r.Den) }

// sided reports whether the rate has a value on both sides.
func (r Rate) sided() bool { return r.Before.Den > 0 && r.After.Den > 0 }

// imbalance is how far the two sides are from sharing one rate, so that a
// doubling of 100 ranks above a tripling of 2. It orders a list, and is no test.
func (r Rate) imbalance() float64 {
	if !r.sided() {
		return 0
	}
	n := float64(r.Before.Num + r.After.Num)
	share := float64(r.After.Den) / float64(r.Before.Den+r.After.Den)
	return math.Abs(float64(r.After.Num)-n*share) / math.Sqrt(max(n, 1)*share*(1-share))
}
