package spend

import (
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/price"
)

// A Saving is what one habit or setting would have saved, had the same replies
// been made under it. What it would have done to the replies, no log can tell.
type Saving struct {
	Habit   Habit   `json:"id"`
	Saved   Money   `json:"usd"`
	Share   float64 `json:"share"` // of the period's cost
	Command string  `json:"command"`
	Times   int     `json:"times,omitempty"`         // the compactions, fresh starts, changes or failures that it is about
	Window  int64   `json:"window_tokens,omitempty"` // for [CompactSooner]
}

// A Habit is a way to spend less.
type Habit string

// The habits.
const (
	CompactSooner      Habit = "compact_sooner"
	StartAfresh        Habit = "start_afresh" // on coming back to a large context that has left the cache
	TrimStart          Habit = "trim_start"
	NoteFailures       Habit = "note_failures"
	KeepModel          Habit = "keep_model" // this and the next two: no change within a session
	KeepSettings       Habit = "keep_settings"
	KeepTools          Habit = "keep_tools"
	LongCache          Habit = "long_cache"
	ShortCache         Habit = "short_cache"
	LongSubagentCache  Habit = "long_subagent_cache"
	ShortSubagentCache Habit = "short_subagent_cache"
	CheaperSubagents   Habit = "cheaper_subagents"
	StandardSpeed      Habit = "standard_speed"
)

// Command returns what to type for a habit. The end-to-end tests give these to the real client.
func (h Habit) Command() string {
	withSettings := func(settings string) string { return "claude --settings '" + settings + "'" }
	return map[Habit]string{
		CompactSooner:      "/autocompact 200k",
		StartAfresh:        "/clear",
		TrimStart:          "/context",
		NoteFailures:       "/session-harvest remember",
		KeepModel:          "/model",
		KeepSettings:       "/effort",
		KeepTools:          "/mcp",
		LongCache:          withSettings(`{"promptCacheTtl":"1h"}`),
		ShortCache:         withSettings(`{"promptCacheTtl":"5m"}`),
		LongSubagentCache:  withSettings(`{"subagentPromptCacheTtl":"1h"}`),
		ShortSubagentCache: withSettings(`{"subagentPromptCacheTtl":"5m"}`),
		CheaperSubagents:   withSettings(`{"env":{"CLAUDE_CODE_SUBAGENT_MODEL":"sonnet","CLAUDE_CODE_SUBAGENT_MODEL_FORCE":"1"}}`),
		StandardSpeed:      "/fast off",
	}[h]
}

// What is worth suggesting.
const (
	// MaxSavings is how many are suggested.
	MaxSavings = 3

	leastShare  = 0.02 // of the total
	leastSaving = Dollar / 100

	// RecentDays is how far back, from the last day of work, a thing still goes on.
	RecentDays = 14

	// A few breaks undo what the short cache saves, and a busy day or two has none.
	leastDaysForShortCache = 5
)

// Sizes of context, in tokens.
const (
	// PlainStart is what a session starts with when little is added to the client's
	// own prompt and tools. The six leanest of ten public histories have medians of
	// 14,000 to 30,000.
	PlainStart = 30_000

	// largestStart is above any setup in those. Unless a larger start is usual for the
	// user, the rest of it is a long first prompt, which a compaction drops too.
	largestStart = 100_000
)

// savings sums what each habit would have saved, in all and from a recent day on.
type savings struct {
	all, recent Costs[Habit]
	times       map[Habit]int
	recentFrom  metric.Date
}

func (v *savings) add(h Habit, s *step, saved Money) {
	if saved == 0 {
		return // as for most habits at most steps, which spares the maps
	}
	v.all[h] += saved
	if s.bill.date >= v.recentFrom {
		v.recent[h] += saved
	}
}

