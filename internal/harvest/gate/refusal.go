package gate

import "fmt"

// A Refusal turns a proposal down. The role is told all of it; the user, who
// can't act on the remedy, only the reason.
type Refusal struct{ Reason, Remedy string }

func (r Refusal) Error() string { return r.Reason + ": " + r.Remedy }

func refuse(format string, args ...any) Refusal { return Refusal{Reason: fmt.Sprintf(format, args...)} }

func (r Refusal) so(format string, args ...any) error {
	r.Remedy = fmt.Sprintf(format, args...)
	return r
}
