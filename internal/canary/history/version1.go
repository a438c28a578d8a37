package history

import "cc-canary/internal/canary/record"

// Version 1 has the number of logs in place of a header, and other records: their
// time is a quarter of an hour, their counters' ids fit a byte, an origin's fields
// are fixed, and an archive sums the records of each quarter.

// readVersion1 converts a log's block.
func readVersion1(in *cursor) *Log {
	const secondsPerQuarter = 15 * 60
	l, state := in.logStart()
	l.Archive = state != 0
	l.Modified = 0 // A file that still exists is read again, for its exact times.
	var origins []*record.Origin
	var labels []string
	convert(l, in, func(d *decoder) (ids int64) {
		ids = 1
		if l.Archive {
			ids = d.int()
		}
		readOrigin := func() *record.Origin { return readVersion1Origin(&d.cursor, &labels) }
		d.record.Origin = lookUp(&d.cursor, d.int(), &origins, readOrigin)
		d.readRest(secondsPerQuarter)
		renumber(d.record.Tally)
		return ids
	})
	return l
}

func renumber(tally record.Tally) {
	const (
		firstTool = 64
		firstWord = 160
	)
	for i, e := range tally {
		id := e.ID % 256
		switch {
		case id >= firstWord:
			tally[i].ID = record.FirstWordID + id - firstWord
		case id >= firstTool:
			tally[i].ID = record.FirstToolID + id - firstTool
		}
	}
}

func readVersion1Origin(in *cursor, labels *[]string) *record.Origin {
	const (
		agent = 1 << iota
		fast
		regional
	)
	var o record.Origin
	var session string
	for _, label := range []*string{&session, &o.Project, &o.Model, &o.Client, &o.Effort} {
		*label = lookUp(in, in.int(), labels, in.string)
	}
	o.Session = (&cursor{data: []byte(session)}).word()
	in.field(&o.Task)
	flags := in.int()
	o.Agent = flags&agent != 0
	o.Fast = flags&fast != 0
	o.Regional = flags&regional != 0
	o.Tier = in.int()
	o.Revision = int(in.int())
	return &o
}
