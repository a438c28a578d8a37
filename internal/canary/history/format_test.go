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
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/record"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logfile"
)

var writeFixture = flag.Bool("update", false, "write the fixture of the current version, if there is none")

func logOf(t testing.TB, key uint64, data []byte) *Log {
	t.Helper()
	var builder Builder
	session := record.NewSession(builder.Add)
	faults, err := transcript.Read(bytes.NewReader(data), session.Add)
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
	return updated(logs, logs[1:])
}

// updated returns what a history of some logs holds when only the current ones are left.
func updated(old, current []*Log) []*Log {
	h := History{Contents: contentsOf(old)}
	h.Update(current, 0)
	return asStored(h.Contents)
}

func contentsOf(logs []*Log) (c Contents) {
	for _, l := range logs {
		if l.Archive {
			c.Archives = append(c.Archives, l)
		} else {
			c.Files = append(c.Files, l)
		}
	}
	return c
}

func asStored(c Contents) []*Log { return slices.Concat(c.Archives, c.Files) }

func encode(logs []*Log) []byte {
	c := contentsOf(logs)
	c.Readings = []Reading{{100, "five_hour", 7.5, 900}}
	var out bytes.Buffer
	_ = c.Encode(&out) // A buffer takes anything.
	return out.Bytes()
}

