package report_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/demo"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/scan"
)

// keyed is English with each entry's key before its words.
var keyed = catalog.Parse("en", regexp.MustCompile(`(?m)^([a-z]\S+) = `).ReplaceAllString(catalog.Source("en"), "$1 = ‹$1›"))

// keys returns the keys of the entries that a message is made of. They say what it tells, whatever the words.
func keys(m catalog.Message) []string {
	return strings.FieldsFunc(keyed.Say(m), func(r rune) bool { return r == '‹' || r == '›' })
}

// contents returns the keys of the catalogue's entries that a document is made of, and its commands.
func contents(d *document.Document) []string {
	first := document.Section{Items: slices.Concat(d.Answers, d.Actions), Notes: append([]catalog.Message{d.Line.Text, d.Summary.Text}, d.Notices...)}
	return sectionContents(slices.Concat([]document.Section{first}, d.Sections, d.Appendices))
}

func sectionContents(sections []document.Section) []string {
	var all []string
	for _, s := range sections {
		texts := slices.Concat([]catalog.Message{s.Title, s.Slot.Text}, s.Code, s.Notes)
		for _, f := range s.Items {
			texts = append(texts, f.Label, f.Text)
			all = append(all, f.Command)
		}
		for _, table := range s.Tables {
			texts = append(texts, table.Caption)
			for _, cell := range slices.Concat(table.Rows...) {
				texts = append(texts, cell.Text)
			}
		}
		all = slices.Concat(all, keys(catalog.Sentences(texts...)), sectionContents(s.Parts))
	}
	return all
}

// A reader holds a report to its story: no sentence, card or chart may say what another denies.
type reader struct {
	*testing.T
	story *report.Story
	doc   *document.Document
	told  []string
}

func (r reader) says(key string) bool { return slices.Contains(r.told, key) }

func (r reader) expect(holds bool, format string, args ...any) {
	r.Helper()
	if !holds {
		r.Errorf(format+"\nin: %s %s", append(args, r.story.Verdict, r.doc.Line.Text)...)
	}
}

func checkStory(t *testing.T, s *report.Story) {
	t.Helper()
	d := report.Build(s)
	r := reader{t, s, d, contents(d)}
	r.checkVerdict()
	r.checkMeasures()
	r.checkRegression()
}

func (r reader) checkVerdict() {
	s, d, expect, says := r.story, r.doc, r.expect, r.says
	expect(!d.Line.Text.IsZero(), "the verdict has no sentence")
	expect(s.Verdict.Alarm() == (len(s.Lead) > 0), "an alarm, and only an alarm, has a leading change")
	expect(s.Verdict != drift.Confirmed || len(s.Lead) == 2, "a confirmed regression is told in two ways")
	expect(len(s.Steps) > 0 && d.Answers[len(d.Answers)-1].Command == s.Steps[0].Command, "the next step is not the first of the steps")
	for _, step := range s.Steps {
		expect(step.Command != "", "the step %q has no command", step.Label)
	}
	expect(says("step.report") == says("draft.heading"), "a step cites a draft, or a draft has no step")
	expect(says("step.wait") == (s.Reason == drift.TooFewDays && len(s.Input.Scan.Days) > 0), "a wait is promised that may recede")
	expect(says("section.root-cause") == s.Verdict.Alarm(), "a cause is sought without a regression")
}

func (r reader) checkMeasures() {
	s, expect, says := r.story, r.expect, r.says
	for _, m := range s.Measures {
		expect((m.Band == document.Red) == (m.Finding != nil && m.Finding.Decisive), "%s is %s", m.Metric.ID, m.Band)
		f := m.Finding
		if f != nil {
			expect(*m.Before == f.Before && *m.After == f.After, "%s has two sizes", f.Metric)
			expect(f.Change.Low <= f.Change.Factor && f.Change.Factor <= f.Change.High, "%s is outside its own range", f.Metric)
			checkPeriod(r.T, m.Card(s.Days), f)
		}
		if m.Bound.Outcome == "" {
			continue
		}
		if m.Finding == nil && (m.Bound.Outcome == drift.LooksWorse || m.Bound.Undiluted) {
			expect(m.Fall > 0 && m.Date == m.Bound.Since,
				"%s fell on %s, and its card shows a fall of %v on %s", m.Metric.ID, m.Bound.Since, m.Fall, m.Date)
		}
		switch m.Bound.Outcome {
		case drift.Held:
			expect(m.Fall <= m.RuledOut() || says("story.diluted") || !says("bound.held"),
				"a fall of over %v in %s is ruled out, and its card shows %v", m.RuledOut(), m.Metric.ID, m.Fall)
		case drift.LooksWorse:
			expect(m.Band != document.Green || m.Finding != nil, "%s looks worse, and is green", m.Metric.ID)
			expect(s.Verdict != drift.Holding, "%s looks worse", m.Metric.ID)
		default:
			expect(m.Band != document.Green || m.Finding != nil, "%s can't be judged, and is green", m.Metric.ID)
		}
	}
	expect(s.Reason != drift.Borderline || says("story.fell") || says("story.fell_elsewhere"), "what looks worse is not named")
}

