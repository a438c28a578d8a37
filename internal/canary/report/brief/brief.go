// Package brief writes what `canary report` prints: for a person, the first
// screen and the path; for a model, also the metrics' ids and what each slot asks for.
//
// A brief is not for sharing. It names what the report must not, such as which
// project is "project A" and which files are damaged.
//
// What it quotes of the report is in the report's language. What it tells the
// model to do is in English, like the skill that refers to it.
package brief

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/narrative"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/plaintext"
)

// MaxBytes is the most that a brief takes.
const MaxBytes = 8000

// longestLine is the most characters in a line of a brief that has room.
const longestLine = 800

// A Brief is what there is to tell of a saved report.
type Brief struct {
	Story    *report.Story
	Document *document.Document
	Path     string
	Private  []catalog.Message // lines that the report must not have
	Language *catalog.Language

	// Selection ends each command that looks further into the same work: the flags that chose it.
	Selection string
}

// ForPerson returns the report's first screen and its path.
func (b *Brief) ForPerson() string {
	say := b.Language.Say
	return say(catalog.New("report.verdict", "verdict", b.Document.Verdict.Label)) + "\n" +
		b.list("", b.firstScreen(), longestLine) +
		b.list(say(catalog.New("page.word.actions")), b.facts(b.Document.Actions), longestLine) +
		b.list(say(catalog.New("brief.private")), b.Private, longestLine) +
		"\n" + say(catalog.New("brief.path", "path", b.Path)) + "\n"
}

// ForModel returns all that a model needs to write its notes and to answer the
// user, without reading the report.
func (b *Brief) ForModel() string {
	d := b.Document
	head := fmt.Sprintf("Report: %s\nVerdict: %s\n", b.Path, d.Verdict.Name)
	label := b.Language.Say(d.Verdict.Label)
	if label != d.Verdict.Name {
		head += "The report calls the verdict: " + label + "\n"
	}
	screen := append(b.firstScreen(), labelled("Window", d.Subtitle))
	var rerun string
	days := b.Story.WiderWindow()
	if days > 0 { // Naming the file in --out keeps the first report from being left behind.
		rerun = fmt.Sprintf("\nRERUN once, unless the user chose the window: the same command with %dd, and --out with the report's path, to replace it.\n", days)
	}

	var ids []string
	var metrics, findings []catalog.Message
	for _, m := range b.Story.Measures {
		if m.Bound.Outcome == "" && m.Finding == nil {
			ids = append(ids, string(m.Metric.ID))
			continue
		}
		metrics = append(metrics, labelled(fmt.Sprintf("%s [%s]", b.Language.Say(m.Name), m.Metric.ID), catalog.Semicolons(m.Sides(), m.Standing)))
	}
	metrics = append(metrics, catalog.Plain("Others: "+strings.Join(ids, " ")))
	for _, section := range d.Sections {
		for _, part := range section.Parts { // only findings have parts
			findings = append(findings, labelled(part.Slot.Name, part.Title))
		}
	}

	// Long names or many findings shorten every line, rather than lose a slot.
	const step = 20
	for limit := longestLine; ; limit -= step {
		text := head + b.list("", screen, limit) + rerun +
			b.list("METRICS, with the ids that canary explain takes", metrics, limit) +
			b.list("FINDINGS. Model-side is Claude Code, model or client; user-side is the user's work or settings.", findings, limit) +
			b.list("STEPS about the verdict", b.facts(b.Story.Steps), limit) +
			b.list("ACTIONS worth taking whatever the verdict, the best first", b.facts(d.Actions), limit) +
			b.list("PRIVATE, and not in the report", b.Private, limit) +
			slots(d.Slots())
		if len(text) <= MaxBytes || limit <= step {
			return text
		}
	}
}

// Projects says which folder each project is that the report may name: the busiest
// few, and any that a finding is about.
func Projects(s *report.Story) []catalog.Message {
	var lines []catalog.Message
	for i, folder := range s.Projects {
		found := slices.ContainsFunc(s.Findings, func(f drift.Finding) bool { return f.Project == folder })
		if folder != "" && (i < report.ProjectsShown || found) {
			lines = append(lines, catalog.New("brief.project", "project", s.Projects.Alias(folder), "folder", folder))
		}
	}
	return lines
}

func (b *Brief) firstScreen() []catalog.Message {
	d := b.Document
	notices := catalog.Each(d.Notices, func(notice catalog.Message) catalog.Message { return catalog.New("brief.note", "notice", notice) })
	return slices.Concat([]catalog.Message{d.Line.Text}, b.facts(d.Answers), []catalog.Message{d.Summary.Text}, notices)
}

func labelled(label string, text catalog.Message) catalog.Message {
	return catalog.New("brief.fact", "label", label, "text", text)
}

func (b *Brief) facts(all []document.Fact) []catalog.Message {
	readsLogs := regexp.MustCompile(`^/cc-canary (explain|report|quota) `)
	return catalog.Each(all, func(f document.Fact) catalog.Message {
		if readsLogs.MatchString(f.Command) {
			f.Command += b.Selection
		}
		if f.Command != "" {
			f.Text = catalog.Sentences(f.Text, catalog.Plain("`"+f.Command+"`"))
		}
		return labelled(b.Language.Say(f.Label), f.Text)
	})
}

// list returns some messages under a heading, or nothing if there are none. Each is one
// line of at most limit characters, whatever the logs put in it. A path keeps its spaces.
func (b *Brief) list(heading string, messages []catalog.Message, limit int) string {
	var text strings.Builder
	for _, m := range slices.DeleteFunc(slices.Clone(messages), catalog.Message.IsZero) {
		line := plaintext.Printable(b.Language.Say(m))
		if len([]rune(line)) > limit {
			line = plaintext.Clip(line, limit)
		}
		text.WriteString(line + "\n")
	}
	if heading == "" || text.Len() == 0 {
		return text.String()
	}
	return "\n" + heading + "\n" + text.String()
}

// tasks ask for what a model knows and the helper can't: the conversation, the
// user's kind of work, and what a change means in practice.
var tasks = map[string]string{
	narrative.VerdictLine: `12 words: only the question that the user asked, if it was their own, with no comma, ending with "?"`,
	"summary":             "35 words: what this means for what the user asked about, or for their day's work",
	"finding-1":           "15 words: how it would show in a session, and what to watch for",
	"root-cause":          "20 words: a cause that the user mentioned and the logs can't show",
	"spend":               "20 words: which everyday habit lies behind the largest part",
	"what-would-help":     "20 words: how to fit the first step to the way this user works",
	"timeline":            "20 words: what the user said was going on then, such as a deadline or a new plugin",
	"limits":              "20 words: what the user asked that these logs can't answer",
}

func slots(names []string) string {
	const rules = "\nSLOTS for canary fill. The report is whole without them: your text is added as a labelled note. Send summary, and at most three others to which you can add something. Never restate the report or judge the verdict.\n" +
		"A note holds no percentage, sum of money, factor or decimal, in words either (half, twice as): the computed sentence has them. Dates, versions and small counts pass. A project's name is refused, as is whatever looks like a path or address (a/b, x.js).\n"
	var asked, rest []string
	for _, name := range names {
		if tasks[name] == "" {
			rest = append(rest, name)
			continue
		}
		asked = append(asked, fmt.Sprintf("@@ %s (%s)\n", name, tasks[name]))
	}
	return rules + strings.Join(asked, "") + "Only if the user asked about that subject, in 20 words: " + strings.Join(rest, ", ") + "\n"
}
