package record

import "time"

// The lifetimes that a request can ask of the cache. Judging every reply by the
// longer, and not by the one that it asked for, lets a cut in the lifetime show.
const (
	shortLifetime = 5 * time.Minute
	longLifetime  = time.Hour
)

// cacheState is what a thread's last reply left in the cache.
type cacheState struct {
	tokens  int64
	seconds int64
	model   string
	session uint64
	idled   bool // the session has been idle for longer than any cache lasts
}

// cacheUse says how a reply fared with the cache.
type cacheUse struct {
	expected int64 // tokens that should have been there
	missed   int64 // the part of those that was written again
	paused   bool  // a five-minute cache would have expired
	idled    bool
}

// advance moves on to the next reply, and returns its use of the cache.
func (c *cacheState) advance(d *draft) cacheUse {
	u := &d.usage
	cached := u.CacheRead + u.CacheWrite5m + u.CacheWrite1h
	age := time.Duration(d.seconds()-c.seconds) * time.Second
	sameSession := d.origin.Session == c.session
	use := cacheUse{paused: age > shortLifetime, idled: sameSession && (c.idled || age >= longLifetime)}
	if sameSession && !d.compacted && d.origin.Model == c.model && age >= 0 && age < longLifetime {
		use.expected = min(c.tokens, cached)
		use.missed = max(0, use.expected-u.CacheRead)
	}
	*c = cacheState{tokens: cached, seconds: d.seconds(), model: d.origin.Model, session: d.origin.Session, idled: use.idled}
	return use
}
