package scan

import (
	"errors"
	"io"
	"time"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/record"
)

// A Transfer says what was exported or imported.
type Transfer struct {
	Replies int64 // in the export, or in the history after an import; each counted once
	Known   int64 // those that the history had before an import
	Input   Input
}

// Export brings the histories up to date, and writes all that they hold to w.
func Export(o Options, w io.Writer) (Transfer, error) {
	var t Transfer
	all := load(&o, &t.Input)
	_ = all.close() // The export is whole anyway, and a warning tells.
	t.Input.Warnings = all.warnings()
	if all.empty() {
		return t, noLogs(&o, &t.Input)
	}
	var err error
	t.Replies, err = countReplies(all.logs())
	if err != nil {
		return t, err
	}
	return t, history.Export(w, all.logs())
}

// Import adds exports to the history of the first log folder that is in use.
// Importing the same replies again changes nothing.
func Import(o Options, exports [][]*history.Log) (Transfer, error) {
	o.History.Patience = 30 * time.Second
	var t Transfer
	all := find(&o, &t.Input)
	if len(all.stored()) == 0 { // On a new computer the history can come before the first log.
		all.folders[0] = folder{history: o.History.Open(o.Roots[0]), stored: true}
	}
	all.refresh(&o, &t.Input)
	var err, countErr error
	t.Known, err = countReplies(all.logs())
	for i := 0; err == nil && i < len(exports); i++ {
		err = all.stored()[0].Import(exports[i])
	}
	t.Replies, countErr = countReplies(all.logs())
	err = errors.Join(err, countErr, all.close())
	t.Input.Warnings = all.warnings()
	return t, err
}

func countReplies(logs []*history.Log) (int64, error) {
	var replies int64
	err := history.Deduplicate(logs).Each(func(r *record.Record) { replies += r.Tally.Get(record.Replies) })
	return replies, err
}
