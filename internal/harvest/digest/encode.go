package digest

import (
	"slices"
	"strconv"
	"strings"
)

// entryFields is how many fields an encoded Entry has.
const entryFields = 8

// Encode returns entries as text for a cache: their fields, each ended by a NUL,
// and then the revision that they were read from. It is not JSON because
// decoding that would take most of a hook's time.
func Encode(entries []Entry, revision string) string {
	fields := make([]string, 0, entryFields*len(entries)+1)
	for _, e := range entries {
		fields = append(fields, e.ID, e.Path, e.Date, e.Text, strings.Join(e.Files, "\n"),
			strconv.Itoa(e.Repeats), strconv.FormatBool(e.Always), strconv.FormatBool(e.Unreviewed))
	}
	for i, field := range fields {
		fields[i] = strings.ReplaceAll(field, "\x00", "")
	}
	return strings.Join(append(fields, revision), "\x00")
}

// Decode undoes Encode. A text that was cut short does not give its revision back.
func Decode(text string) (entries []Entry, revision string) {
	fields := strings.Split(text, "\x00")
	last := len(fields) - 1
	if last%entryFields != 0 {
		return nil, ""
	}
	entries = make([]Entry, 0, last/entryFields)
	for f := range slices.Chunk(fields[:last], entryFields) {
		e := Entry{ID: f[0], Path: f[1], Date: f[2], Text: f[3], Always: f[6] == "true", Unreviewed: f[7] == "true"}
		if f[4] != "" {
			e.Files = strings.Split(f[4], "\n")
		}
		e.Repeats, _ = strconv.Atoi(f[5]) // it only sets the order
		entries = append(entries, e)
	}
	return entries, fields[last]
}
