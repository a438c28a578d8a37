package report

import (
	"fmt"
	"slices"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/timeline"
	"cc-canary/internal/price"
)

// conclude returns the verdict's sentence and the steps that follow from it. They are
// chosen together, so that the advice always fits what was said.
func conclude(s *Story) (catalog.Message, []document.Fact) {
	logs := &s.Input.Scan
	date := s.window.Date(s.Split.Date)
	newest := document.NumericDate(logs.Newest)
	search := step("search", s.window.Command("report"))
	widen := step("widen", document.Window{From: logs.Oldest, Until: s.window.Until}.Command("report"), catalog.Plain(fmt.Sprintf("%dd", s.WiderWindow())))
	switch {
	case logs.Newest == 0 && s.Input.Filtered:
		return catalog.New("verdict.empty_filter"), []document.Fact{step("filter", "/cc-canary report")}
	case logs.Newest == 0:
		return catalog.New("verdict.empty_logs"), []document.Fact{step("doctor", "/cc-canary doctor")}
	case logs.Oldest > s.window.Until:
		return catalog.New("verdict.empty_early", "oldest", document.NumericDate(logs.Oldest), "newest", newest), []document.Fact{step("all", "/cc-canary report all")}
	case len(s.Days) == 0:
		return catalog.New("verdict.empty_window", "newest", newest), []document.Fact{widen}
	case s.Reason == drift.ShortWindow:
		return catalog.New("verdict.few_days", "days", len(s.Days)), []document.Fact{widen}
	case s.Reason == drift.TooFewDays:
		// This is the only wait that can be promised: any other would recede as days came.
		wait := step("wait", "/cc-canary report", catalog.Count(s.MoreDays))
		return catalog.New("verdict.few_days", "days", s.ActiveDays), []document.Fact{wait, WatchStep()}
	case s.Reason == drift.SplitAtEdge:
		return catalog.New("verdict.split_at_edge", "date", date, "before", s.Split.DaysBefore, "after", s.Split.DaysAfter), []document.Fact{search}
	case s.Reason == drift.OtherDate:
		return catalog.New("verdict.other_date", "date", date, "other", s.window.Date(s.Elsewhere)), []document.Fact{search}
	case len(s.Lead) > 0:
		return alarm(s), remedies(s)
	case s.Verdict == drift.Holding && s.Split.Rule == drift.Given:
		return catalog.New("verdict.holding_on", "date", date), precautions(s)
	case s.Verdict == drift.Holding:
		return catalog.New("verdict.holding"), precautions(s)
	}
	// The verdict is open for some metrics, and the others still hold.
	steady := s.plainNames(func(m *Measure) bool { return m.Bound.Outcome == drift.Held && m.Band == document.Green })
	return catalog.Sentences(catalog.New("story.steady", "metrics", steady), doubts(s)), precautions(s)
}

// WiderWindow returns a window in days whose older logs might bring a verdict, or 0.
func (s *Story) WiderWindow() int {
	oldest := s.Input.Scan.Oldest
	if oldest == 0 || len(s.Days) > 0 && s.Reason != drift.ShortWindow {
		return 0
	}
	return max(0, int(s.window.Until-oldest)+1)
}

func alarm(s *Story) catalog.Message {
	c := s.Lead[0]
	strength := "suspected"
	switch {
	case s.Verdict == drift.Confirmed:
		strength = "confirmed"
	case c.Class == drift.UserSide:
		strength = "user_side"
	}
	key := strength + "." + c.course()
	effects := catalog.Each(s.Lead, func(c *Change) catalog.Message { return catalog.New("signal." + catalog.Slug(c.Signal)) })
	return catalog.New("alarm."+key, "date", s.window.Date(c.Date), "effects", effects, "end", s.window.Date(c.End))
}

// plainName names a core metric for a reader who has seen no table yet.
func (m *Measure) plainName() catalog.Message { return catalog.New("plain." + string(m.Metric.ID)) }

// plainNames names those of the core metrics without an alarm that match.
func (s *Story) plainNames(match func(*Measure) bool) []catalog.Message {
	matches := filter(s.bounded, match)
	others := filter(matches, func(m *Measure) bool { return m.Metric.Signal != metric.Thinking })
	// How often and how long are one thing to a reader.
	if len(matches)-len(others) > 1 {
		return append(catalog.Each(others, (*Measure).plainName), catalog.New("bound.thinking"))
	}
	return catalog.Each(matches, (*Measure).plainName)
}

