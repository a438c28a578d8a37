package transcript

import "strings"

// Faults says how much was read, and what could not be.
type Faults struct {
	Lines     int64
	Damaged   int64            // lines that are not JSON, are cut off, or lack what their type requires
	Oversized int64            // lines past MaxLine, MaxDepth or MaxBlocks
	FirstBad  int64            // the number of the first line of either sort, from 1; 0 if none
	Unknown   map[string]int64 // types of line and block that this package has not met
}

// Append adds the faults of the lines that follow those already counted.
func (f *Faults) Append(next Faults) {
	if f.FirstBad == 0 && next.FirstBad != 0 {
		f.FirstBad = f.Lines + next.FirstBad
	}
	f.Lines += next.Lines
	f.Damaged += next.Damaged
	f.Oversized += next.Oversized
	for name, n := range next.Unknown {
		f.count(name, n)
	}
}

func (f *Faults) noteBad(count *int64) {
	*count++
	if f.FirstBad == 0 {
		f.FirstBad = f.Lines
	}
}

// noteUnknown counts a type by its name, if that looks like one: the name is
// printed and stored, and a file that is no log can hold anything there.
func (f *Faults) noteUnknown(what, name string) {
	const longestName = 40
	if name == "" || len(name) > longestName || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		name = "(unnamed)"
	}
	f.count(what+" "+name, 1)
}

func (f *Faults) count(name string, n int64) {
	if f.Unknown == nil {
		f.Unknown = map[string]int64{}
	}
	f.Unknown[name] += n
}
