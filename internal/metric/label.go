package metric

import (
	"cmp"
	"slices"
	"strings"
)

// A memo remembers what a function made of the strings that it was given.
type memo struct {
	lastIn, lastOut string
	all             map[string][2]string // a copy of the key, and its result
}

func (m *memo) get(in string, f func(string) string) string {
	if m.all != nil && in == m.lastIn {
		return m.lastOut
	}
	pair, ok := m.all[in]
	if !ok {
		if m.all == nil {
			m.all = map[string][2]string{}
		}
		in = strings.Clone(in)
		pair = [2]string{in, f(in)}
		m.all[in] = pair
	}
	m.lastIn, m.lastOut = pair[0], pair[1]
	return m.lastOut
}

const digits = "0123456789"

// cleanVersion keeps the number of a version: a build's suffix can name anything.
func cleanVersion(version string) string {
	const longest = 16
	number := strings.Trim(strings.TrimSuffix(version, strings.TrimLeft(version, digits+".")), ".")
	if len(number) > longest {
		return ""
	}
	return number
}

func cleanEffort(effort string) string {
	switch effort = strings.ToLower(effort); effort {
	case "", "minimal", "low", "medium", "high", "xhigh", "max", "auto":
		return effort
	}
	return "other"
}

// CompareClients orders client versions by their numbers, oldest first.
func CompareClients(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(x, y string) int {
		return cmp.Or(len(x)-len(y), strings.Compare(x, y))
	})
}
