package gate

import "fmt"

// A RefusalError turns a proposal down. The role is told all of it; the user,
// who can't act on the remedy, only the reason.
type RefusalError struct{ Reason, Remedy string }

func (r RefusalError) Error() string { return r.Reason + ": " + r.Remedy }

func refuse(format string, args ...any) RefusalError {
	return RefusalError{Reason: fmt.Sprintf(format, args...)}
}

func (r RefusalError) so(format string, args ...any) error {
	r.Remedy = fmt.Sprintf(format, args...)
	return r
}
