package spend

// Rebuilds is the extra cost of context that was written to the cache again: those
// tokens times the price of a write less that of a read. It is a part of the
// cost of cache writes, and each rebuild has the first of these causes that fits.
type Rebuilds struct {
	Compaction  Money `json:"compaction"`
	Idle        Money `json:"idle"`         // the gap since the reply before was longer than the cache's lifetime
	ModelSwitch Money `json:"model_switch"` // each model has a cache of its own
	Unexplained Money `json:"unexplained"`  // the prompt or the tools changed, or the service lost the cache
}

// Sum returns the total of all causes.
func (r *Rebuilds) Sum() Money { return r.Compaction + r.Idle + r.ModelSwitch + r.Unexplained }

func (r *Rebuilds) add(c cause, extra Money) {
	switch c {
	case compaction:
		r.Compaction += extra
	case idle:
		r.Idle += extra
	case modelSwitch:
		r.ModelSwitch += extra
	case unexplained:
		r.Unexplained += extra
	}
}

// A cause is why a reply may have found its context gone from the cache.
type cause uint8

const (
	unexplained cause = iota
	compaction
	idle
	modelSwitch
)

// The lifetimes of a cache, in seconds. Each use starts one anew.
const (
	shortLifetime = 5 * 60
	longLifetime  = 60 * 60
)

// A cache is what the last reply of a thread left behind.
type cache struct {
	tokens    int64
	seconds   int64
	lifetime  int64 // that of the thread's last write; 0 before any
	model     string
	used      bool
	compacted bool // since that reply
}

// A reuse is how a reply fared with the cache.
type reuse struct {
	first   bool  // of its thread, so that there was nothing to reuse
	gap     int64 // seconds since the reply before
	rebuilt int64 // tokens that the reply before left in the cache, and that were written again
	cause   cause
}

// advance returns how the thread's next reply fared, and takes on what that leaves.
func (c *cache) advance(e *event) reuse {
	u := &e.usage
	r := reuse{first: !c.used}
	if c.used {
		r.gap = e.seconds - c.seconds
		// A context can also shrink, when the user goes back or it is compacted.
		r.rebuilt = max(0, min(c.tokens, u.cached())-u[cacheRead])
	}
	lifetime := c.lifetime
	switch {
	case u[write1h] > 0:
		c.lifetime = longLifetime
	case u[write5m] > 0:
		c.lifetime = shortLifetime
	}
	if lifetime == 0 {
		lifetime = c.lifetime // A thread that has only read so far asks for this one.
	}
	switch {
	case c.compacted:
		r.cause = compaction
	case r.gap > lifetime:
		r.cause = idle
	case e.origin.Model != c.model:
		r.cause = modelSwitch
	}
	*c = cache{tokens: u.cached(), seconds: e.seconds, lifetime: c.lifetime, model: e.origin.Model, used: true}
	return r
}

// withoutRebuild returns the usage of a reply that had read what it wrote again.
// A request's lasting cache comes before its brief one, and so does old context.
func (u usage) withoutRebuild(rebuilt int64) usage {
	lasting := min(rebuilt, u[write1h])
	u[write1h] -= lasting
	u[write5m] -= rebuilt - lasting
	u[cacheRead] += rebuilt
	return u
}
