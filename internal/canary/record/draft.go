package record

import (
	"cc-canary/internal/phrase"
	"cc-canary/internal/transcript"
)

// A draft is a record that later lines may add to.
type draft struct {
	id     ID
	millis int64 // when its first line was logged
	origin Origin
	tally  Tally
	reply  bool

	// The rest is for replies.

	message     ID // as logged, which id is not where replies share one
	request     uint64
	lines       []ID
	askedMillis int64 // when its request was sent; 0 if the log does not show that
	lastMillis  int64 // when its last line was logged
	inputs      int   // the thread's count of inputs at its last line

	opening     bool // it directly follows a message
	compacted   bool // it directly follows a compaction
	final       bool
	closed      bool // a line with a stop reason has followed one without, so no more will come
	substituted bool

	stop   phrase.StopKind
	usage  transcript.Usage
	advice []transcript.Advice
}

func (d *draft) seconds() int64 { return d.millis / 1000 }

// timed returns how long a reply took, if that says something of the service's
// speed. A short reply is mostly the wait for its first token, fast mode is the
// user's choice, and a reply that is far too slow was cut in two by a computer
// that went to sleep.
func (d *draft) timed() (millis int64, ok bool) {
	const (
		fewestTokens        = 100
		longestWait         = 60_000 // milliseconds
		mostMillisForAToken = 500
	)
	millis = d.lastMillis - d.askedMillis
	known := d.askedMillis != 0 && d.final && millis > 0
	return millis, known && !d.usage.Fast && d.usage.Output >= fewestTokens && millis <= longestWait+mostMillisForAToken*d.usage.Output
}

// contextOf returns the size of a request.
func contextOf(u *transcript.Usage) int64 {
	return u.Input + u.CacheRead + u.CacheWrite5m + u.CacheWrite1h
}
