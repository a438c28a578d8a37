package drift

import "slices"

// withinProjects gives a leading metric a second channel, with each day's mix of
// projects held fixed, where that makes it clearly steadier. For someone who
// goes back and forth between unlike projects, the mix is most of the noise.
func withinProjects(channels []*channel, at span) []*channel {
	const steadier, claim = 0.85, 0.7
	var all []*channel
	for _, c := range channels {
		if c.series == nil || !leads(&c.Metric) {
			all = append(all, c)
			continue
		}
		fixed := *c
		if fixed.series = c.untamed.tamed(c.projectShares()); len(fixed.series.levels) > len(c.series.levels) {
			plain, _ := c.series.fit(at)
			if f, ok := fixed.series.fit(at); ok && f.se < steadier*plain.se {
				fixed.merit, c.merit = claim*c.merit, (1-claim)*c.merit
				all = append(all, &fixed)
			}
		}
		all = append(all, c)
	}
	return all
}

// projectShares returns, for each point of the series, the share of each of the
// busiest projects but the first. There is one project for every six days at most.
func (c *channel) projectShares() [][]float64 {
	projects := c.volumes(0, len(c.work.days), projectOf).ranked()
	projects = projects[1:clamp(len(c.series.day)/6, 1, min(len(projects), maxLevels))]
	shares := make([][]float64, len(projects))
	for p := range shares {
		shares[p] = make([]float64, len(c.series.day))
	}
	for i, d := range c.series.day {
		_, den := c.sums(d, d+1)
		for j := c.work.first[d]; j < c.work.first[d+1]; j++ {
			if p := slices.Index(projects, c.work.cells[j].Project); p >= 0 {
				shares[p][i] += c.den[j] / den
			}
		}
	}
	return shares
}