func (r reader) checkRegression() {
	s, d, expect, says := r.story, r.doc, r.expect, r.says
	if len(s.Lead) == 0 {
		expect(len(d.Charts) == 0 || d.Charts[0].Period.Band == document.NoBand, "the chart shades a regression")
		return
	}

	lead := s.Lead[0]
	if len(d.Charts) > 0 {
		checkPeriod(r.T, d.Charts[0], &lead.Finding)
	}
	expect(s.Split.Date == lead.Date || s.Split.Rule == drift.Given, "the tables are split on another date than the regression's")
	why := keys(d.Answers[1].Text)
	unknown := slices.Contains(why, "cause.unknown")
	expect(!unknown || lead.Cause == drift.CauseUnseen, "no cause is told, and it is %s", lead.Cause)
	expect(!says("draft.mix") || lead.Breakdown.Mix < 0.1, "the draft rules out a mix that is %v of the change", lead.Breakdown.Mix)
	for _, e := range s.Seen {
		_, moves := e.Moves(lead.Metric)
		fits := e.Start-3 <= lead.Date && lead.Date < cmp.Or(e.End, lead.Date+1) && moves
		expect(!unknown || !fits, "no cause is known, and the incident %s fits", e.ID)
	}
}

// checkPeriod checks that a chart marks and colours a finding's days, and no others.
func checkPeriod(t *testing.T, c document.Chart, f *drift.Finding) {
	t.Helper()
	last := int(cmp.Or(f.End, metric.Date(c.Axis.Last)+1)) - 1
	if c.Period.First != int(f.Date) || c.Period.Last != last {
		t.Errorf("%s marks %s to %s, for a change from %s until %s", c.Title, metric.Date(c.Period.First), metric.Date(c.Period.Last), f.Date, f.End)
	}
	for _, p := range c.Points {
		if p.Band != document.NoBand && !c.Period.Holds(p.X) {
			t.Errorf("%s colours %s, outside the change", c.Title, metric.Date(p.X))
		}
	}
	for _, level := range c.Levels {
		if level.Band != document.NoBand && level.Last > last {
			t.Errorf("%s draws the level of the change past its end", c.Title)
		}
	}
}

// absurd matches what no report should ever say, such as a command that is not on a user's PATH.
var absurd = regexp.MustCompile(`9,223,372|[^-]canary (explain|report|spend|quota|setup|doctor)|NaN|Inf\b|%!|<nil>|1970|\b(sure|split|step|event|help|alarm)\.[a-z]|\{[a-z_]+[}|:]`)

// checkWeekly makes the reports that someone would have made every week, on a long window and a short one.
func checkWeekly(t *testing.T, dir string) {
	t.Helper()
	logs, err := scan.Run(scan.Options{Roots: []string{dir}, Until: metric.DateOf(time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC)), Zone: time.UTC})
	if err != nil {
		t.Fatal(err)
	}
	before := func(date metric.Date) int {
		i, _ := slices.BinarySearchFunc(logs.Days, date, func(d metric.Day, date metric.Date) int { return int(d.Date - date) })
		return i
	}
	for until := logs.Newest; until >= logs.Oldest; until -= 7 {
		for _, days := range []metric.Date{60, 7} {
			in := &report.Input{Scan: logs, From: until - days + 1, Until: until, Zone: "UTC"}
			in.Scan.Earlier = logs.Days[:before(in.From)]
			in.Scan.Days = logs.Days[before(in.From):before(until+1)]
			in.Analysis = drift.Analyze(in.Scan.Days, drift.Options{Earlier: in.Scan.Earlier})
			t.Run(document.Dates(in.From, until, document.NumericDate).String(), func(t *testing.T) {
				story := report.NewStory(in)
				checkStory(t, story)
				found := absurd.FindString(render(t, story))
				if found != "" {
					t.Errorf("the report has %q", found)
				}
			})
		}
	}
}

func TestOneStoryOnGeneratedLogs(t *testing.T) {
	for name, scenario := range map[string]demo.Scenario{"dip": demo.Dip, "regression": demo.Regression, "improvement": demo.Improvement, "project shift": demo.ProjectShift} {
		if testing.Short() && scenario != demo.Dip {
			continue
		}
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			err := (demo.Options{Scenario: scenario}).Write(dir, time.Date(2026, 6, 4, 12, 0, 0, 0, time.UTC))
			if err != nil {
				t.Fatal(err)
			}
			checkWeekly(t, dir)
		})
	}
}

func TestOneStoryOnRealHistories(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads real histories")
	}
	root := os.Getenv("CANARY_TEST_LOGS")
	if root == "" {
		unpacked, err := exec.CommandContext(t.Context(), "sh", "../../../../shared/logs/unpack").Output()
		if err != nil {
			t.Skip("it needs a folder of histories in CANARY_TEST_LOGS, or ../shared/logs beside the checkout")
		}
		root = strings.TrimSpace(string(unpacked))
	}
	histories, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, h := range histories {
		if h.IsDir() {
			t.Run(h.Name(), func(t *testing.T) { checkWeekly(t, filepath.Join(root, h.Name())) })
		}
	}
}
