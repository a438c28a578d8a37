package skim

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type Embedded struct {
	Kind string `json:"kind"`
}

type sample struct {
	Embedded

	Text  string `json:"text"`
	Count int64  `json:"count"`
	Set   bool   `json:"set"`
	Inner struct {
		Text string `json:"text"`
	} `json:"inner"`
	Items []struct {
		Text  string `json:"text"`
		Count int64  `json:"count"`
	} `json:"items"`
}

// agree fails the test if the decoder takes data and differs from the full one.
func agree(t *testing.T, data string) (taken bool) {
	t.Helper()
	if !Supported() {
		t.Skip("this processor lacks the vector instructions")
	}
	var got, want sample
	if !NewDecoder(&got).Decode(data) {
		return false
	}
	err := json.Unmarshal([]byte(data), &want)
	if err != nil {
		t.Fatalf("took %q, but the full decoder says: %v", data, err)
	}
	diff := cmp.Diff(want, got, cmpopts.EquateEmpty())
	if diff != "" {
		t.Fatalf("%q (-full +skim):\n%s", data, diff)
	}
	return true
}

var examples = []struct {
	data  string
	taken bool
}{
	{`{}`, true},
	{`{"text": "a", "count": 12, "set": true, "items": [{}, {}]}` + "\r", true},
	{`{"kind":"k","inner":{"text":"b","other":[1,-2.5e+3,null,{"text":7}]}}`, true},
	{`{"items":[{"text":"a"},null,{"count":0}]}`, true},
	{`{"text":"a\nb\\\"\/\u00e9\ud83d\ude00 知"}`, true},
	{`{"text":"first","text":null,"inner":{"text":"a"},"inner":{}}`, true},
	{`{"other":"` + "\xff" + `\ud83d"}`, true},
	{`{"text":"\ud83d"}`, true},
	{`{"text":"` + "\xff" + `"}`, true},
	{`{"` + strings.Repeat("k", 40) + `a":1,"` + strings.Repeat("k", 40) + `":2,"":3,"kind":"k"}`, true},

	// Valid, but odd.
	{`{"text":{"a":1}}`, false},
	{`{"count":"1"}`, false},
	{`{"items":"x"}`, false},
	{`{"Text":"a"}`, false},
	{`{"\u0074ext":"a"}`, false},
	{`{"` + "\u212a" + `ind":"a"}`, false},
	{`{"count":-1}`, false},
	{`{"count":1e3}`, false},
	{`{"count":9223372036854775808}`, false},
	{`{"items":[{}],"items":[]}`, false},
	{"{\t}", false},
	{`{"other":` + strings.Repeat("[", 70) + strings.Repeat("]", 70) + `}`, false},

	// Invalid.
	{``, false},
	{`{"other":"a`, false},
	{`{"other":"a\`, false},
	{`{"text":"\x"}`, false},
	{`{"text":"\u12g4"}`, false},
	{`{"other":"` + "\x00" + `"}`, false},
	{`{"other":tru}`, false},
	{`{"other":"\x"}`, false},
	{`{"other":"\u12g4"}`, false},
	{`{"other":"\\\u12"}`, false},
	{`{"other":01}`, false},
	{`{"other":1.}`, false},
	{`{"other":-}`, false},
	{`{"other":1e+}`, false},
	{`{"other":[1,]}`, false},
	{`{"other":[1}}`, false},
	{`{"other":{"a"}}`, false},
	{`{"other":{"a":1,}}`, false},
	{`{"other":{"a":"b""c"}}`, false},
	{`{"count":+1}`, false},
	{`{"count":01}`, false},
	{`{"other":1,}`, false},
	{`{}{}`, false},
}

func TestExamples(t *testing.T) {
	for _, e := range examples {
		// Every shift puts another byte at the edge of a block.
		for shift := range 2 * blockSize {
			data := strings.Replace(e.data, `{"`, `{"shift":"`+strings.Repeat(" ", shift)+`","`, 1)
			taken := agree(t, data)
			if taken != e.taken {
				t.Fatalf("%q: taken = %v, want %v", data, taken, e.taken)
			}
		}
	}
}

// Runs of backslashes that cross blocks are where the bit arithmetic could err.
func TestEscapesAgreeWithPlainDecoder(t *testing.T) {
	pieces := []string{`\\`, `\\`, `\\\\\\\\`, `\"`, `\n`, `\b`, `\u0041`, "a", "n", "é", strings.Repeat("x", 60)}
	faults := []string{`\`, `"`, "\x01", `\u00`}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(500) {
			text.WriteString(pieces[random.IntN(len(pieces))])
			if random.IntN(400) == 0 {
				text.WriteString(faults[random.IntN(len(faults))])
			}
		}
		data := `{"other":"` + text.String() + `","text":"` + text.String() + `"}`
		if !agree(t, data) && json.Valid([]byte(data)) {
			t.Fatalf("declined %q", data)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, e := range examples {
		f.Add(e.data)
	}
	f.Fuzz(func(t *testing.T, data string) { agree(t, data) })
}
