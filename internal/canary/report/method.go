package report

func (b *builder) method() Section {
	s := section(MethodSection, "Method", "Each metric is a ratio of sums over your own logs, and is compared with your own past.")
	s.Notes = []string{
		"A program computed every figure and the verdict. A model may have reworded the text that opens each part; its figures and verdict were checked against the report's.",
		"The test compares days, not single events, weighs thin days less, and allows for having tried every date and metric. " +
			"A figure shown as n/a can't be computed.",
		"A regression is suspected at the 5% level. It is confirmed at the 1% level, if it is of a size that matters in two independent kinds of signal, " +
			"holds within the same projects, and no setting of yours or change in logging explains it. " +
			"The verdict is holding only if the logs could have shown a regression, and otherwise inconclusive.",
	}
	for _, m := range b.charts.Metrics {
		s.Items = append(s.Items, Fact{m.Name, m.Meaning})
	}
	return s
}
