package transcript

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// fromResult returns what get makes of the result on a line.
func fromResult[T any](t *testing.T, line string, get func(Result) T) (got T) {
	t.Helper()
	faults, err := Read(strings.NewReader(line), func(e *Event) { got = get(e.Results[0]) })
	if err != nil || faults.Damaged > 0 {
		t.Fatalf("%s: %+v, %v", line, faults, err)
	}
	return got
}

func TestWhoRefused(t *testing.T) {
	type refusal struct {
		Outcome   Outcome
		ByUser    bool
		Objection string
	}
	const no = "The user doesn't want to proceed. "
	for text, want := range map[string]refusal{
		no:                              {Refused, true, ""},
		no + "the user said:\nuse pnpm": {Refused, true, "use pnpm"},
		no + "A reason for the rejection: too slow":                                                    {Refused, true, "too slow"},
		no + "the user said:\nuse pnpm\n\nNote: The user's next message may":                           {Refused, true, "use pnpm"},
		no + "the user said:\nThe user wants to clarify these questions.":                              {Refused, true, ""},
		"Permission for this tool use was denied, and the user said: later":                            {Refused, true, "later"},
		"Permission for this action was denied by the auto mode classifier":                            {Refused, false, ""},
		"Permission to use Bash has been denied.":                                                      {Refused, false, ""},
		"PreToolUse:Bash hook error: the user said: never":                                             {Refused, false, ""},
		"claude-sonnet-5 is temporarily unavailable, so auto mode cannot determine the safety of Bash": {Refused, false, ""},
		"Exit code 1\nthe merge requires approval":                                                     {Failed, false, ""},
		"chat_test.go: the user said: hello":                                                           {Failed, false, ""},
	} {
		got := fromResult(t, failure(strconv.Quote(text)), func(r Result) refusal { return refusal{r.Outcome, r.ByUser(), r.Objection()} })
		if got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func success(details string) string {
	return user(`[{"type":"tool_result","tool_use_id":"t","content":"ok"}]`, `"toolUseResult":`+details)
}

func TestAnswers(t *testing.T) {
	for details, want := range map[string][]Answer{
		`{"questions":[{"question":"Z?"},{"question":"A?"}],"answers":{"A?":["x","y"],"Z?":"pnpm"},"annotations":{"Z?":{"notes":"never npm"}}}`: {
			{Question: "Z?", Text: "pnpm", Notes: "never npm"}, {Question: "A?", Text: "x, y"},
		},
		`{"stdout":"\"answers\""}`: nil,
		`{"answers":7}`:            nil,
		`"answers"`:                nil,
	} {
		if diff := cmp.Diff(want, fromResult(t, success(details), Result.Answers)); diff != "" {
			t.Errorf("%s:\n%s", details, diff)
		}
	}
}

func TestReport(t *testing.T) {
	for details, want := range map[string]string{
		`{"content":[{"type":"text","text":"One race."}],"totalToolUseCount":3}`: "One race.",
		`{"isAsync":true,"agentId":"a"}`:                                         "",
		`{"content":"a file's text"}`:                                            "",
	} {
		if got := fromResult(t, success(details), Result.Report); got != want {
			t.Errorf("%s: got %q, want %q", details, got, want)
		}
	}
}

func TestReadTreeLinksEveryLine(t *testing.T) {
	log := strings.Join([]string{
		user(`"Go"`, `"uuid":"a","parentUuid":null`),
		user(`"Skill text"`, `"uuid":"b","parentUuid":"a","isMeta":true`),
		stamped(`"type":"progress","uuid":"c","parentUuid":"b","data":{"message":{"type":"assistant","uuid":"inner","message":{"id":"m"}}}`),
		`{"type":"summary"}`,
		stamped(`"type":"system","subtype":"compact_boundary","uuid":"d","logicalParentUuid":"c"`),
	}, "\n")
	var got []string
	if _, err := ReadTree(strings.NewReader(log), func(e *Event) { got = append(got, e.Parent+">"+e.UUID) }); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{">a", "a>b", ">inner", "b>c", "c>d"}, got); diff != "" {
		t.Error(diff)
	}
}