// listing spells out all that logs hold. It leaves out an origin's empty fields,
// so that it stays the same when fields are added.
func listing(t *testing.T, logs []*Log) string {
	t.Helper()
	var out strings.Builder
	for _, l := range logs {
		fmt.Fprintln(&out, l.Source, l.Revision, l.Faults, bit(l.Archive), l.DeletedFiles)
		err := new(decoder).each(l, func(from int, r *record.Record) {
			if len(r.Tally) == 0 {
				return // It is listed with the first of its sum.
			}
			to := from + 1
			weight := l.weight(from)
			if weight > 1<<62 {
				to = from + int(weight-1<<62)
			}
			fmt.Fprintf(&out, "  %x %s", l.ids[from*wordSize:to*wordSize], time.Unix(r.Seconds, 0).UTC().Format(time.RFC3339))
			for i, field := range r.Origin.Fields() {
				value := reflect.ValueOf(field).Elem()
				if !value.IsZero() {
					fmt.Fprintf(&out, " %d=%#v", i, value)
				}
			}
			fmt.Fprintf(&out, "\n    %v\n", r.Tally)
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
		stored, decodeErr := decode(data)
		err = errors.Join(err, listingErr, decodeErr)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		logs := stored.Logs()
		if stored.version >= 3 {
			logs = asStored(stored)
		}
		diff := cmp.Diff(string(want), listing(t, logs))
		if diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
}

// The fixture of the current version is what today's code writes of its records.
func TestFormatChangesOnlyWithItsVersion(t *testing.T) {
	name := fmt.Sprintf("testdata/version-%d", version)
	_, err := os.Stat(name + ".bin")
	if err != nil && *writeFixture {
		logs := sample(t)
		err := errors.Join(os.WriteFile(name+".bin", encode(logs), 0o600), os.WriteFile(name+".txt", []byte(listing(t, logs)), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(name + ".bin")
	stored, decodeErr := decode(want)
	err = errors.Join(err, decodeErr)
	if err != nil {
		t.Fatalf("%v: after raising the version, run with -update", err)
	}
	for _, l := range stored.Logs() {
		var b Builder
		err := new(decoder).each(l, func(_ int, r *record.Record) { b.Add(r) })
		if err != nil {
			t.Fatal(err)
		}
		l.encoded = b.encoded
	}
	if !bytes.Equal(want, encode(stored.Logs())) {
		t.Errorf("the same records no longer give %s.bin: raise version, and run with -update", name)
	}
}

func TestEveryFieldOfAnOriginIsStored(t *testing.T) {
	var want record.Origin
	for _, f := range reflect.VisibleFields(reflect.TypeFor[record.Origin]()) {
		field := reflect.ValueOf(&want).Elem().FieldByIndex(f.Index)
		switch {
		case field.CanInt():
			field.SetInt(-7)
		case field.CanUint():
			field.SetUint(3)
		case field.Kind() == reflect.String:
			field.SetString(f.Name)
		case field.Kind() == reflect.Bool:
			field.SetBool(true)
		}
	}
	var d decoder
	d.start(&Log{encoded: encoded{records: appendChanges(nil, &record.Origin{}, &want)}})
	d.readChanges()
	diff := cmp.Diff(want, d.origin)
	if diff != "" {
		t.Errorf("add the field to Origin.Fields:\n%s", diff)
	}
}

func TestEveryDamagedByteIsNoticed(t *testing.T) {
	data := encode(sample(t))
	for i := range data {
		flipped := bytes.Clone(data)
		flipped[i] ^= 0x40
		for _, damaged := range [][]byte{flipped, data[:i]} {
			_, err := decode(damaged)
			if !errors.Is(err, ErrDamaged) {
				t.Fatalf("damage at byte %d gives %v", i, err)
			}
		}
	}
}

func TestOtherRevisions(t *testing.T) {
	l := sample(t)[1]
	if !l.Describes(l.Source) {
		t.Error("a fresh log does not describe its file")
	}
	l.Revision = record.Revision - 1
	if l.Describes(l.Source) {
		t.Error("a log counted under older definitions would not be read again")
	}
	l.Revision = record.Revision + 1
	_, err := decode(encode([]*Log{l}))
	if !errors.Is(err, ErrNewer) {
		t.Errorf("a newer revision gives %v", err)
	}
}

// A heavy year is 1,000 replies on every day, over three times the pace of the
// heaviest real history at hand, and no log ever deleted. A week stands for it.
func TestHeavyYearFitsFifteenMegabytes(t *testing.T) {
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
	archived := updated(logs, nil)
	year := len(encode(logs)) * 365 / days
	t.Logf("a year: %d bytes, and %d once its logs are deleted", year, len(encode(archived))*365/days)
	if year > 15_000_000 {
		t.Errorf("a year takes %d bytes", year)
	}
}

// The checksum is made to fit, so that the fuzzer gets past it.
func FuzzDecode(f *testing.F) {
	for _, l := range sample(f) {
		f.Add(appendLog(nil, l))
	}
	f.Add(encode(sample(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		block := binary.LittleEndian.AppendUint64(appendBytes(nil, data), xxhash.Sum64(data))
		for _, file := range [][]byte{data, append([]byte(magic+"1\n\x01"), block...), append(encode(nil), block...), append([]byte(magic+"2\n"), append(block, block...)...)} {
			stored, _ := decode(file)
			logs := stored.Logs()
			again, err := decode(encode(logs))
			diff := cmp.Diff(logs, again.Logs(), cmp.AllowUnexported(Log{}, encoded{}), cmpopts.EquateEmpty())
			if err != nil || diff != "" {
				t.Fatalf("what was read does not survive being written: %v\n%s", err, diff)
			}
			merged := updated(logs, nil)
			calendar := metric.NewCalendar(metric.Selection{Zone: time.UTC})
			_ = Deduplicate(append(logs, merged...)).Walk(nil, func(_ *Log, r *record.Record) { calendar.Add(r) })
			calendar.Days()
		}
	})
}

func TestAnUpgradeKeepsTheFullerCopyOfADeletedReply(t *testing.T) {
	copyOf := func(key uint64, revision int, output int64) *Log {
		tally := record.Tally{{ID: record.CounterID(record.Replies), N: 1}, {ID: record.CounterID(record.OutputTokens), N: output}}
		var b Builder
		b.Add(&record.Record{ID: 1 << 40, Seconds: 1e9, Origin: &record.Origin{Revision: revision}, Tally: tally})
		l := b.Log()
		l.Key, l.Revision = key, revision
		return l
	}
	const old = record.Revision - 1
	for output, wantRevision := range map[int64]int{0: old, 8: old, 500: record.Revision} {
		logs := updated([]*Log{copyOf(1, old, 500)}, []*Log{copyOf(2, record.Revision, output)})
		var got []int64
		err := Deduplicate(logs).Walk(nil, func(_ *Log, r *record.Record) {
			got = append(got, r.Tally.Get(record.OutputTokens), int64(r.Origin.Revision))
		})
		want := []int64{500, int64(wantRevision)}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("beside a new copy with %d tokens: output and revision are %v (%v), want %v", output, got, err, want)
		}
	}
}
