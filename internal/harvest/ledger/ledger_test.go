package ledger_test

import (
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
	return material.Item{Text: name, Keys: material.Keys(name + strings.Repeat(" ", 8-len(name)))}
}

func TestRecordCarriesWhatAnyRoleHasNotRead(t *testing.T) {
	team := []string{"cto", "cfo"}
	run := ledger.Material{Chosen: []material.Item{item("read")}, Cut: []material.Item{item("cut")}}
	var m ledger.Progress
	for _, step := range []struct {
		answered []string
		want     []material.Item
	}{
		{nil, []material.Item{item("read"), item("cut")}},
		{[]string{"cto"}, []material.Item{item("read"), item("cut")}},
		{[]string{"cfo"}, []material.Item{item("cut")}},
		{team, []material.Item{item("cut")}},
	} {
		m.Record(run, step.answered, team)
		if diff := cmp.Diff(step.want, m.Carried); diff != "" {
			t.Errorf("after %v:\n%s", step.answered, diff)
		}
	}
}

func TestUnreadableFiles(t *testing.T) {
	for text, damaged := range map[string]bool{`{"version":1,"da`: true, `{}`: true, "": true, `{"version":2,"data":"other"}`: false} {
		l := ledger.Ledger{Dir: t.TempDir()}
		if err := os.WriteFile(filepath.Join(l.Dir, "ledger.json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := l.Progress(); err == nil || errors.Is(err, ledger.ErrDamaged) != damaged || !damaged && !strings.Contains(err.Error(), "newer harvest") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestPruneKeepsUnsharedNotes(t *testing.T) {
	l := ledger.Ledger{Dir: t.TempDir()}
	answer := ledger.Answer{Accepted: []ledger.Entry{{Note: note.Note{ID: "n"}}}}
	for _, run := range []*ledger.Run{
		{ID: "shared", Finished: true, Landed: map[string]ledger.Landing{"n": {Shared: true}}},
		{ID: "unshared", Finished: true},
	} {
		if err := errors.Join(l.Begin(run, ledger.Material{}), l.Answer(run, "cto", answer)); err != nil {
			t.Fatal(err)
		}
	}
	runs, _ := l.Runs()
	if err := l.Prune(runs, time.Now()); err != nil {
		t.Fatal(err)
	}
	if runs, faults := l.Runs(); len(runs) != 1 || runs[0].ID != "unshared" || faults != nil {
		t.Errorf("left %v, %v", runs, faults)
	}
}
