package drift

import (
	"slices"

	"cc-canary/internal/canary/stats"
)

// withinProjects gives each measure of a primary metric a twin, with each day's mix of
// projects held fixed, where that makes it clearly steadier. For someone who goes back
// and forth between unlike projects, the mix is most of the noise.
func withinProjects(measures []*measure, at stats.Span) []*measure {
	var all []*measure
	for _, m := range measures {
		if twin := m.projectTwin(at); twin != nil {
			twin.claim = projectClaim * m.claim
			m.claim *= 1 - projectClaim
			all = append(all, twin)
		}
		all = append(all, m)
	}
	return all
}

func (m *measure) projectTwin(at stats.Span) *measure {
	if m.series == nil || !IsPrimary(&m.Metric) {
		return nil
	}
	shares := m.projectShares()
	if len(shares) == 0 {
		return nil
	}
	twin := *m
	twin.byProject = true
	twin.series = m.raw.Winsorize(shares...)
	plain, _ := m.series.Fit(at)
	fixed, ok := twin.series.Fit(at)
	if !ok || fixed.SE >= steadierWithinProjects*plain.SE {
		return nil
	}
	return &twin
}

// projectShares returns, for each point of the series, the share of each of the busiest
// projects but the first.
func (m *measure) projectShares() [][]float64 {
	projects := m.volumes(0, len(m.data.days), projectOf).ranked()
	projects = projects[1:stats.Clamp(m.series.Len()/daysPerProject, 1, min(len(projects), MaxCovariates))]
	shares := columns(len(projects), m.series.Len())
	for i, d := range m.series.Times {
		_, den := m.Sums(d, d+1)
		for j := m.First[d]; j < m.First[d+1]; j++ {
			if p := slices.Index(projects, m.data.cells[j].Project); p >= 0 {
				shares[p][i] += m.Denominators[j] / den
			}
		}
	}
	return shares
}
