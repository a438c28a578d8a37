package slot

// Stamp returns the comment that ends a report.
func Stamp(format Format, verdict string, _, _ []string) string {
	return "<!-- cc-canary 1; " + string(format) + "; " + verdict + "; -->"
}
