// Package brief writes what `canary report` prints: for a model, the figures
// and what each slot should say; for a person, the verdict and the path.
//
// A brief is not for sharing. It names what the report must not, such as which
// project is "project A" and which files are damaged.
package brief

import (
	"fmt"
	"strings"

	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/text"
)

// MaxBytes is the most that a brief takes.
const MaxBytes = 8000

// ForPerson returns a few lines on the report r, built from in and saved at path.
func ForPerson(in *report.Input, r *report.Report, path string) string {
	w := writer{limit: 400}
	w.head(r)
	if help := r.Section(report.HelpSection); len(in.Scan.Days) == 0 && help != nil {
		w.line(help.Slot.Text.String())
	}
	w.private(in)
	fmt.Fprintf(&w, "\nReport: %s\n", path)
	return w.String()
}

// ForModel returns all that a model needs to write the report's narrative
// without reading the report.
func ForModel(in *report.Input, r *report.Report, path string) string {
	// Long names or many findings first cost the metrics that matter least, and
	// then shorten every line, rather than lose a slot.
	const longest = 800
	for limit := longest; ; limit -= 20 {
		w := writer{limit: limit, terse: limit < longest}
		fmt.Fprintf(&w, "Report: %s\n", path)
		w.head(r)
		w.rerun(r)
		w.metrics(r)
		w.findings(r)
		w.steps(r)
		w.private(in)
		w.slots(r)
		if w.Len() <= MaxBytes || limit <= 20 {
			return w.String()
		}
	}
}

type writer struct {
	strings.Builder
	limit int  // bytes in a line
	terse bool // leave out the metrics that are not scored
}

// line writes text as one line, whatever the logs put in it. A long one is cut
// between words, so as to leave no half of a figure.
func (w *writer) line(text string) {
	if text = narrative.OneLine(text); len(text) > w.limit {
		text = strings.ToValidUTF8(text[:w.limit], "")
		if space := strings.LastIndexByte(text, ' '); space > w.limit/2 {
			text = text[:space]
		}
		text += " …"
	}
	w.WriteString(text + "\n")
}

func (w *writer) heading(text string) { w.WriteString("\n" + text + "\n") }

func (w *writer) head(r *report.Report) {
	w.WriteString("Verdict: " + string(r.Verdict.Value) + "\n")
	w.line(r.VerdictLine.Text.String())
	for _, f := range r.Answers {
		w.line(f.Label.String() + ": " + f.Text.String())
	}
	w.line("Window: " + r.Subtitle.String())
	for _, notice := range r.Notices {
		w.line("Note: " + notice.String())
	}
}

// rerun tells the model how to trade the report for one on more logs. Naming
// the file in --out keeps the first from being left behind.
func (w *writer) rerun(r *report.Report) {
	if r.WiderWindow > 0 {
		w.heading(fmt.Sprintf("RERUN once, unless the user chose the window: the same command with %dd, and --out with the report's path, to replace it.", r.WiderWindow))
	}
}

func (w *writer) private(in *report.Input) {
	var lines []string
	if projects := report.Projects(in.Scan.Days); !in.Demo {
		// The report names the busiest few, and any that a finding is about.
		named := map[string]bool{}
		for _, f := range in.Analysis.Findings {
			named[f.Project] = true
		}
		for _, a := range in.Analysis.Advice {
			named[a.Project] = true
		}
		for i, p := range projects {
			if p.Folder != "" && (i < report.ProjectsShown || named[p.Folder]) && len(lines) < 2*report.ProjectsShown {
				lines = append(lines, p.Alias.String()+" is "+p.Folder)
			}
		}
	}
	lines = append(lines, Problems(in)...)
	if len(lines) > 0 {
		w.heading("PRIVATE, and not in the report")
	}
	for _, line := range lines {
		w.line(line)
	}
}

// Problems returns a line for each of the first few things that went wrong in
// reading the logs.
func Problems(in *report.Input) []string {
	const shown = 4
	var lines []string
	problems := in.Scan.Input.Problems
	for _, p := range problems[:min(len(problems), shown)] {
		lines = append(lines, narrative.OneLine(p.Path+": "+p.What.String()))
	}
	if rest := len(problems) - shown; rest > 0 {
		lines = append(lines, text.New("brief.more_faults", "n", rest).String())
	}
	warnings := in.Scan.Input.Warnings
	for _, warning := range warnings[:min(len(warnings), shown)] {
		lines = append(lines, narrative.OneLine(warning.String()))
	}
	return lines
}
