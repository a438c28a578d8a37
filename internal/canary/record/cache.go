package record

// cacheLifetime is the longest that the API keeps a cache, in seconds. Judging by
// it, not by the lifetime that a request asked for, lets a cut in that show.
const cacheLifetime = 60 * 60

// cacheState is what a thread's last reply left in the cache.
type cacheState struct {
	tokens, seconds int64
	model           string
	session         uint64
}

// advance counts how much of what should have been cached a reply wrote again.
func (c *cacheState) advance(d *draft, tally *Tally) {
	u := &d.usage
	written := u.CacheWrite5m + u.CacheWrite1h
	age := d.seconds - c.seconds
	if !d.compacted && d.origin.Model == c.model && d.origin.Session == c.session && age >= 0 && age < cacheLifetime {
		expected := min(c.tokens, u.CacheRead+written)
		tally.count(CacheExpectedTokens, expected)
		tally.count(CacheMissedTokens, max(0, expected-u.CacheRead))
	}
	*c = cacheState{u.CacheRead + written, d.seconds, d.origin.Model, d.origin.Session}
}