// addSession takes the context that sessions now start with, as what they no longer
// have can't be trimmed again.
func (v *savings) addSession(steps []*step, latestStart int64, prices price.Table) {
	// Today's client compacts by itself, so only what a smaller window adds to that is saved.
	small, usual := compactor{window: smallWindow}, compactor{window: defaultWindow}
	var left *rates // those of the model that the user first changed from
	for _, s := range steps {
		if s.cost == 0 {
			continue
		}
		v.add(StandardSpeed, s, s.cost-s.bill.standard.cost(s.billed()))
		// The setting moves no fork and no advisor, but also a subagent that ran on
		// Haiku, which then costs more.
		if s.agent && s.has(record.Replies) && !s.has(record.ForkReplies) {
			v.add(CheaperSubagents, s, s.cost-s.bill.sonnet.cost(s.billed()))
		}
		if !s.isRequest() || s.thread == unknownThread {
			continue
		}
		if s.agent {
			v.addLifetime(s, LongSubagentCache, ShortSubagentCache)
			continue
		}
		v.addLifetime(s, LongCache, ShortCache)
		v.add(CompactSooner, s, small.saved(s)-usual.saved(s))
		v.add(TrimStart, s, s.contextCost(PlainStart, min(s.start, latestStart)))
		habit, saved := sparing(s)
		if saved > 0 {
			v.add(habit, s, saved)
			v.times[habit]++
		}
		if left == nil && habit == KeepModel {
			left = new(origin{model: s.previous.model, tier: s.previous.tier, regional: s.previous.regional}.ratesOn(s.bill.utc, prices))
		}
		// To keep to one model is also to do without what a cheaper one saved.
		if left != nil {
			steady := s.usage.readAgain(s.rebuilt)
			v.add(KeepModel, s, min(0, s.bill.standard.cost(steady)-left.cost(steady)))
		}
	}
	v.times[CompactSooner] += max(0, small.times-usual.times)
}

// sonnetFor returns the Sonnet of a model's generation, so that a fall in list
// prices since then does not count as a saving. Other vendors' models stay.
func sonnetFor(model string) string {
	switch {
	case !strings.HasPrefix(model, "claude-") || strings.Contains(model, "sonnet"):
		return model
	case strings.Contains(model, "-4"), strings.HasPrefix(model, "claude-3"):
		return "claude-sonnet-4-6"
	case strings.Count(model, "-") == 2:
		return "claude-sonnet-5"
	default:
		return "claude-sonnet-5-5"
	}
}

// addLifetime adds what the other lifetime of the cache would have saved. The long
// one makes each write dearer, and outlasts breaks of up to an hour.
func (v *savings) addLifetime(s *step, long, short Habit) {
	u := s.usage
	if u.writeKind() == write5m {
		if s.cause == Idle && s.gap() <= longLifetime {
			u = u.readAgain(s.rebuilt)
		}
		v.add(long, s, s.savedBy(u.moved(write5m, write1h)))
		return
	}
	if s.previous == nil || s.gap() > shortLifetime {
		u = u.moved(cacheRead, write5m)
	}
	v.add(short, s, s.savedBy(u.moved(write1h, write5m)))
}

// sparing returns the habit that would have spared a rebuild, if there is one, and what it would have saved.
func sparing(s *step) (Habit, Money) {
	// A skill or command may name a model of its own, and the service may fall back to another.
	imposed := func(s *step) bool { return s.skill != 0 || s.has(record.SubstitutedReplies) }
	switch {
	case s.cause == Idle:
		// Only the one reply is counted, though all that follow would be cheaper too.
		return StartAfresh, s.contextCost(max(s.restarting(), s.usage[cacheRead]), min(s.old(), idleWindow))
	case s.cause == ModelSwitch && (s.since.choseModel || s.since.prompted && !imposed(s) && !imposed(s.previous)):
		return KeepModel, s.rebuildCost()
	case s.cause == SettingsChanged:
		return KeepSettings, s.rebuildCost()
	case s.cause == ToolsChanged:
		return KeepTools, s.rebuildCost()
	}
	return "", 0
}

// greatest returns the few savings that are worth a change of habit.
func (v *savings) greatest(s *Summary, billed bills) []Saving {
	for _, f := range s.Failures.All {
		if f.Sessions >= RecurringSessions && f.Replies > 0 && f.Last >= v.recentFrom {
			v.all[NoteFailures] += f.Cost - f.Cost/Money(f.Sessions) // A note can't spare the first time.
			v.times[NoteFailures] += int(f.Count)
		}
	}
	v.recent[NoteFailures] = v.all[NoteFailures]
	// Only one lifetime of a cache can be advised.
	for long, short := range map[Habit]Habit{LongCache: ShortCache, LongSubagentCache: ShortSubagentCache} {
		if v.recent[long] >= v.recent[short] || len(s.Days) < leastDaysForShortCache {
			delete(v.all, short)
		} else {
			delete(v.all, long)
		}
	}
	recentCost := billed.between(v.recentFrom, s.Until).breakdown().Total
	worth := []Saving{}
	for _, h := range v.all.DearestFirst() {
		share := v.all[h].Share(s.Total)
		goesOn := v.recent[h].Share(recentCost) >= leastShare/2 // What the user has since stopped doing is no advice.
		if v.all[h] < leastSaving || share < leastShare || !goesOn {
			continue
		}
		saving := Saving{Habit: h, Saved: v.all[h], Share: shown(share), Command: h.Command(), Times: v.times[h]}
		if h == CompactSooner {
			saving.Window = smallWindow
		}
		worth = append(worth, saving)
	}
	return worth[:min(len(worth), MaxSavings)]
}
