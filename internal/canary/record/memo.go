package record

import (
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
	m.lastIn = pair[0]
	m.lastOut = pair[1]
	return m.lastOut
}
