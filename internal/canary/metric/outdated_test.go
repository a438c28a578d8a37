package metric

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript/logfile"
)

// lostIn returns the metrics that a stored log has no more, if it was counted
// under some revision and lies beside a log of today.
func lostIn(t *testing.T, revision int, stored, today string) (lost []ID) {
	t.Helper()
	c := NewCalendar(Selection{Zone: time.UTC})
	count(t, stored, func(r *record.Record) {
		old := *r
		old.Origin = new(*r.Origin)
		old.Origin.Revision = revision
		old.Seconds -= secondsPerDay
		c.Add(&old)
	})
	count(t, today, c.Add)
	days := c.Days()
	fresh := daysIn(t, stored)
	for _, m := range All() {
		if m.Over(days[:1]) != m.Over(fresh) {
			lost = append(lost, m.ID)
		}
	}
	return lost
}

func TestStoredDaysLoseOnlyWhatAChangeCanHaveTouched(t *testing.T) {
	stored := logOf("old", work)
	ofLateClient := logOf("old", func(l *logfile.Log) {
		l.Client = "2.1.300"
		work(l)
	})
	today := func(write func(*logfile.Log)) string {
		return logOf("new", func(l *logfile.Log) {
			work(l)
			write(l)
		})
	}
	plain := logOf("new", work)
	always := lostIn(t, 1, stored, plain)
	for id, want := range map[ID]bool{
		BlindEditShare: true, ToolErrorShare: true, ReplySpeed: true, APIFailureShare: true,
		ReadEdit: false, ThinkingShare: false, TokensPerPrompt: false, CacheMiss: false, CacheLifetime: false,
	} {
		if slices.Contains(always, id) != want {
			t.Errorf("%s is lost: %v", id, !want)
		}
	}
	for _, tt := range []struct {
		name, stored, today string
		lost                bool
		id                  ID
	}{
		{"a wrapper", stored, today(func(l *logfile.Log) { calls(l, logfile.Bash("rtk read a")) }), true, ReadEdit},
		{"notes, but an early client", stored, withNotes(today(func(l *logfile.Log) { calls(l, note("a")) })), false, ThinkingShare},
		{"notes", ofLateClient, withNotes(today(func(l *logfile.Log) { calls(l, note("a")) })), true, ThinkingShare},
		{"thinking without notes", ofLateClient, plain, false, ThinkingShare},
		{"a routine", stored, today(func(l *logfile.Log) { l.User("<scheduled-task>") }), true, ThinkingShare},
		{"teammates", stored, today(func(l *logfile.Log) { l.User("<teammate-message>") }), true, TurnsPerPrompt},
		{"a plugin in the project", stored, through("sdk-ts", plain), true, WriteShare},
		{"a script in the project", stored, through("sdk-cli", plain), false, WriteShare},
	} {
		lost := lostIn(t, 1, tt.stored, tt.today)
		if slices.Contains(lost, tt.id) != tt.lost {
			t.Errorf("%s: lost %v", tt.name, lost)
		}
	}
}

// A release that outdates nothing must not bring back figures that an earlier one withheld.
func TestStoredDaysStillShowATrace(t *testing.T) {
	c := NewCalendar(Selection{Zone: time.UTC})
	stored := func(log string, revision int) {
		count(t, log, func(r *record.Record) {
			old := *r
			old.Origin = new(*r.Origin)
			old.Origin.Revision = revision
			c.Add(&old)
		})
	}
	stored(logOf("first", work), 1)
	stored(logOf("wrapped", func(l *logfile.Log) { calls(l, logfile.Bash("rtk read a")) }), 2000+int(record.NumCounters))
	got := over(ReadEdit, c.Days())
	if got != (Ratio{1, 0}) {
		t.Errorf("got %v, want the wrapped read alone", got)
	}
}

func TestNewCounterIsUnknownInEarlierDays(t *testing.T) {
	beforeFinalChars := record.Revision - int(record.NumCounters-record.FinalChars)
	lost := lostIn(t, beforeFinalChars, logOf("old", work), "")
	if !slices.Contains(lost, FinalReplyLength) || slices.Contains(lost, TextBetweenCalls) || slices.Contains(lost, ToolErrorShare) {
		t.Errorf("lost %v", lost)
	}
}

func TestDerivedCounterIsOutdatedWithItsParts(t *testing.T) {
	var cell Cell
	cell.Unknown.Add(record.CacheReadTokens)
	cell.derive()
	var want record.Set
	want.Add(record.CacheReadTokens, record.AttendedTokens)
	diff := cmp.Diff(want, cell.Unknown)
	if diff != "" {
		t.Error(diff)
	}
}

func TestEveryRedefinitionIsDescribed(t *testing.T) {
	last := redefinitions[len(redefinitions)-1].number
	if last != record.Redefinitions {
		t.Errorf("record.Redefinitions is %d, and the last one described is %d", record.Redefinitions, last)
	}
}
