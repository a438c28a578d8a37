package narrative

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

// CellSeparator joins the cells of a row or column into a passage for [Stamp].
const CellSeparator = " | "

// together joins, in a stamp, the figures that share a passage.
const together = "~"

// Stamp returns the comment that ends a report. lasting is the report's passages
// outside its slots, and replaceable is the text inside them.
//
// The comment lists the figures that narrative may quote, and which of them
// stand together. Markdown shows its lasting figures plainly, so they are left
// out there, for the sake of those who read it raw. In a page they would drown
// among the charts' coordinates.
func Stamp(format Format, verdict string, lasting, replaceable []string) string {
	slots := strings.Join(replaceable, "\n")
	listed, passages := figuresIn(slots), []string(nil)
	if format == Markdown {
		for key := range figuresIn(strings.Join(lasting, "\n")) {
			delete(listed, key)
		}
	} else {
		passages = slices.Clone(lasting)
	}
	for _, c := range changesIn(slots) {
		passages = append(passages, c.from.written()+CellSeparator+c.to.written())
	}
	for _, passage := range passages {
		if set := figuresIn(passage); len(set) > 0 {
			listed[set.join(together)] = true
		}
	}
	return fmt.Sprintf("%s%d; %s; %s; %s%s", stampPrefix, version, format, verdict, listed.join(" "), commentEnd)
}

func (s figureSet) join(separator string) string {
	return strings.Join(slices.Sorted(maps.Keys(s)), separator)
}

var errDamagedStamp = errors.New("its closing cc-canary comment is damaged; make the report again with `canary report`")

// readStamp sets the document's format, verdict, figures and passages.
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
		for _, passage := range markdownPassages(d.outside(at)) {
			d.addPassage(figuresIn(passage))
		}
	}
	for keys := range strings.FieldsSeq(fields[3]) {
		set := figureSet{}
		for key := range strings.SplitSeq(keys, together) {
			set[key] = true
		}
		d.addPassage(set)
	}
	return nil
}

func (d *Document) addPassage(set figureSet) {
	if len(set) > 0 {
		maps.Copy(d.figures, set)
		d.passages = append(d.passages, quantitiesOf(set))
	}
}
