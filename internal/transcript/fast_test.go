package transcript

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A pair is a reader with the fast path and one without.
type pair struct{ fast, plain *reader }

func newPair() pair {
	p := pair{readers.New().(*reader), readers.New().(*reader)}
	p.plain.slow = true
	return p
}

func dump(r *reader, log []byte) string {
	var out strings.Builder
	faults, err := r.read(bytes.NewReader(log), func(e *Event) { fmt.Fprintf(&out, "%+v\n", *e) })
	return fmt.Sprintf("%s%+v %v", &out, faults, err)
}

func (p pair) difference(log []byte) string {
	fast, plain := dump(p.fast, log), dump(p.plain, log)
	if fast != plain {
		return fmt.Sprintf("the fast path gives\n%s\nand the plain decoder\n%s", fast, plain)
	}
	return ""
}

// This is the damage that a crash or a second writer does.
func TestFastPathAgreesOnLinesThatAreCutAndJoined(t *testing.T) {
	p := newPair()
	escaped := user(`[{"type":"tool_result","content":[{"text":"a \"b\" }"}]}]`, `"toolUseResult":{"file":{"content":"{\"c\":\"]}\"}"}}`)
	for _, tt := range lines {
		for _, pair := range [][2]string{{tt.line, escaped}, {escaped, tt.line}} {
			var log strings.Builder
			for cut := range len(pair[0]) {
				head := pair[0][:cut]
				log.WriteString(head + "\n" + head + pair[1] + "\n" + head + "\x00" + pair[1][min(cut, len(pair[1])):] + "\n")
			}
			if p.difference([]byte(log.String())) != "" {
				t.Errorf("the decoders differ where %s is cut, and %s follows", pair[0], pair[1])
			}
		}
	}
}

func TestFastPathAgreesOnAlteredLines(t *testing.T) {
	pieces := []string{
		"", " ", "\t", "\n", "\x00", "\xff", `"`, `\`, `\"`, `\u00e9`, `\ud83d`, "{", "}", "[", "]", ",", ":", "null", "-", "1.5", "T",
		`"type":"user",`, `"content":[],`, `"message":null,`, `"usage":[],`, `"Type":"x",`, `"isMeta":true,`, strings.Repeat("x", 61),
	}
	logs := rapid.Custom(func(t *rapid.T) []byte {
		var log []byte
		for range rapid.IntRange(1, 3).Draw(t, "lines") {
			line := []byte(rapid.SampledFrom(lines).Draw(t, "line").line)
			for range rapid.IntRange(0, 3).Draw(t, "changes") {
				from := rapid.IntRange(0, len(line)).Draw(t, "from")
				i := bytes.IndexAny(line[from:], "{,")
				if i >= 0 && rapid.Bool().Draw(t, "at a key") {
					from += i + 1
				}
				to := min(len(line), from+rapid.IntRange(0, 2).Draw(t, "removed"))
				line = slices.Replace(line, from, to, []byte(rapid.SampledFrom(pieces).Draw(t, "piece"))...)
			}
			log = append(append(log, line...), '\n')
		}
		return log
	})
	p := newPair()
	seeds := 10_000
	if testing.Short() {
		seeds = 1000
	}
	for seed := range seeds {
		log := logs.Example(seed)
		diff := p.difference(log)
		if diff != "" {
			t.Fatalf("seed %d, %q: %s", seed, log, diff)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, tt := range lines {
		f.Add([]byte(tt.line))
	}
	p := newPair()
	f.Fuzz(func(t *testing.T, log []byte) {
		diff := p.difference(log)
		if diff != "" {
			t.Error(diff)
		}
	})
}

// realLogs returns the logs below the folder that CANARY_TEST_LOGS names.
func realLogs(tb testing.TB) (paths []string) {
	tb.Helper()
	dir := os.Getenv("CANARY_TEST_LOGS")
	if dir == "" {
		tb.Skip("set CANARY_TEST_LOGS to a folder of real logs")
	}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".jsonl" {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no logs in %s: %v", dir, err)
	}
	return paths
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	log, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return log
}

func TestFastPathAgreesOnRealLogs(t *testing.T) {
	p := newPair()
	for _, path := range realLogs(t) {
		if p.difference(readFile(t, path)) != "" {
			t.Errorf("the decoders differ on %s", path)
		}
	}
}

// BenchmarkRead reads real logs with the fast path, and with goccy/go-json alone.
func BenchmarkRead(b *testing.B) {
	paths := realLogs(b)
	p := newPair()
	for name, reader := range map[string]*reader{"fast": p.fast, "full": p.plain} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, path := range paths {
					b.StopTimer()
					log := bytes.NewReader(readFile(b, path))
					b.StartTimer()
					_, err := reader.read(log, func(*Event) {})
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
