package stale

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestNamed(t *testing.T) {
	for text, want := range map[string][2][]string{
		"Pass --legacy-mode to parseConfig(), not max_rows.":   {{"legacy-mode", "max_rows", "parseConfig"}, nil},
		"Run `make seed-db`, and then `./scripts/release.sh`.": {{"make", "seed-db"}, {"scripts/release.sh"}},
		"Prose and/or `https://example.com/a` and `src/*.go`.": {nil, nil},
	} {
		names, paths := named(text)
		diff := cmp.Diff(want, [2][]string{names, paths})
		if diff != "" {
			t.Errorf("%s\n%s", text, diff)
		}
	}
}
