package stats

// A Span sets the times From..To against the other times of Lo..Hi. Each range
// includes its start and not its end.
type Span struct{ Lo, From, To, Hi int }

// Step returns the span of a shift that begins at from and lasts.
func Step(lo, from, hi int) Span { return Span{lo, from, hi, hi} }

// Ends reports whether the span is a dip: a shift with unshifted times after it.
func (s Span) Ends() bool { return s.To < s.Hi }

// Onset returns the start of a dip, as a step.
func (s Span) Onset() Span { return Step(s.Lo, s.From, s.To) }

// Recovery returns the end of a dip, as a step.
func (s Span) Recovery() Span { return Step(s.From, s.To, s.Hi) }
