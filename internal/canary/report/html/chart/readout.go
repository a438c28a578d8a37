package chart

import (
	"fmt"
	"strings"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/narrative"
)

// A Readout is what the page's script shows for the slot under the pointer, or
// the one chosen with the arrow keys.
type Readout struct {
	From    metric.Date // unless 0, slots are the days from this one on
	Sample  string      // what an entry's N counts
	Entries []Entry     // one for each slot, or none
}

// An Entry is one slot's exact value. It is empty for a slot without one.
type Entry struct {
	Value string
	N     string
	Notes []string // unless slots are days, the first one names the slot
}

// attributes packs the readout: a line for each slot, with tabs between its
// fields. Escaping leaves neither character in a field.
func (r Readout) attributes() string {
	if len(r.Entries) == 0 {
		return ""
	}
	lines := make([]string, len(r.Entries))
	for i, e := range r.Entries {
		fields := append([]string{e.Value, e.N}, e.Notes...)
		for j := range fields {
			fields[j] = narrative.HTML.Escape(fields[j])
		}
		lines[i] = strings.TrimRight(strings.Join(fields, "\t"), "\t")
	}
	from := ""
	if r.From != 0 {
		from = fmt.Sprintf(` data-from="%s"`, r.From)
	}
	return fmt.Sprintf(`%s data-sample="%s" data-values="%s"`, from, narrative.HTML.Escape(r.Sample), strings.Join(lines, "\n"))
}
