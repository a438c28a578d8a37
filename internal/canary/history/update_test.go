package history

import (
	"testing"

	"cc-canary/internal/canary/record"
)

// A log is read again after an upgrade. That must not cost what only the history still has.
func TestUpgradeWithinAGenerationLosesNothing(t *testing.T) {
	reply := func(key uint64, revision int, id record.ID, output int64) *Log {
		var b Builder
		tally := record.Tally{{ID: record.CounterID(record.OutputTokens), N: output}}
		b.Add(&record.Record{ID: id << 32, Seconds: 1_780_000_000, Origin: &record.Origin{Revision: revision}, Tally: tally})
		l := b.Log()
		l.Source, l.Revision = Source{Key: key, Size: 100}, revision
		return l
	}
	const before, after = 2100, 3100
	for name, tt := range map[string]struct {
		current *Log
		want    int64
	}{
		"deleted, and another log has a lesser copy": {reply(2, after, 1, 5), 900},
		"written anew": {reply(1, after, 2, 5), 905},
		"read again":   {reply(1, after, 1, 800), 800},
	} {
		var got int64
		logs := updated([]*Log{reply(1, before, 1, 900)}, []*Log{tt.current})
		err := Deduplicate(logs).Walk(nil, func(_ *Log, r *record.Record) { got += r.Tally.Get(record.OutputTokens) })
		if err != nil || got != tt.want {
			t.Errorf("%s: %d tokens, want %d: %v", name, got, tt.want, err)
		}
	}
}
