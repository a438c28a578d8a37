package transcript

import "testing"

func TestObjection(t *testing.T) {
	for result, want := range map[Result]string{
		{Outcome: Refused, Text: "Rejected, and the user said:\nuse pnpm"}:       "use pnpm",
		{Outcome: Refused, Text: "Denied. A reason for the rejection: too slow"}: "too slow",
		{Outcome: Refused, Text: "Denied."}:                                      "",
		{Outcome: Failed, Text: "chat_test.go: the user said: hello"}:            "",
	} {
		if got := result.Objection(); got != want {
			t.Errorf("%+v: got %q, want %q", result, got, want)
		}
	}
}
