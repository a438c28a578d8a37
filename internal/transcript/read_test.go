package transcript

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

// promptLine is a line with one prompt.
func promptLine(text string) string {
	return `{"type":"user","sessionId":"s","timestamp":"2026-03-10T12:00:00Z","message":{"content":"` + text + `"}}`
}

func texts(t *testing.T, log io.Reader) ([]string, Faults) {
	t.Helper()
	var got []string
	faults, err := Read(log, func(e *Event) { got = append(got, strings.Clone(e.Text)) })
	if err != nil {
		t.Fatal(err)
	}
	return got, faults
}

func TestReadSalvagesWhatIsWhole(t *testing.T) {
	a, b := promptLine("a"), promptLine(`b \"}\\`)
	both := []string{"a", `b "}\`}
	nested := `{"type":"progress","data":{"message":{"type":"user","timestamp":"2026-03-10T12:00:00Z","message":{"content":"x"}}`
	deep := func(levels int) string {
		return `{"type":"summary","x":` + strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) + "}"
	}
	blocks := func(n int) string {
		return strings.Replace(a, `"a"`, `[{"type":"text","text":"a"}`+strings.Repeat(",{}", n-1)+"]", 1)
	}
	tests := []struct {
		name, log string
		want      []string
		faults    Faults
	}{
		{"clean", a + "\n" + b + "\n", both, Faults{Lines: 2}},
		{"no last newline", a + "\n" + b, both, Faults{Lines: 2}},
		{"CRLF", a + "\r\n" + b + "\r\n", both, Faults{Lines: 2}},
		{"CR alone", a + "\r" + b + "\r", both, Faults{Lines: 1}},
		{"BOM", "\uFEFF" + a + "\n" + b, both, Faults{Lines: 2}},
		{"blank lines", "\n" + a + "\n \t\n" + b, both, Faults{Lines: 4}},
		{"two on a line", a + b, both, Faults{Lines: 1}},
		{"NUL padding", a + "\x00\x00\n\x00" + b + "\n\x00\x00", both, Faults{Lines: 3}},
		{"cut off at the end", a + "\n" + b[:40], both[:1], Faults{Lines: 2, Damaged: 1, FirstBad: 2}},
		{"cut off, then appended to", a + a[:30] + "\x00" + b, both, Faults{Lines: 1, Damaged: 1, FirstBad: 1}},
		{"cut off after a nested line", nested, nil, Faults{Lines: 1, Damaged: 1, FirstBad: 1}},
		{"not log entries", "[1]\n7\nnull\n{}\nhello\n" + a, both[:1], Faults{Lines: 6, Damaged: 5, FirstBad: 1}},
		{"no time", `{"type":"user","message":{"content":"a"}}`, nil, Faults{Lines: 1, Damaged: 1, FirstBad: 1}},
		{"clock never set", strings.Replace(a, "2026", "1970", 1), nil, Faults{Lines: 1, Damaged: 1, FirstBad: 1}},
		{"as deep as allowed", deep(MaxDepth), nil, Faults{Lines: 1}},
		{"too deep", deep(MaxDepth+1) + "\n" + a, both[:1], Faults{Lines: 2, Oversized: 1, FirstBad: 1}},
		{"as many blocks as allowed", blocks(MaxBlocks), both[:1], Faults{Lines: 1}},
		{"too many blocks", blocks(MaxBlocks+1) + "\n" + a, both[:1], Faults{Lines: 2, Oversized: 1, FirstBad: 1}},
		{"a long list in a tool's output", `{"toolUseResult":[0` + strings.Repeat(",0", 2*MaxBlocks) + "],\t" + a[1:], both[:1], Faults{Lines: 1}},
		{
			"unknown types that hold a message", `{"type":"novel","message":{"content":"a"}}` + "\n" + `{"type":"Some private text","message":{"usage":{"input_tokens":1}}}`, nil,
			Faults{Lines: 2, Unknown: map[string]int64{"line novel": 1, "line (unnamed)": 1}},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, faults := texts(t, strings.NewReader(tt.log))
			diff := cmp.Diff(tt.want, got) + cmp.Diff(tt.faults, faults)
			if diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestReadNamesUTF16(t *testing.T) {
	_, err := Read(strings.NewReader("\xff\xfe{\x00}\x00"), nil)
	if !errors.Is(err, ErrUTF16) {
		t.Errorf("got %v, want ErrUTF16", err)
	}
}

func TestLongLines(t *testing.T) {
	lineOf := func(size int) string {
		const start, end = `{"type":"summary","summary":"`, `"}`
		return start + strings.Repeat("x", size-len(start)-len(end)) + end + "\n"
	}
	got, faults := texts(t, strings.NewReader(lineOf(MaxLine)+promptLine("a")))
	diff := cmp.Diff([]string{"a"}, got) + cmp.Diff(Faults{Lines: 2}, faults)
	if diff != "" {
		t.Errorf("at the limit:\n%s", diff)
	}

	log := strings.NewReader(lineOf(2*MaxLine) + promptLine("a"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, faults = texts(t, log)
	runtime.ReadMemStats(&after)
	diff = cmp.Diff([]string{"a"}, got) + cmp.Diff(Faults{Lines: 2, Oversized: 1, FirstBad: 1}, faults)
	if diff != "" {
		t.Errorf("past the limit:\n%s", diff)
	}
	used := after.TotalAlloc - before.TotalAlloc
	if used > MaxLine/10 {
		t.Errorf("skipping a line took %d bytes", used)
	}

	// A compressed log can't be measured first.
	got, faults = texts(t, io.MultiReader(strings.NewReader(lineOf(MaxLine+batchSize*3)+promptLine("a"))))
	if !slices.Equal(got, []string{"a"}) || faults.Oversized != 1 || faults.Lines != 2 {
		t.Errorf("in a stream: %d prompts, %+v", len(got), faults)
	}
}

func TestReadersShareTheMemoryForLongLines(t *testing.T) {
	var readers sync.WaitGroup
	for _, letter := range []string{"a", "b", "c"} {
		readers.Go(func() {
			want := slices.Repeat([]string{"short", strings.Repeat(letter, 2*longLine)}, 4)
			var lines []string
			for _, text := range want {
				lines = append(lines, promptLine(text))
			}
			got, faults := texts(t, strings.NewReader(strings.Join(lines, "\n")))
			if !slices.Equal(want, got) || faults.FirstBad != 0 {
				t.Errorf("%s: %d prompts of %d, %+v", letter, len(got), len(want), faults)
			}
		})
	}
	readers.Wait()
}

func TestLongListsTakeLittleMemory(t *testing.T) {
	const start = `{"type":"user","timestamp":"2026-03-10T12:00:00Z",`
	for _, line := range []string{
		`"message":{"content":LIST}}`,
		`"message":{"content":LIST`,
		`"message":{"content":LIST}`,
		`"message":{"content":LIST,"content":[]}}`,
		`"message":{"usage":{"iterations":LIST}}}`,
		`"data":{"message":{"message":{"content":LIST}}}}`,
		`"message":{"content":[{"type":"tool_result","is_error":true,"content":LIST}]}}`,
	} {
		for _, item := range []string{"0", "{}"} {
			log := start + strings.Replace(line, "LIST", "["+strings.Repeat(item+",", 200_000)+item+"]", 1)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			texts(t, strings.NewReader(log))
			runtime.ReadMemStats(&after)
			times := int(after.TotalAlloc-before.TotalAlloc) / len(log)
			if times > 20 {
				t.Errorf("%s of %s took %d times its size", line, item, times)
			}
		}
	}
}

func TestImpossibleFolderIsUnknown(t *testing.T) {
	log := `{"cwd":"` + strings.Repeat("/a", maxPath) + `",` + promptLine("a")[1:]
	var got []string
	_, err := Read(strings.NewReader(log), func(e *Event) { got = append(got, strings.Clone(e.Cwd)) })
	if err != nil {
		t.Fatal(err)
	}
	diff := cmp.Diff([]string{""}, got)
	if diff != "" {
		t.Error(diff)
	}
}

func TestRangesShareNoLineAndMissNone(t *testing.T) {
	var log bytes.Buffer
	for _, size := range []int{1, 30, 0, 5000, 2, 2, 200} {
		log.WriteString(promptLine("x"+strings.Repeat("y", size)) + "\n\n{cut\n")
	}
	log.WriteString(promptLine("last"))
	want, _ := texts(t, bytes.NewReader(log.Bytes()))
	for size := int64(1); size < 5000; size += 1 + size/20 {
		var got []string
		for from := int64(0); from < int64(log.Len()); from += size {
			err := ReadRange(bytes.NewReader(log.Bytes()), from, from+size, func(e *Event) { got = append(got, strings.Clone(e.Text)) })
			if err != nil {
				t.Fatal(err)
			}
		}
		diff := cmp.Diff(want, got)
		if diff != "" {
			t.Fatalf("in ranges of %d:\n%s", size, diff)
		}
	}
}

// A long log is decoded ahead of its visitor, in memory that goes round.
func TestLongLogKeepsItsOrder(t *testing.T) {
	var log strings.Builder
	var want []string
	for i := 0; log.Len() < (shortLog+4*mostAhead)*batchSize; i++ {
		size := i * 7919 % 30_000
		if i%300 == 0 {
			size = batchSize + i*2000
		}
		want = append(want, strconv.Itoa(i)+strings.Repeat("x", size))
		log.WriteString(promptLine(want[i]) + "\n")
	}
	for name, in := range map[string]io.Reader{
		"whole":     strings.NewReader(log.String()),
		"in pieces": iotest.HalfReader(iotest.DataErrReader(strings.NewReader(log.String()))),
	} {
		got, faults := texts(t, in)
		if !slices.Equal(want, got) || faults.FirstBad != 0 {
			t.Errorf("%s: %d prompts of %d, %+v", name, len(got), len(want), faults)
		}
	}
}

func TestReadPassesOnAnError(t *testing.T) {
	prompts := 0
	log := io.MultiReader(strings.NewReader(promptLine("a")+"\n{cu"), iotest.ErrReader(io.ErrClosedPipe))
	faults, err := Read(log, func(*Event) { prompts++ })
	if !errors.Is(err, io.ErrClosedPipe) || prompts != 1 || faults.Damaged != 0 {
		t.Errorf("%d prompts, %+v, %v", prompts, faults, err)
	}
}
