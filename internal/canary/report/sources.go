package report

import (
	"maps"
	"slices"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/canary/scan"
)

func cleanupAdvice() text.Message {
	return text.New("notice.cleanup")
}

func (b *builder) notices() []text.Message {
	if b.in.Demo {
		return []text.Message{text.New("notice.demo")}
	}
	var notices []text.Message
	if b.in.Scan.Oldest-b.in.From > lateStart && len(b.days) > 0 && !b.in.Filtered {
		notices = append(notices, text.New("notice.late", "date", b.date(b.in.Scan.Oldest)))
	}
	if others := b.confounders(); !others.IsZero() {
		notices = append(notices, others)
	}
	if b.in.Filtered {
		notices = append(notices, text.New("notice.filtered"))
	}
	if n := b.in.Scan.Input.UnreadableFiles; n > 0 {
		notices = append(notices, text.New("notice.unreadable", "n", n))
	}
	return notices
}

func (b *builder) sources() Section {
	in := &b.in.Scan.Input
	s := section(SourcesSection, text.New("source.whole"))
	if skipped := skippedInput(in); len(skipped) > 0 {
		s.Slot.Text = text.New("source.all_but", "skipped", skipped)
	}
	if in.Files > 0 {
		s.item(text.New("source.logs.label"), text.New("source.logs", "files", in.Files, "lines", in.Lines, "size", text.Bytes(in.Bytes)))
	}
	if n := b.total[record.UnreadCommands]; n > 0 {
		s.item(text.New("source.shell.label"), text.New("source.shell", "n", n))
	}
	if in.Repeats > 0 {
		s.item(text.New("source.repeats.label"), text.New("source.repeats", "n", in.Repeats))
	}
	if in.DeletedFiles > 0 {
		kept := text.New("source.history", "n", in.DeletedFiles)
		s.item(text.New("source.history.label"), text.Sentences(kept, cleanupAdvice()))
	}
	if from, until, ok := b.gap(); ok {
		s.item(text.New("source.gap.label"), text.New("source.gap", "dates", span(from, until, b.date)))
	}
	var agents int64
	for d := range b.days {
		agents += b.days[d].AgentReplies
	}
	switch label := text.New("source.agents.label"); {
	case agents > 0 && b.in.IncludeAgents:
		s.item(label, text.New("source.agents_included", "n", agents))
	case agents > 0:
		s.item(label, text.New("source.agents", "n", agents))
	}
	if n := b.scriptedLeftOut(); n > 0 {
		s.item(text.New("source.scripted.label"), text.New("source.scripted", "n", n))
	}
	if models := UnpricedModels(b.days); len(models) > 0 {
		s.item(text.New("source.unpriced.label"), text.New("source.unpriced", "models", someOf(models)))
	}
	return s
}

// scriptedLeftOut returns the replies to programs that are in no metric.
func (b *builder) scriptedLeftOut() int64 {
	var replies int64
	for d := range b.days {
		replies += b.days[d].ScriptedReplies
	}
	return replies - repliesBy(b.days, func(c *metric.Cell) string { return c.Task.String() })[record.ScriptedTask.String()]
}

// skippedInput counts each kind of thing that could not be read.
func skippedInput(in *scan.Input) []text.Message {
	var skipped []text.Message
	if in.DamagedLines > 0 {
		skipped = append(skipped, text.New("source.damaged", "n", in.DamagedLines))
	}
	if in.OversizedLines > 0 {
		skipped = append(skipped, text.New("source.oversized", "n", in.OversizedLines))
	}
	if in.UnreadableFiles > 0 {
		skipped = append(skipped, text.New("source.unreadable", "n", in.UnreadableFiles))
	}
	return skipped
}

// gap returns the idle days of the window between what the history remembers and
// the oldest log on disk, if they are many.
func (b *builder) gap() (from, until metric.Date, ok bool) {
	logs := &b.in.Scan
	if b.in.Filtered || logs.Oldest >= logs.OldestOnDisk {
		return 0, 0, false
	}
	from = max(b.in.From, logs.Oldest)
	until = min(b.in.Until, logs.OldestOnDisk-1)
	if i := b.dayIndex(logs.OldestOnDisk); i > 0 {
		from = b.days[i-1].Date + 1
	}
	return from, until, until-from >= longGap
}

// UnpricedModels returns the models without a price that replied on some days.
func UnpricedModels(days []metric.Day) []string {
	all := map[string]int64{}
	for d := range days {
		maps.Copy(all, days[d].Unpriced)
	}
	return slices.Sorted(maps.Keys(all))
}
