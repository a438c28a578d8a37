package spend

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// Each saving must be what the same work comes to less when it is done the other way.
func TestSavingsAreWhatTheHabitSaves(t *testing.T) {
	paused := func(t *talk, pause time.Duration) {
		for range 10 {
			t.replies(3, 2000, 100).pause(pause)
		}
	}
	lifetime := func(thread uint64, long bool, pause time.Duration) func(*talk, bool) {
		return func(t *talk, adopted bool) {
			if thread != 0 {
				t.subagent(thread).use(sonnet)
			}
			t.long = adopted == long
			paused(t, pause)
		}
	}
	tests := map[Habit]func(t *talk, adopted bool){
		LongCache:          lifetime(0, true, 20*time.Minute),
		ShortCache:         lifetime(0, false, time.Minute),
		LongSubagentCache:  lifetime(7, true, 20*time.Minute),
		ShortSubagentCache: lifetime(7, false, time.Minute),
		StandardSpeed: func(t *talk, adopted bool) {
			t.Fast = !adopted
			usualDay(t)
		},
		CheaperSubagents: func(t *talk, adopted bool) {
			if adopted {
				t.use(sonnet)
			}
			usualDay(t.subagent(7))
		},
		StartAfresh: func(t *talk, adopted bool) {
			t.reply(150_000, 0).pause(3 * time.Hour)
			if adopted {
				t.context = freshContext
			}
			t.reply(0, 0)
		},
		KeepModel: func(t *talk, adopted bool) {
			t.reply(100_000, 0)
			if !adopted {
				t.use("claude-opus-4-5") // at the same price
			}
			t.reply(0, 0)
		},
		CompactSooner: func(t *talk, adopted bool) {
			for range 300 {
				if adopted && t.context+2000 > 200_000-compactionMargin {
					t.reply(0, summaryTokens).compact(freshContext - 2000)
				}
				t.reply(2000, 100)
			}
		},
	}
	for habit, work := range tests {
		var before, after diary
		for day := range leastDaysForShortCache {
			work(before.talk(uint64(day+1), day), false)
			work(after.talk(uint64(day+1), day), true)
		}
		s := before.summarize(0, 6)
		adopted := after.summarize(0, 6)
		isHabit := func(x Saving) bool { return x.Habit == habit && x.Window != windows[1] }
		i := slices.IndexFunc(s.Savings, isHabit)
		if want := s.Total - adopted.Total; i < 0 || math.Abs(s.Savings[i].Saved.Share(want)-1) > 0.01 {
			t.Errorf("%s saves %d, but the savings are %+v", habit, want, s.Savings)
		}
		if slices.ContainsFunc(adopted.Savings, isHabit) {
			t.Errorf("%s is suggested to someone who has it", habit)
		}
	}
}

func TestNothingIsSuggestedForThriftyWork(t *testing.T) {
	var d diary
	usualDay(d.talk(1, 0).lasting()) // One day without a break is no reason for the short cache.
	usualDay(d.talk(1, 0).subagent(7).use("claude-haiku-4-5"))
	if diff := cmp.Diff([]Saving{}, d.summarize(0, 0).Savings); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
