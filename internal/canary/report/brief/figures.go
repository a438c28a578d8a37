package brief

import (
	"fmt"
	"strings"

	"cc-canary/internal/canary/report"
)

// metrics lists every metric, those that the verdict rests on first.
func (w *writer) metrics(r *report.Report) {
	s := r.Section(report.HeadlineSection)
	if s == nil {
		return
	}
	split := r.Charts.Split != 0
	list := func(scored bool) {
		for i := range r.Charts.Metrics {
			switch m := &r.Charts.Metrics[i]; {
			case m.Scored != scored:
			case split:
				w.line(fmt.Sprintf("%s: %s to %s (%s); %s", m.Label, m.Before.Text, m.After.Text, m.Change.Text, m.Status))
			default:
				w.line(fmt.Sprintf("%s: %s", m.Label, m.Overall.Text))
			}
		}
	}
	w.heading(strings.TrimSpace("METRICS that are scored. " + s.Tables[0].Caption.String()))
	list(true)
	if !w.terse {
		w.heading("METRICS with no part in the verdict")
		list(false)
	}
}

// findings gives what the report says of each finding outside its slot.
func (w *writer) findings(r *report.Report) {
	s := r.Section(report.FindingsSection)
	if s == nil || len(s.Findings) == 0 {
		return
	}
	w.heading("FINDINGS, whose headings stay. Model-side is Claude Code, model or client; user-side is the user's work or settings, such as a choice of model.")
	for i := range s.Findings {
		f := &s.Findings[i]
		w.line(fmt.Sprintf("%d. %s on %s; %s; share of the change due to %s", i+1, f.Title, f.Date, f.Class, mainCauses(f)))
	}
}

func mainCauses(f *report.Finding) string {
	var parts []string
	for _, c := range f.Causes {
		if c.Share.Value >= 0.15 {
			parts = append(parts, fmt.Sprintf("%s %s", c.Name, c.Share.Text))
		}
	}
	return strings.Join(parts, ", ")
}

func (w *writer) steps(r *report.Report) {
	const shown = 4
	if help := r.Section(report.HelpSection); help != nil && len(help.Items) > 0 {
		w.heading("STEPS that the report lists")
		for _, step := range help.Items[:min(len(help.Items), shown)] {
			w.line(fmt.Sprintf("%s. %s", step.Label, step.Text))
		}
	}
}
