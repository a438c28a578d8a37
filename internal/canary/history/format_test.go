package history

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logfile"
)

var update = flag.Bool("update", false, "write the fixture of the current version and revision, if there is none")

func logOf(t testing.TB, key uint64, data []byte) *Log {
	t.Helper()
	var builder Builder
	var reducer record.Reducer
	session := record.NewSession(builder.Add, nil)
	faults, err := transcript.Read(bytes.NewReader(data), func(e *transcript.Event) { session.Add(new(reducer.Reduce(e))) })
	if err != nil {
		t.Fatal(err)
	}
	session.Close()
	l := builder.Log()
	l.Source, l.Faults = Source{Key: key, Size: int64(len(data)), Modified: 1}, faults
	return l
}

// sample is a history with a log and an archive, and something for most counters.
func sample(t testing.TB) []*Log {
	t.Helper()
	var logs []*Log
	for key := range uint64(2) {
		l := logfile.New(fmt.Sprint("s", key), time.Date(2026, 3, 10, 12, 14, 55, 0, time.UTC))
		l.Effort = "high"
		l.Command("/model", "opus")
		l.User("Please stop, I told you not to touch that file!")
		l.Reply(transcript.Usage{Input: 3, Output: 90, CacheWrite1h: 9000, Thinking: 40}, logfile.Thinking("Hmm.", 400), logfile.Call("Read", "/a"))
		calls := l.Reply(transcript.Usage{Output: 70, CacheRead: 8000, CacheWrite5m: 1500},
			logfile.Text("Wait, I was wrong."), logfile.Call("Edit", "/b"), logfile.Bash("grep x a; cat a; sed -i s/x/y/ a; echo > c.go"))
		l.Result(calls[0], "Failed", true)
		l.Interrupt()
		l.Agent, l.Model = true, "claude-haiku-4-5"
		l.Reply(transcript.Usage{Input: 250_000, Output: 5, Fast: true, Regional: true}, logfile.Thinking("", 50), logfile.Text("Done."))
		logs = append(logs, logOf(t, key, append(l.Bytes(), "{\"type\":\"novel\"}\n{cut"...)))
	}
	logs, err := merge(logs, logs[1:])
	if err != nil {
		t.Fatal(err)
	}
	return logs
}

// listing spells out all that logs hold.
func listing(t *testing.T, logs []*Log) string {
	t.Helper()
	var out strings.Builder
	for _, l := range logs {
		fmt.Fprintln(&out, l.Source, l.Revision, l.Faults, l.Archive, l.DeletedFiles)
		err := l.each(func(from, to int, r *record.Record) {
			fmt.Fprintf(&out, "  %x %s %v\n    %v\n", l.ids[from*idSize:to*idSize], r.Quarter.Time().Format(time.RFC3339), *r.Origin, r.Tally)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

// What any release stored must open whole. Fixtures are added, never changed.
func TestEveryFixtureOpensWhole(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.bin")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		want, listingErr := os.ReadFile(strings.TrimSuffix(path, ".bin") + ".txt")
		logs, decodeErr := decode(data)
		if err := errors.Join(err, listingErr, decodeErr); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		if diff := cmp.Diff(string(want), listing(t, logs)); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
}

func TestFormatAndDefinitionsChangeOnlyWithTheirNumbers(t *testing.T) {
	name, logs := fmt.Sprintf("testdata/version-%d-revision-%d", version, record.Revision), sample(t)
	if _, err := os.Stat(name + ".bin"); *update && err != nil {
		err := errors.Join(os.WriteFile(name+".bin", encode(logs), 0o600), os.WriteFile(name+".txt", []byte(listing(t, logs)), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(name + ".bin"); err != nil || !bytes.Equal(want, encode(logs)) {
		t.Errorf("the same logs no longer give %s.bin (%v): raise version or record.Revision, and run with -update", name, err)
	}
}

func TestEveryDamagedByteIsNoticed(t *testing.T) {
	data := encode(sample(t))
	for i := range data {
		flipped := bytes.Clone(data)
		flipped[i] ^= 0x40
		for _, damaged := range [][]byte{flipped, data[:i]} {
			if _, err := decode(damaged); !errors.Is(err, errDamaged) {
				t.Fatalf("damage at byte %d gives %v", i, err)
			}
		}
	}
}

func TestOtherRevisions(t *testing.T) {
	l := sample(t)[0]
	if !l.Describes(l.Source) {
		t.Error("a fresh log does not describe its file")
	}
	if l.Revision = record.Revision - 1; l.Describes(l.Source) {
		t.Error("a log counted under older definitions would not be read again")
	}
	l.Revision = record.Revision + 1
	if _, err := decode(encode([]*Log{l})); !errors.Is(err, errNewer) {
		t.Errorf("a newer revision gives %v", err)
	}
}

// A heavy year is 1,000 replies on every day, over three times the pace of the
// heaviest real history at hand, and no log ever deleted. A week stands for it.
func TestHeavyYearFitsTenMegabytes(t *testing.T) {
	const days, sessionsADay, replies = 7, 10, 100
	random := rand.New(rand.NewPCG(1, 1))
	var logs []*Log
	for key := range uint64(days * sessionsADay) {
		l := logfile.New(fmt.Sprint(key), time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC).Add(time.Duration(key)*2*time.Hour))
		u := transcript.Usage{Input: 1}
		for i := range replies {
			if i%12 == 0 {
				l.User("Please fix the failing test.")
			}
			var blocks []transcript.Block
			if random.IntN(3) == 0 {
				blocks = append(blocks, logfile.Thinking("", 200+random.IntN(5000)))
			}
			if random.IntN(2) == 0 {
				blocks = append(blocks, logfile.Text(strings.Repeat("and ", 1+random.IntN(100))))
			}
			tool := []string{"Read", "Edit", "Bash", "Grep"}[random.IntN(4)]
			u.CacheRead, u.CacheWrite1h, u.Output = u.CacheRead+u.CacheWrite1h, random.Int64N(4000), 1+random.Int64N(1500)
			l.Reply(u, append(blocks, logfile.Call(tool, fmt.Sprint("/", random.IntN(9))))...)
			l.Now = l.Now.Add(20 * time.Second)
		}
		logs = append(logs, logOf(t, key, l.Bytes()))
	}
	archived, err := merge(logs, nil)
	year := len(encode(logs)) * 365 / days
	t.Logf("a year: %d bytes, and %d once its logs are deleted", year, len(encode(archived))*365/days)
	if err != nil || year > 10_000_000 {
		t.Errorf("a year takes %d bytes (%v)", year, err)
	}
}

// The checksum is made to fit, so that the fuzzer gets past it.
func FuzzDecode(f *testing.F) {
	for _, l := range sample(f) {
		f.Add(l.appendTo(nil))
	}
	f.Add(encode(sample(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		framed := binary.LittleEndian.AppendUint64(appendBytes([]byte(magic+"1\n\x01"), data), xxhash.Sum64(data))
		for _, file := range [][]byte{data, framed} {
			logs, _ := decode(file)
			again, err := decode(encode(logs))
			if diff := cmp.Diff(logs, again, cmp.AllowUnexported(Log{})); err != nil || diff != "" {
				t.Fatalf("what was read does not survive being written: %v\n%s", err, diff)
			}
			merged, _ := merge(logs, nil)
			calendar := metric.NewCalendar(metric.Selection{Zone: time.UTC})
			_ = Deduplicate(append(logs, merged...)).Each(calendar.Add)
			calendar.Days()
		}
	})
}
