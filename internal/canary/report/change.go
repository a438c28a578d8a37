package report

import (
	"math"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/incident"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/report/document"
	"cc-canary/internal/canary/timeline"
)

// notablePart is the least share of a change that is named: a smaller one is within the noise.
const notablePart = 0.1

// A Change is a finding, with all that a report says of it. Each thing is worded
// once, so the first screen, the sections and the draft say the same.
type Change struct {
	drift.Finding
	Title catalog.Message // what changed and by how much, without a full stop

	measure     *Measure
	period      catalog.Message // its days, for a label
	weight      catalog.Message // what it counts for, unless it is behind the verdict
	cause       catalog.Message // nothing, if a known incident is the answer
	incident    catalog.Message // names the known incident that fits, if one does
	unexplained bool            // it has neither a cause nor an incident
	mixRuledOut bool            // the user's mix of work has no notable part in it
	edited      metric.Date     // when CLAUDE.md changed, if that fits
}

func newChange(f drift.Finding, s *Story) *Change {
	c := &Change{Finding: f, measure: s.Measure(f.Metric), period: s.window.Period(f.Date, f.End)}
	c.Title = c.title()
	switch {
	case f.Decisive:
	case c.measure.Role != drift.Decides:
		c.weight = catalog.New("finding.no_quality")
	case f.Direction == drift.Better:
		c.weight = catalog.New("finding.right_way")
	default:
		c.weight = catalog.New("finding.not_counted")
	}

	c.unexplained = f.Cause == drift.CauseUnseen && f.Incident == ""
	switch {
	case f.Cause == drift.CauseMix && f.Project != "":
		c.cause = catalog.New("cause.moved", "project", s.Projects.Alias(f.Project))
	case f.Cause == drift.CauseMix:
		c.cause = catalog.New("cause.mix")
	case f.Cause == drift.CauseProject:
		c.cause = catalog.New("cause.project", "project", s.Projects.Alias(f.Project))
	case f.Trigger != nil:
		c.cause = catalog.New("cause.event", "event", happened(*f.Trigger))
	case f.Incident == "":
		c.cause = catalog.New("cause.unknown")
	}
	for _, e := range s.Incidents {
		// Mere exposure explains no improvement.
		if e.ID == f.Incident && (e.Outcome == incident.Seen || f.Direction != drift.Better) {
			c.incident = catalog.New("incident.why."+fit(e, f.Date), "incident", incidentName(e), "status", incidentStatus(e))
		}
	}

	c.mixRuledOut = f.Adjusted != nil && f.Breakdown.Mix < notablePart
	for _, edit := range s.Input.Instructions {
		// New instructions may wait for a weekend to show.
		if edit.Date >= f.Date-3 && edit.Date <= f.Date+1 {
			c.edited = edit.Date
		}
	}
	return c
}

func (c *Change) title() catalog.Message {
	m := c.measure
	name := m.Name
	if c.Model != "" {
		name = catalog.New("finding.of_model", "metric", name, "model", document.Logged(c.Model))
	}
	// A length of thinking means little to a reader; its change does.
	if c.Metric == metric.ThinkingLength && c.Before > 0 {
		return catalog.New("finding.size."+way(c.Finding), "metric", name, "size", catalog.WholePercent(math.Abs(c.After/c.Before-1)))
	}
	after := catalog.New("metric."+string(c.Metric)+".value", "n", m.Format(c.After))
	return catalog.New("finding.values."+way(c.Finding), "metric", name, "before", m.Format(c.Before), "after", after)
}

// course says what became of the change: it goes on, it recovered, or its model is no longer used.
func (c *Change) course() string {
	switch {
	case c.Ongoing():
		return "ongoing"
	case c.ModelLeft:
		return "left"
	default:
		return "over"
	}
}

func way(f drift.Finding) string {
	if f.After < f.Before {
		return "fell"
	}
	return "rose"
}

// ClassName returns the name of a class, such as "model-side".
func ClassName(c drift.Class) catalog.Message {
	return catalog.New("class." + catalog.Slug(c) + ".name")
}

// fit says how an incident fits a change on some date: by the nearer of its start
// and its end, or only in that it could reach the user.
func fit(e incident.Exposure, date metric.Date) string {
	switch {
	case e.Outcome != incident.Seen:
		return "exposed"
	case e.End != 0 && daysApart(date, e.End) < daysApart(date, e.Start):
		return "ended"
	default:
		return "began"
	}
}

func daysApart(a, b metric.Date) metric.Date { return max(a-b, b-a) }

func incidentName(e incident.Exposure) catalog.Message {
	return catalog.New("incident." + catalog.Slug(e.ID) + ".name")
}

func incidentStatus(e incident.Exposure) catalog.Message {
	return catalog.New("incident.status." + catalog.Slug(e.Certainty))
}

// happened tells an event as a clause.
func happened(e timeline.Event) catalog.Message {
	if e.Kind == timeline.LoggingChange {
		return catalog.New("logging." + catalog.Slug(e.Logging) + ".clause")
	}
	kind := catalog.Slug(e.Kind)
	if e.ByUser {
		kind = "own_" + kind
	}
	return catalog.New("event."+kind, "from", document.Logged(e.From), "to", document.Logged(e.To))
}
