package check

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
)

func TestStateOfVersion1OpensWhole(t *testing.T) {
	on := func(month time.Month, day int) metric.Date {
		return metric.DateOf(time.Date(2026, month, day, 0, 0, 0, 0, time.UTC))
	}
	want := State{
		Version: 1,
		Told: Told{
			Episodes: []Episode{{Onset: on(time.February, 3), End: on(time.February, 17)}, {Onset: on(time.March, 8)}},
			CostJump: on(time.March, 20),
		},
		Checked: time.Date(2026, time.March, 31, 9, 30, 0, 0, time.UTC),
		Verdict: drift.Confirmed,
		Open:    on(time.March, 8),
		Inputs:  "9c1f04be5a7d3e62",
		Failure: "the history was not saved",
	}
	saved := filepath.Join(t.TempDir(), "state.json")
	err := want.Save(saved)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"testdata/state-1.json", saved} {
		got, err := Load(path)
		diff := cmp.Diff(want, got)
		if err != nil || diff != "" {
			t.Errorf("%s: error %v, and (-want +got):\n%s", path, err, diff)
		}
	}
}

func TestNewerStateIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	err := os.WriteFile(path, []byte(`{"version":2,"told":[]}`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	_, err = Load(path)
	if !errors.Is(err, ErrNewer) {
		t.Errorf("got %v, want %v", err, ErrNewer)
	}
}

// Stored states are found by digests: of their scope in a file's name, and of their work.
func TestADigestStaysTheSame(t *testing.T) {
	got, want := Digest(""), "ef46db3751d8e999"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
