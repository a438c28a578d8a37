package record

// A workspace remembers what a thread has done to its files.
type workspace struct {
	known   map[uint64]bool // the files that the model has seen: by path, or by its end
	edits   map[uint64]int  // by path, in this turn
	awaited map[uint64]outputUse
}

// apply counts the blind and the repeated edits among actions, and the failures
// that only an output shows.
func (w *workspace) apply(actions []action, tally *Tally) {
	for _, a := range actions {
		switch a.kind {
		case shown:
			put(&w.known, a.file.path, true)
		case glimpsed:
			put(&w.known, a.file.end, true)
		case edited:
			put(&w.edits, a.file.path, w.edits[a.file.path]+1)
			seen := w.known[a.file.path] || w.known[a.file.end] || w.known[a.file.name]
			tally.countEdit(seen, w.edits[a.file.path])
		case awaitsStatus, awaitsMatches:
			use := w.awaited[a.call]
			use.status = use.status || a.kind == awaitsStatus
			use.matches = use.matches || a.kind == awaitsMatches
			put(&w.awaited, a.call, use)
		case failedInOutput:
			if w.awaited[a.call].status {
				tally.countPipedFailure()
			}
		case matchedInOutput:
			if w.awaited[a.call].matches {
				put(&w.known, a.file.end, true)
			}
		}
	}
}

// newReply forgets the calls of earlier replies, which have all had their results.
func (w *workspace) newReply() { clear(w.awaited) }

func (w *workspace) newTurn() { w.edits = nil }

// put sets a map's value, making the map if need be.
func put[V any](m *map[uint64]V, key uint64, value V) {
	if *m == nil {
		*m = map[uint64]V{}
	}
	(*m)[key] = value
}
