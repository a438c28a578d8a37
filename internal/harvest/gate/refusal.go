package gate

import "fmt"

// A RefusalError turns a proposal down. The role is told all of it; the user,
// who can't act on the remedy, only the reason.
type RefusalError struct {
	Reason, Remedy string
	Repeats        string // the ID of the note that the proposal seems to say again, if any
	// Doubtful is set where words alone can't decide. The role has then been shown
	// the note in question, and is believed if it insists.
	Doubtful bool
}

func (r RefusalError) Error() string { return r.Reason + ": " + r.Remedy }

func refuse(format string, args ...any) RefusalError {
	return RefusalError{Reason: fmt.Sprintf(format, args...)}
}

func (r RefusalError) so(format string, args ...any) error {
	r.Remedy = fmt.Sprintf(format, args...)
	return r
}
