package brief

import (
	"fmt"
	"strings"

	"cc-canary/internal/report"
	"cc-canary/internal/report/slot"
)

// slots lists each slot with what to say in it and what it says now. The word
// limits add up to what a model writes in 10 to 20 seconds.
func (w *writer) slots(r *report.Report) {
	findings := map[string]*report.Finding{}
	if s := r.Section(report.FindingsSection); s != nil {
		for i := range s.Findings {
			findings[s.Findings[i].Slot.Name] = &s.Findings[i]
		}
	}
	w.heading("SLOTS for canary fill. Each has a computed text, given here, which stays unless you replace it.")
	w.WriteString("Use only figures from this brief, as they are written, and nothing private.\n")
	minor := false
	for _, s := range r.Slots() {
		if !minor && s.Name == r.Appendices[0].Slot.Name {
			minor = true
			w.heading("The rest are appendices. In English, leave them; in another language, restate each in 15 words.")
		}
		switch f := findings[s.Name]; {
		case minor:
			w.WriteString("@@ " + s.Name + "\n")
		case f != nil:
			fmt.Fprintf(w, "@@ %s (20 words: what this means for the user's work)\n", s.Name)
			w.line(fmt.Sprintf("%s on %s, %s. Due to: %s.", f.Title, f.Date, f.Class, mainCauses(f)))
		default:
			fmt.Fprintf(w, "@@ %s (%s)\n", s.Name, task(s.Name))
		}
		if s.Name != slot.VerdictLine { // it heads the brief
			w.line(s.Text)
		}
	}
}

func mainCauses(f *report.Finding) string {
	var parts []string
	for _, c := range f.Causes {
		if c.Share.Value >= 0.15 {
			parts = append(parts, c.Name+" "+c.Share.Text)
		}
	}
	return strings.Join(parts, ", ")
}

func task(name string) string {
	switch report.SectionID(name) {
	case slot.VerdictLine:
		return "one sentence: the verdict above, no stronger and no weaker"
	case "summary":
		return "50 words: what changed, when, and whether it matters"
	case report.CauseSection:
		return "30 words: the likeliest cause, and what is ruled out"
	case report.HelpSection:
		return "25 words: the first step to take, and why"
	case report.VersionsSection:
		return "25 words: how the models compare"
	default:
		return "20 words"
	}
}
