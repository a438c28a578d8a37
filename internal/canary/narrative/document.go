package narrative

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/goccy/go-json"

	"cc-canary/internal/canary/catalog"
)

// version is that of the markers and the stamp. Saved reports keep theirs, so
// [Open] must go on reading every earlier one. Version 1 has the same markers,
// and is always in English.
const version = 2

const stampPrefix = "<!-- cc-canary "

// A Stamp is the comment that ends a report, with all that filling it takes.
type Stamp struct {
	Format   Format `json:"-"`
	Verdict  string `json:"-"`    // in English, as JSON has it
	Language string `json:"lang"` // of the report, as a tag
}

// String returns the comment.
func (s Stamp) String() string {
	details, _ := json.Marshal(s) //nolint:errchkjson // strings always encode
	return fmt.Sprintf("%s%d; %s; %s; %s%s", stampPrefix, version, s.Format, s.Verdict, details, commentEnd)
}

// readStamp returns a saved report's stamp.
func readStamp(saved string) (Stamp, error) {
	at := strings.LastIndex(saved, stampPrefix)
	if at < 0 {
		return Stamp{}, errors.New("not a whole Markdown or HTML report from `canary report`: it lacks the closing cc-canary comment")
	}
	var written int
	_, _ = fmt.Sscanf(saved[at:], stampPrefix+"%d", &written) // 0 is no version
	if written > version {
		return Stamp{}, fmt.Errorf("a newer canary wrote it (slot format %d, and this one knows %d); update the skill", written, version)
	}
	s := Stamp{Language: "en"}
	fields := regexp.MustCompile(`(?s)^[^;]*;\s*(md|html)\s*;([^;]*);(.*?)-->`).FindStringSubmatch(saved[at:])
	if written < 1 || fields == nil || written > 1 && json.Unmarshal([]byte(fields[3]), &s) != nil {
		return Stamp{}, errors.New("its closing cc-canary comment is damaged; make the report again with `canary report`")
	}
	s.Format = Format(fields[1])
	s.Verdict = OneLine(fields[2])
	return s, nil
}

// A Document is a saved report.
type Document struct {
	Stamp
	Slots []string // their names, in order

	texts []string // the computed text up to the end of each slot, and after the last
	notes []string // what each slot has after its computed text
}

// Open parses a saved report, in time and memory that are linear in its size.
func Open(saved string) (d *Document, err error) {
	if strings.Contains(saved, "\x00") {
		return nil, errors.New("it is not UTF-8 text, but perhaps UTF-16; save it as UTF-8")
	}
	d = &Document{}
	rest := saved
	for strings.Contains(rest, openPrefix) {
		before, slot, _ := strings.Cut(rest, openPrefix)
		body, after, closed := strings.Cut(slot, closeMarker)
		name, _, named := strings.Cut(body, commentEnd)
		if !closed || !named || name == "" || strings.Contains(body, openPrefix) {
			line := 1 + strings.Count(strings.TrimSuffix(saved, slot), "\n")
			return nil, fmt.Errorf("the slot on line %d is damaged; restore its %s, or make the report again", line, closeMarker)
		}
		computed, _, _ := strings.Cut(body, noteMarker)
		d.Slots = append(d.Slots, name)
		d.texts = append(d.texts, before+openPrefix+computed)
		d.notes = append(d.notes, body[len(computed):])
		rest = after
	}
	d.texts = append(d.texts, rest)
	d.Stamp, err = readStamp(saved)
	return d, err
}

// Bytes returns the whole file.
func (d *Document) Bytes() []byte {
	var saved []byte
	for i, note := range d.notes {
		saved = append(saved, d.texts[i]+note+closeMarker...)
	}
	return append(saved, d.texts[len(d.notes)]...)
}

// put sets a slot's note, with a label in the report's language and with its line endings.
func (d *Document) put(n Note) {
	label := catalog.New("note.label")
	if n.Slot == VerdictLine {
		label = catalog.New("note.question")
	}
	// A later canary may know more languages.
	lang := cmp.Or(languages()[d.Language], catalog.English())
	quoted := d.Format.quote(lang.Say(label), n.Text)
	if strings.Contains(d.texts[0], "\r\n") {
		quoted = strings.ReplaceAll(quoted, "\n", "\r\n")
	}
	d.notes[slices.Index(d.Slots, n.Slot)] = noteMarker + quoted + " "
}

// Key tells one report from another, whatever notes and line endings it has been given.
func (d *Document) Key() uint64 {
	return xxhash.Sum64String(strings.NewReplacer("\uFEFF", "", "\r", "").Replace(strings.Join(d.texts, "")))
}

// Says reports whether the computed text has a message, in any language.
func (d *Document) Says(m catalog.Message) bool {
	shown := d.shown()
	return slices.ContainsFunc(inEveryLanguage(m), func(said string) bool { return strings.Contains(shown, said) })
}

// shown returns the computed text that a reader sees.
func (d *Document) shown() string {
	computed := strings.Join(d.texts, " ")
	if d.Format != HTML {
		return computed
	}
	markup := regexp.MustCompile(`(?s)<style.*?</style>|<script.*?</script>|<[^>]*>`)
	return html.UnescapeString(markup.ReplaceAllString(computed, " "))
}
