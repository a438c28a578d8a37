package narrative

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// version is that of the markers and the stamp. Saved reports keep theirs, so
// [Open] must go on reading every earlier one: see version1.go.
const version = 2

const stampPrefix = "<!-- cc-canary "

// A Figure is some numbers that a note may quote.
type Figure struct {
	Of   string `json:"of"`   // what they measure
	Text string `json:"text"` // such as "6.6 → 2.0 (-70%)"
}

// A Stamp is the comment that ends a report, with all that filling it takes.
type Stamp struct {
	Format   Format              `json:"-"`
	Verdict  string              `json:"-"`                 // in English, as JSON has it
	Language string              `json:"lang"`              // of the report, as a tag
	Labels   string              `json:"labels,omitempty"`  // dates, versions and models that any note may name
	Figures  map[string][]Figure `json:"figures,omitempty"` // by slot, beyond those in its text
}

// String returns the comment. JSON escapes ">", so no figure can end it.
func (s Stamp) String() string {
	details, _ := json.Marshal(s) //nolint:errchkjson // strings always encode
	return fmt.Sprintf("%s%d; %s; %s; %s%s", stampPrefix, version, s.Format, s.Verdict, details, commentEnd)
}

var errDamagedStamp = errors.New("its closing cc-canary comment is damaged; make the report again with `canary report`")

// readStamp returns a saved report's stamp, and the version that it was written in.
func readStamp(saved string) (Stamp, int, error) {
	at := strings.LastIndex(saved, stampPrefix)
	if at < 0 {
		return Stamp{}, 0, errors.New("not a whole Markdown or HTML report from `canary report`: it lacks the closing cc-canary comment")
	}
	comment, _, closed := strings.Cut(saved[at+len(stampPrefix):], "-->")
	fields := strings.SplitN(comment, ";", 4)
	written, err := strconv.Atoi(strings.TrimSpace(fields[0]))
	if err == nil && written > version {
		return Stamp{}, 0, fmt.Errorf("a newer canary wrote it (slot format %d, and this one knows %d); update the skill", written, version)
	}
	if err != nil || written < 1 || !closed || len(fields) != 4 {
		return Stamp{}, 0, errDamagedStamp
	}
	s := Stamp{Format: Format(strings.TrimSpace(fields[1])), Verdict: OneLine(fields[2]), Language: "en"}
	if s.Format != Markdown && s.Format != HTML {
		return Stamp{}, 0, errDamagedStamp
	}
	if written > 1 && json.Unmarshal([]byte(fields[3]), &s) != nil {
		return Stamp{}, 0, errDamagedStamp
	}
	return s, written, nil
}
