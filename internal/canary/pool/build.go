package pool

import (
	"fmt"
	"slices"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/pool/meta"
	"cc-canary/internal/canary/report"
)

// Input is what a pool's report is made from.
type Input struct {
	People   []*Person // without repeats, in the order of their names
	Repeats  int       // reports left out as another of the same person's
	Rejected int       // files left out as unreadable
	Version  string    // the helper's
}

// Name returns what a report calls the person at an index: "person A" for 0.
func Name(index int) string { return "person " + report.Letters(index) }

// Build tests the people together and returns the report. It has no slots.
func Build(in Input) *report.Report {
	evidence := make([]drift.Evidence, len(in.People))
	for i, p := range in.People {
		evidence[i] = p.evidence
	}
	b := &builder{Result: meta.Analyze(evidence), in: in}
	r := &report.Report{
		Title:       "Claude Code drift report, pooled",
		Subtitle:    b.subtitle(),
		Demo:        slices.ContainsFunc(in.People, func(p *Person) bool { return p.demo }),
		Notices:     b.notices(),
		Verdict:     report.Verdict{Label: string(b.Verdict), Band: report.VerdictBand(b.Verdict)},
		VerdictLine: narrative.Slot{Text: b.verdictLine()},
		Answers:     b.answers(),
		Sections:    []report.Section{b.ownVerdicts(), b.findings()},
		Footer:      "Made by cc-canary " + in.Version + " from reports that hold no prompt text, paths or names.",
		Charts:      b.health(),
	}
	if r.Demo {
		r.Title += " (demo, on generated logs)"
	}
	if len(b.Findings) > 0 {
		var changes report.Section
		changes, r.Charts.Comparisons = b.changes()
		r.Sections = append(r.Sections, changes)
	}
	if len(b.Days) > 0 {
		r.Sections = append(r.Sections, b.weeks())
	}
	if len(in.People) > maxListed {
		r.Appendices = append(r.Appendices, b.everyone())
	}
	r.Appendices = append(r.Appendices, method())
	r.Draft = b.draft(r.Demo)
	return r
}

// maxListed is the most people that a list has before it is summed up.
const maxListed = 20

// A builder has a method for each part of the report.
type builder struct {
	meta.Result
	in Input
}

// lead returns the finding behind the verdict, or nil.
func (b *builder) lead() *meta.Finding {
	if !b.Verdict.Alarm() || len(b.Findings) == 0 {
		return nil
	}
	return &b.Findings[0]
}

func (b *builder) subtitle() string {
	days := 0
	for _, p := range b.in.People {
		days += len(p.days)
	}
	text := people(len(b.in.People)) + ", " + report.Counted(days, "active day") + " in all"
	if len(b.Days) == 0 {
		return text
	}
	return fmt.Sprintf("%s to %s: %s", b.Days[0].Date, b.Days[len(b.Days)-1].Date, text)
}

func (b *builder) notices() []string {
	var demos, bare int
	for _, p := range b.in.People {
		if p.demo {
			demos++
		}
		if len(p.evidence.Days) == 0 {
			bare++
		}
	}
	var notices []string
	add := func(n int, format, noun string) {
		if n > 0 {
			notices = append(notices, fmt.Sprintf(format, report.Counted(n, noun)))
		}
	}
	add(demos, "This is a demo, and no evidence about any model: %s came from generated logs.", "report")
	add(b.in.Rejected, "Left out: %s that could not be read as a report.", "file")
	add(b.in.Repeats, "Left out: %s of someone who is counted already.", "report")
	add(bare, "Listed but not pooled: %s without daily scores.", "report")
	return notices
}

func method() report.Section {
	return report.Section{
		ID: report.MethodSection, Title: "Method",
		Slot: narrative.Slot{Text: "Each person is compared with their own past, never with anyone else, and counts once however much they work."},
		Items: []report.Fact{
			{Label: "The test", Text: "For each metric, every date, model and client version is tried as the line between before and after. " +
				"The chance that is given allows for all of those tries."},
			{Label: "One noisy person", Text: fmt.Sprintf("A shared change takes at least %d people with days on both sides. "+
				"Each one's say is capped, and the change must still show without the person who shows it most.", meta.MinPeople)},
			{Label: "The verdict", Text: "A shared regression is suspected at the 5% level, and confirmed at the 1% level in two separate kinds of signal. " +
				"Holding means that a large shared change is ruled out."},
			{Label: "Limits", Text: "The reports don't name projects, so a team that changed its work or its shared CLAUDE.md on one day looks like a change in the model. " +
				"If people sent a report only because it looked bad, the evidence is overstated."},
		},
	}
}
