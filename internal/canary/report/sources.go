package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
)

const cleanupAdvice = "Claude Code deletes its logs after cleanupPeriodDays, which is 30 unless you raise it in ~/.claude/settings.json."

func (b *builder) notices() []string {
	var notices []string
	if b.in.Demo {
		return []string{"Demo: these logs were generated, with a regression planted in them. They say nothing about any real model, and the advice is only an example."}
	}
	// A few idle days at the start are no sign of anything lost.
	const slack = 3
	if late := b.in.Scan.Oldest - b.in.From; late > slack && len(b.days) > 0 && !b.in.Filtered {
		notices = append(notices, fmt.Sprintf("The logs start on %s, so the first %d days of the window are missing. %s", b.date(b.in.Scan.Oldest), late, cleanupAdvice))
	}
	if text := b.confounders(); text != "" {
		notices = append(notices, text)
	}
	if b.in.Filtered {
		notices = append(notices, "Only the projects that match a --project filter are counted.")
	}
	if n := b.in.Scan.Input.UnreadableFiles; n > 0 {
		notices = append(notices, Counted(n, "log file")+" could not be read; canary doctor says which.")
	}
	return notices
}

func (b *builder) sources() Section {
	in := &b.in.Scan.Input
	var skipped []string
	for _, kind := range []struct {
		n    int64
		noun string
	}{{in.DamagedLines, "damaged line"}, {in.OversizedLines, "oversized line"}, {int64(in.UnreadableFiles), "unreadable file"}} {
		if kind.n > 0 {
			skipped = append(skipped, Counted(kind.n, kind.noun))
		}
	}
	s := section(SourcesSection, "What was read and skipped", "No line or file had to be skipped.")
	if len(skipped) > 0 {
		s.Slot.Text = "All but " + Series(skipped) + " could be used."
		s.Items = append(s.Items, Fact{"Skipped", Upper(Series(skipped)) + "; canary doctor names the files."})
	}
	add := func(label, format string, args ...any) {
		s.Items = append(s.Items, Fact{label, fmt.Sprintf(format, args...)})
	}

	if in.Files > 0 {
		add("Logs", "%s with %s (%s), in and outside the window.", Counted(in.Files, "file"), Counted(in.Lines, "line"), size(in.Bytes))
	}
	if n := b.total[record.UnreadCommands]; n > 0 {
		add("Shell", "%s too long or too deeply nested to tell what files were read or changed.", Counted(n, "command"))
	}
	if in.Repeats > 0 {
		add("Repeats", "%s logged more than once, as by a resumed session, and counted once.", Counted(in.Repeats, "message"))
	}
	if in.DeletedFiles > 0 {
		add("History", "The counts of %s come from canary's own history. %s", Counted(in.DeletedFiles, "deleted log file"), cleanupAdvice)
	}
	if from, until, ok := b.gap(); ok {
		add("Gap", "Nothing is known of %s. If you worked then, cleanup deleted those logs before canary saw them: run it once a month, or raise cleanupPeriodDays.", b.span(from, until))
	}
	var agents int64
	for d := range b.days {
		agents += b.days[d].AgentReplies
	}
	switch {
	case agents > 0 && b.in.IncludeAgents:
		add("Subagents", "%s, counted in cost and in behaviour.", Counted(agents, "reply"))
	case agents > 0:
		add("Subagents", "%s, counted in cost but not in behaviour.", Counted(agents, "reply"))
	}
	if models := UnpricedModels(b.days); len(models) > 0 {
		add("No price", "The cost of %s is unknown, and left out of every sum.", someOf(models))
	}
	return s
}

// gap returns the idle days of the window between what the history remembers and
// the oldest log on disk, if they are more than a week.
func (b *builder) gap() (from, until metric.Date, ok bool) {
	scan := &b.in.Scan
	if b.in.Filtered || scan.Oldest >= scan.OldestOnDisk {
		return 0, 0, false
	}
	from, until = max(b.in.From, scan.Oldest), min(b.in.Until, scan.OldestOnDisk-1)
	if i := b.dayIndex(scan.OldestOnDisk); i > 0 {
		from = b.days[i-1].Date + 1
	}
	return from, until, until-from >= 7
}

// UnpricedModels returns the models without a price that replied on some days.
func UnpricedModels(days []metric.Day) []string {
	all := map[string]int64{}
	for d := range days {
		maps.Copy(all, days[d].Unpriced)
	}
	return slices.Sorted(maps.Keys(all))
}

// someOf lists names from the logs, as many as a sentence can hold.
func someOf(names []string) string {
	var shown []string
	for _, name := range names[:min(len(names), maxListed)] {
		shown = append(shown, Logged(name))
	}
	if rest := len(names) - len(shown); rest > 0 {
		return strings.Join(shown, ", ") + " and " + Count(rest) + " more"
	}
	return Series(shown)
}

func size(bytes int64) string {
	switch n := float64(bytes); {
	case n >= 999.5e6:
		return Number(n/1e9) + " GB"
	case n >= 999.5e3:
		return Number(n/1e6) + " MB"
	case n >= 1e3:
		return Number(n/1e3) + " kB"
	default:
		return Counted(bytes, "byte")
	}
}
