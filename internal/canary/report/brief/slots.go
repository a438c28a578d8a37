package brief

import (
	"fmt"
	"strings"

	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report"
)

// slots lists each slot with what to say in it and what it says now. The word
// limits add up to what a model writes in 10 to 20 seconds.
func (w *writer) slots(r *report.Report) {
	w.heading("SLOTS for canary fill. Your text replaces the one under the name; a slot that you don't send keeps it.")
	w.WriteString("Use only figures from this brief, and nothing private.\n")
	minor := false
	for _, s := range r.Slots() {
		if !minor && s.Name == r.Appendices[0].Slot.Name {
			minor = true
			w.heading("The rest are appendices. In English, don't send them; in another language, translate them.")
		}
		switch {
		case minor:
			w.WriteString("@@ " + s.Name + "\n")
		case s.Name == narrative.VerdictLine:
			w.WriteString("@@ " + s.Name + " (one sentence: the one under Verdict above, no stronger and no weaker)\n")
			continue
		default:
			words, about := task(s.Name)
			fmt.Fprintf(w, "@@ %s (%d words%s)\n", s.Name, max(words, roomFor(s.Text.String())), about)
		}
		w.line(s.Text.String())
	}
}

// roomFor returns a round word limit that a translation of text can keep to
// without dropping a fact.
func roomFor(text string) int { return (len(strings.Fields(text))/5 + 1) * 5 }

// task returns a slot's usual word limit, and what to say in it.
func task(name string) (words int, about string) {
	switch report.SectionID(name) {
	case "summary":
		return 50, ": what changed, when, and whether it matters"
	case report.CauseSection:
		return 30, ": the likeliest cause, if any, and what is ruled out"
	case report.HelpSection:
		return 25, ": the first step to take, if any, and why"
	case report.VersionsSection:
		return 25, ": how the models compare"
	}
	if strings.HasPrefix(name, "finding-") {
		return 20, ": what it means for the user's work"
	}
	return 20, ""
}
