package report_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/report"
	jsonreport "cc-canary/internal/canary/report/json"
)

// exposedTo returns the example with one exposure, from the day of its change on.
func exposedTo(id incident.ID, outcome incident.Outcome) report.Input {
	in := example()
	in.Incidents = nil
	for _, known := range incident.All() {
		if known.ID != id {
			continue
		}
		e := incident.Exposure{Incident: known, Days: 8, First: changeDay, Last: lastDay, Result: incident.Result{Outcome: outcome, Start: changeDay}}
		if len(known.Traces) > 0 && !known.Traces[0].IsState() {
			e.Changes = []incident.Change{{Trace: known.Traces[0], Estimate: drift.Estimate{Factor: 0.6}}}
		}
		in.Incidents = append(in.Incidents, e)
	}
	return in
}

func TestASeenIncidentKeepsItsDaysBeforeTheWindow(t *testing.T) {
	in := exposedTo(incident.Cache5m, incident.Seen)
	in.Incidents[0].Start = firstDay - 10
	in.Incidents[0].End = lastDay
	if want := "the five-minute cache (20 February to 25 March)"; !strings.Contains(render(t, in), want) {
		t.Errorf("the report lacks %q", want)
	}
}

func TestOnlyASeenIncidentIsOnTheFirstScreen(t *testing.T) {
	for _, tt := range []struct {
		id              incident.ID
		outcome         incident.Outcome
		first, appendix string
		seen            *bool
	}{
		{incident.EffortMedium, incident.Seen, "That fits a known incident, confirmed by Anthropic: the lower default effort.", "think was 40% lower", new(true)},
		{incident.Cache5m, incident.Seen, "which the verdict does not count: the five-minute cache (8 March to 26 March)", "show it from 8 March", new(true)},
		{incident.ThinkingHidden, incident.Seen, "", "Only the logging changed", new(true)},
		{incident.EffortMedium, incident.Absent, "", "exposed on 8 active days (8 March to 26 March). Your logs don't show it", new(false)},
		{incident.EffortMedium, incident.Unclear, "", "vary too much", nil},
		{incident.EffortMedium, incident.NoEdge, "", "too few days", nil},
		{incident.Routing, incident.NoTrace, "", "leaves no trace", nil},
	} {
		in := exposedTo(tt.id, tt.outcome)
		main, appendices, _ := strings.Cut(render(t, in), "## Appendices")
		if !strings.Contains(main, tt.first) || strings.Count(main, "known incident") != min(1, len(tt.first)) {
			t.Errorf("%s, %s: want %q on the first screen:\n%s", tt.id, tt.outcome, tt.first, main)
		}
		if !strings.Contains(appendices, tt.appendix) {
			t.Errorf("%s, %s: the appendices lack %q", tt.id, tt.outcome, tt.appendix)
		}

		var saved strings.Builder
		if err := jsonreport.Render(&saved, &in, report.Build(in)); err != nil {
			t.Fatal(err)
		}
		var doc jsonreport.Document
		if err := json.Unmarshal([]byte(saved.String()), &doc); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(tt.seen, doc.Incidents[0].Seen); diff != "" {
			t.Errorf("%s, %s: seen (-want +got):\n%s", tt.id, tt.outcome, diff)
		}
	}
}
