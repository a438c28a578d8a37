package slot

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// version is that of the markers and the stamp. Saved reports keep theirs, so
// [Open] must go on reading every earlier one.
const version = 1

const stampPrefix = "<!-- cc-canary "

// Stamp returns the comment that ends a report. lasting is the report's text
// outside its slots, and replaceable is the text inside them.
//
// The comment lists the figures that narrative may quote. Markdown shows its
// lasting figures plainly, so they are left out there, for the sake of those
// who read it raw. In a page they would drown among the charts' coordinates.
func Stamp(format Format, verdict string, lasting, replaceable []string) string {
	listed := figuresIn(strings.Join(replaceable, "\n"))
	for key := range figuresIn(strings.Join(lasting, "\n")) {
		if format == Markdown {
			delete(listed, key)
		} else {
			listed[key] = true
		}
	}
	keys := strings.Join(slices.Sorted(maps.Keys(listed)), " ")
	return fmt.Sprintf("%s%d; %s; %s; %s%s", stampPrefix, version, format, verdict, keys, commentEnd)
}

var errDamagedStamp = errors.New("its closing cc-canary comment is damaged; make the report again with `canary report`")

// readStamp sets the document's format, verdict and figures.
func (d *Document) readStamp() error {
	at := strings.LastIndex(d.text, stampPrefix)
	if at < 0 {
		return errors.New("not a whole Markdown or HTML report from `canary report`: it lacks the closing cc-canary comment")
	}
	stamp, _, closed := strings.Cut(d.text[at+len(stampPrefix):], "-->")
	fields := strings.Split(stamp, ";")
	saved, err := strconv.Atoi(strings.TrimSpace(fields[0]))
	if err == nil && saved > version {
		return fmt.Errorf("a newer canary wrote it (slot format %d, and this one knows %d); update the skill", saved, version)
	}
	if err != nil || !closed || len(fields) != 4 {
		return errDamagedStamp
	}
	d.format = Format(strings.TrimSpace(fields[1]))
	if d.format != Markdown && d.format != HTML {
		return errDamagedStamp
	}
	d.verdict = OneLine(fields[2])
	d.figures = figureSet{}
	if d.format == Markdown {
		d.figures = figuresIn(d.outside(at))
	}
	for key := range strings.FieldsSeq(fields[3]) {
		d.figures[key] = true
	}
	return nil
}
