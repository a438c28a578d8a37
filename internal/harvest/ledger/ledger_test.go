package ledger_test

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/ledger"
	"cc-canary/internal/harvest/material"
	"cc-canary/internal/harvest/note"
)

func item(name string) material.Item {
	return material.Item{Kind: material.Diff, Text: name, Keys: material.Keys(name + strings.Repeat(" ", 8-len(name)))}
}

func texts(items []material.Item) string {
	var list []string
	for _, item := range items {
		list = append(list, item.Text)
	}
	return strings.Join(list, " ")
}

func TestRecordCarriesWhatAnyRoleHasNotRead(t *testing.T) {
	team := []string{"cto", "cfo"}
	run := ledger.Material{Chosen: []material.Item{item("read")}, Cut: []material.Item{item("cut")}, Dropped: item("dropped").Keys}
	var m ledger.Progress
	for _, step := range []struct {
		answered []string
		want     string
	}{{nil, "read cut"}, {[]string{"cto"}, "read cut"}, {[]string{"cfo"}, "cut"}, {team, "cut"}} {
		m.Record(run, step.answered, team)
		diff := cmp.Diff(step.want, texts(m.Carried))
		if diff != "" {
			t.Errorf("after %v:\n%s", step.answered, diff)
		}
	}
	if len(m.SeenBy(team...).Take([]material.Item{item("dropped")})) > 0 {
		t.Error("what was dropped would be offered again")
	}
}

func TestCarryOverExpires(t *testing.T) {
	team := []string{"cto", "cfo"}
	first := ledger.Material{Chosen: []material.Item{item("owed")}}
	var m ledger.Progress
	m.Record(first, team[:1], team)
	m.Record(ledger.Material{Chosen: m.Carried}, team[:1], team)
	m.Record(first, team[:1], team) // finishing the first run again wins no time
	expired := m.Record(ledger.Material{Chosen: m.Carried}, team[:1], team)
	if texts(expired) != "owed" || len(m.Carried) > 0 || len(m.SeenBy(team...).Take(expired)) > 0 {
		t.Errorf("%q expired, and %q is carried", texts(expired), texts(m.Carried))
	}
}

func TestHugeReadingIsRemembered(t *testing.T) {
	huge := material.Item{}
	for i := range uint64(300_000) {
		huge.Keys = binary.BigEndian.AppendUint64(huge.Keys, i)
	}
	var m ledger.Progress
	m.Record(ledger.Material{Chosen: []material.Item{item("read")}, Dropped: huge.Keys}, []string{"cto"}, []string{"cto"})
	seen := m.SeenBy("cto")
	if len(seen.Take([]material.Item{huge, item("read")})) > 0 {
		t.Error("it is forgotten, and would be offered for ever")
	}
}

func TestVersion1TalkIsUpgraded(t *testing.T) {
	l := ledger.Ledger{Dir: t.TempDir()}
	const stored = `{"version":1,"data":{"carried":[{"kind":"talk","label":"user, interrupting","text":"No."},{"kind":"talk","label":"model","text":"Done."}]}}`
	err := os.WriteFile(filepath.Join(l.Dir, "ledger.json"), []byte(stored), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	m, err := l.Progress()
	if err != nil || len(m.Carried) != 2 || m.Carried[0].Source != material.User || m.Carried[1].Source != material.Prose || m.Carried[0].Age != 1 {
		t.Errorf("got %+v, %v", m.Carried, err)
	}
}

func TestUnreadableFiles(t *testing.T) {
	for text, damaged := range map[string]bool{`{"version":1,"da`: true, `{}`: true, "": true, `{"version":99,"data":"other"}`: false} {
		l := ledger.Ledger{Dir: t.TempDir()}
		err := os.WriteFile(filepath.Join(l.Dir, "ledger.json"), []byte(text), 0o600)
		if err != nil {
			t.Fatal(err)
		}
		_, err = l.Progress()
		if err == nil || errors.Is(err, ledger.ErrDamaged) != damaged || !damaged && !strings.Contains(err.Error(), "newer harvest") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestPruneKeepsUnsharedNotes(t *testing.T) {
	l := ledger.Ledger{Dir: t.TempDir()}
	answer := ledger.Answer{Accepted: []ledger.Entry{{Note: note.Note{ID: "n"}}}}
	for _, run := range []*ledger.Run{
		{ID: "shared", Finished: true, States: map[string]ledger.PushState{"n": {Shared: true}}},
		{ID: "unshared", Finished: true},
	} {
		err := errors.Join(l.Begin(run, ledger.Material{}), l.Answer(run, "cto", answer))
		if err != nil {
			t.Fatal(err)
		}
	}
	runs, _ := l.Runs()
	err := l.Prune(t.Context(), runs, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	runs, faults := l.Runs()
	if len(runs) != 1 || runs[0].ID != "unshared" || faults != nil {
		t.Errorf("left %v, %v", runs, faults)
	}
}
