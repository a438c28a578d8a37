package shell

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestEffects(t *testing.T) {
	for command, want := range map[string]Effects{
		"go test ./...":                        {},
		"cd app && npm test":                   {},
		"git log | tail":                       {},
		"go test ./... 2>&1 | tail -5":         {HidesStatus: true},
		"uv run pytest -q || true":             {HidesStatus: true},
		"pnpm --filter app typecheck; echo $?": {HidesStatus: true},
		"make > /tmp/out; tail /tmp/out":       {HidesStatus: true},
		"rtk cargo test | head":                {HidesStatus: true, Wrapped: true},

		"grep -n x a.go b.go":     {Matched: []string{"a.go", "b.go"}, ShowsMatches: true},
		"cat a.go | grep -A9 x":   {Matched: []string{"a.go"}},
		"cd src && rg x":          {ShowsMatches: true},
		"cat $ROOT/src/a.go":      {Matched: []string{"src/a.go"}},
		"git grep -n x":           {ShowsMatches: true},
		"grep -l x a.go; ls b.go": {},
		"rg --count x a.go":       {},
	} {
		diff := cmp.Diff(want, Analyze("Bash", command), cmpopts.IgnoreFields(Effects{}, "Actions"))
		if diff != "" {
			t.Errorf("%s:\n%s", command, diff)
		}
	}
}

func TestShowsFailure(t *testing.T) {
	for output, want := range map[string]bool{
		"--- FAIL: TestA (0.00s)\nFAIL\tapp\t0.1s\n":           true,
		"===== 2 failed, 40 passed in 1.2s =====":              true,
		" Tests  \x1b[31m1 failed\x1b[39m | 9 passed (10)\r\n": true,
		"src/a.ts(3,1): error TS2304: Cannot find name":        true,
		"✖ 3 problems (1 error, 2 warnings)":                   true,
		"test result: FAILED. 3 passed; 1 failed":              true,
		"ok  \tapp\t0.1s":                                           false,
		"test result: ok. 3 passed; 0 failed":                       false,
		"error: expected by the test\n✓ reports 2 errors\n5 passed": false,
		"": false,
	} {
		got := ShowsFailure(output)
		if got != want {
			t.Errorf("%q: got %v", output, got)
		}
	}
}

func TestMatchedFiles(t *testing.T) {
	const output = "src/a.go:3:x := 1\nsrc/a.go:9:x++\n--\n12:no file\nC:\\app\\b.go:1:x\nonly/a/name.go\n"
	diff := cmp.Diff([]string{"src/a.go", `C:\app\b.go`}, MatchedFiles(output))
	if diff != "" {
		t.Error(diff)
	}
}
