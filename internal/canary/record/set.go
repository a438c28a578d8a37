package record

// A Set is a set of counters. The zero Set is empty.
type Set [(NumCounters + 63) / 64]uint64

// SetOf returns the set of the given counters.
func SetOf(counters ...Counter) Set {
	var s Set
	for _, c := range counters {
		s[c/64] |= 1 << (c % 64)
	}
	return s
}

// Has reports whether any of the counters is in s.
func (s Set) Has(counters ...Counter) bool {
	for _, c := range counters {
		if s[c/64]&(1<<(c%64)) != 0 {
			return true
		}
	}
	return false
}

// Union returns the counters that are in s or in other.
func (s Set) Union(other Set) Set {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// Without returns the counters of s that are not in other.
func (s Set) Without(other Set) Set {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}