// doubts says what the logs can't settle, the most pressing first.
func doubts(s *Story) catalog.Message {
	var falls []catalog.Message
	var switched metric.Date
	for _, m := range s.bounded {
		b := m.Bound
		switch {
		case b.Outcome == drift.LooksWorse && m.Finding == nil:
			falls = append(falls, catalog.New("story.fell", "metric", m.plainName(), "size", catalog.WholePercent(m.Fall), "date", s.window.Date(m.Date)))
		case b.Outcome == drift.LooksWorse: // its card is of a finding on another date
			falls = append(falls, catalog.New("story.fell_elsewhere", "metric", m.plainName(), "date", s.window.Date(b.Since)))
		case b.Outcome == drift.Uncertain && b.Undiluted:
			falls = append(falls, catalog.New("story.other_calls", "metric", m.plainName(), "date", s.window.Date(b.Since)))
		case b.Switch != nil:
			switched = max(switched, b.Switch.Date)
		}
	}
	with := func(outcome drift.Outcome) []catalog.Message {
		return s.plainNames(func(m *Measure) bool { return m.Bound.Outcome == outcome && !m.Bound.Undiluted })
	}
	return catalog.Sentences(catalog.Sentences(falls...),
		catalog.New("story.other_models", "metrics", with(drift.OtherModels), "date", s.window.Date(switched)),
		catalog.New("story.uncertain", "metrics", catalog.Or(with(drift.Uncertain)...)),
		catalog.New("bound.sparse", "metrics", catalog.Or(with(drift.Sparse)...)))
}

// step returns one of the catalogue's steps, with the one thing that its words name, if they do.
func step(name, command string, what ...catalog.Message) document.Fact {
	named := catalog.FirstOf(what...)
	return document.Fact{Label: catalog.New("step."+name, "what", named), Text: catalog.New("step."+name+".how", "what", named), Command: command}
}

// precautions returns what to do where there is no regression.
func precautions(s *Story) []document.Fact {
	var all []document.Fact
	worse := filter(s.bounded, func(m *Measure) bool { return m.Bound.Outcome == drift.LooksWorse && m.Finding == nil && m.Date != 0 })
	if len(worse) > 0 {
		all = append(all, explainStep(worse[0].Metric.ID, worse[0].Date, worse[0].Until))
	}
	all = append(all, WatchStep())
	if s.Split.Rule == drift.Given {
		return all
	}
	// The latest change of CLAUDE.md that has enough days on both sides is worth a test.
	for _, edit := range slices.Backward(s.Edits) {
		after := len(daysBetween(s.Days, edit.Date, s.window.Until))
		if min(after, s.ActiveDays-after) >= drift.MinSide {
			return append(all, step("test_instructions", s.window.Command("report")+" --split "+edit.Date.String(), s.window.Date(edit.Date)))
		}
	}
	return append(all, step("name_date", "/cc-canary report --split YYYY-MM-DD"))
}

// remedies returns what to do about a regression.
func remedies(s *Story) []document.Fact {
	c := s.Lead[0]
	var all []document.Fact
	if c.Ongoing() && c.edited != 0 {
		all = append(all, step("instructions", fmt.Sprintf("git log -p --since=%s -- CLAUDE.md", c.edited-1), s.window.Date(c.edited)))
	}
	until := s.window.Until
	switch {
	case !c.Ongoing():
		until = c.End - 1
	case c.Project != "":
		all = append(all, step("check_project", s.window.Command("report")+" --exclude FOLDER", s.Projects.Alias(c.Project)))
	case c.Trigger != nil && c.Trigger.From != "" && c.Trigger.Kind != timeline.LoggingChange:
		all = append(all, UndoStep(c.Trigger.Kind, c.Trigger.From))
	case c.Signal == metric.Thinking && c.Class != drift.UserSide:
		all = append(all, step("raise_effort", "/effort high"))
	}
	all = append(all, explainStep(c.Metric, c.Date, until))
	if s.worthReporting() {
		all = append(all, FileStep())
	}
	return all
}

// worthReporting reports whether there is a regression that is not the user's own
// doing. It gets a draft, and the step to file it.
func (s *Story) worthReporting() bool { return len(s.Lead) > 0 && s.Lead[0].Class != drift.UserSide }

// UndoStep returns the step back to the model, effort or client version before a change.
func UndoStep(kind timeline.EventKind, from string) document.Fact {
	name := document.Logged(from)
	switch {
	case kind == timeline.ClientChange:
		return step("pin_client", document.Command("claude install", from), name)
	case kind == timeline.EffortChange:
		return step("restore_effort", document.Command("/effort", from), name)
	case price.Public(from):
		return step("pin_model", document.Command("/model", from), name)
	default: // an alias of a private model, or a stand-in for any, is nothing that /model takes
		return step("pin_model", "/model", name)
	}
}

// WatchStep returns the step that has canary tell of a change as it happens.
func WatchStep() document.Fact { return step("watch", "/cc-canary setup") }

// FileStep returns the step that files the draft. It is not /feedback, which would
// upload the conversation too, code included.
func FileStep() document.Fact {
	return step("report", "gh issue create --repo anthropics/claude-code --web")
}

// explainStep gives the command that lists the turns behind a metric on some days.
func explainStep(id metric.ID, from, until metric.Date) document.Fact {
	return step("explain", document.Window{From: from, Until: until}.Command("explain")+" --metric "+string(id))
}
