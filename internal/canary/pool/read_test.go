package pool

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/demo"
	"cc-canary/internal/canary/drift"
	"cc-canary/internal/canary/report/html"
	jsonreport "cc-canary/internal/canary/report/json"
)

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestReadTakesAReportHoweverItWasSaved(t *testing.T) {
	clean := reporter(t, demo.Options{Days: 20})(20, 0)
	var fields map[string]json.RawMessage
	err := json.Unmarshal(clean, &fields)
	if err != nil {
		t.Fatal(err)
	}
	fields["added_later"] = json.RawMessage(`[1]`)
	rewritten, err := json.Marshal(fields)
	if err != nil {
		t.Fatal(err)
	}
	crlf := strings.ReplaceAll(string(clean), "\n", "\r\n")
	for name, saved := range map[string]string{
		"pasted from a chat":               "```json\n" + string(clean) + "```\n",
		"CRLF":                             crlf,
		"a BOM and blank lines":            "\ufeff\n\n" + string(clean) + "\n\n",
		"PowerShell's >":                   inUTF16(crlf, binary.LittleEndian),
		"big-endian UTF-16":                inUTF16(string(clean), binary.BigEndian),
		"one line, other order, new field": string(rewritten),
	} {
		diff := cmp.Diff(read(t, clean), read(t, []byte(saved)))
		if diff != "" {
			t.Errorf("%s (-clean +saved):\n%s", name, diff)
		}
	}
}

func TestReadNamesTheCause(t *testing.T) {
	changed := func(change func(*jsonreport.Document)) string {
		doc := team{people: 1, days: 3}.documents()[0]
		change(&doc)
		return string(encode(t, doc))
	}
	whole := changed(func(*jsonreport.Document) {})
	for _, tt := range []struct{ name, file, want string }{
		{"empty", " \n", "it is empty"},
		{"Markdown", "# Report\n<!-- cc-canary 1; md; HOLDING; -->", "it is a Markdown or HTML report"},
		{"a list", "[1]", `it starts with "[1]"`},
		{"a picture", "\x89PNG\x00", "not UTF-8 text"},
		{"other JSON", `{"name": "app"}`, "it is JSON but not a report"},
		{"another program's schema", `{"schema": "draft-07"}`, "it is JSON but not a report"},
		{"cut off", whole[:len("{\n  \"schema\": 1,\n  ")], "not valid JSON, at line 3"},
		{"two in one", whole + whole, "not valid JSON"},
		{"deep", strings.Repeat(`{"a":`, 20_000), "not valid JSON"},
		{"newer", `{"schema": 2, "verdict": "HOLDING"}`, "newer schema 2"},
		{"newer, with other types", `{"window": {"from": "week 3"}, "schema": 2}`, "newer schema 2"},
		{"newer evidence", changed(func(d *jsonreport.Document) { d.Evidence.Version = 9 }), "newer version 9"},
		{"a wrong type", `{"schema": 1, "verdict": "HOLDING", "days": 3}`, "days can't be a JSON number"},
		{"numbers as text", `{"schema": "1"}`, "lacks a number for its schema"},
		{"a wrong date", `{"schema": 1, "verdict": "HOLDING", "days": [{"date": "3/2/26"}]}`, `"3/2/26" is not a date`},
		{"no such verdict", `{"schema": 1, "verdict": "FINE\u001b"}`, `"FINE\x1b" is not a verdict`},
		{"a missing score", changed(func(d *jsonreport.Document) { d.Evidence.Days[1].Scores = nil }), "lacks a possible score"},
		{"days out of order", changed(func(d *jsonreport.Document) { d.Days[2].Date = firstDay }), "out of order on 2026-03-02"},
		{"a finding without a date", changed(func(d *jsonreport.Document) { d.Findings = []drift.Finding{{Decisive: true}} }), "lacks a possible date"},
		{"a far date", changed(func(d *jsonreport.Document) { d.Evidence.Days[2].Date = 99_999 }), "the years 2020 to 2099"},
	} {
		_, err := Read([]byte(tt.file))
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: error = %v, want one with %q", tt.name, err, tt.want)
		}
	}
}

// Never make this fixture again: it stands for the reports that people have saved.
func TestSchema1StillReads(t *testing.T) {
	saved, err := os.ReadFile("testdata/schema-1.json")
	if err != nil {
		t.Fatal(err)
	}
	p := read(t, saved)
	if p.Verdict != drift.Confirmed || len(p.Days) != 38 || len(p.Evidence.Days) != 38 {
		t.Errorf("got %s on %d days, %d of them with scores", p.Verdict, len(p.Days), len(p.Evidence.Days))
	}
	got, want := p.mainFinding().String(), "Thinking length -63%, from 9 May, model-side"
	if got != want {
		t.Errorf("the main finding is %q, want %q", got, want)
	}
}

// This is what release 1.1.0 wrote of its demo. Never make it again either.
func TestAReportOfTheLastReleaseIsPooled(t *testing.T) {
	saved, err := os.ReadFile("testdata/release-1.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	p := read(t, saved)
	if p.Verdict != drift.Confirmed || len(p.Evidence.Days) != 17 || p.mainFinding().IsZero() {
		t.Errorf("got %s, with scores on %d days and the finding %q", p.Verdict, len(p.Evidence.Days), p.mainFinding())
	}
	private := read(t, bytes.ReplaceAll(saved, []byte("claude-opus-4-6"), []byte("acme-billing-bot")))
	for _, day := range private.Evidence.Days {
		if strings.Contains(day.Model, "acme") {
			t.Fatalf("the private model %s can reach the page", day.Model)
		}
	}
}

// FuzzRead takes whatever is read all the way to a page.
func FuzzRead(f *testing.F) {
	var seed bytes.Buffer
	err := json.Compact(&seed, encode(f, team{people: 1, days: 12, fall: 3}.documents()[0]))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed.Bytes())
	f.Add([]byte(inUTF16(`{"schema":1,"verdict":"HOLDING","findings":[{"decisive":true,"date":"2026-03-02","change":{"factor":1e300}}]}`, binary.LittleEndian)))
	others := team{people: 3, days: 12, fall: 3}.read(f)[1:]
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Read(data)
		if err != nil {
			return
		}
		all := append([]*Person{p, p}, others...)
		originals := Originals(all)
		if originals[0] != originals[1] {
			t.Errorf("a report and its copy count as two: %v", originals)
		}
		err = html.Render(io.Discard, Build(Input{People: all[1:]}), catalog.English())
		if err != nil {
			t.Error(err)
		}
	})
}
