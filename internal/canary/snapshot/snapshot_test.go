package snapshot

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type node struct {
	name string
	next *node
}

type state struct {
	count   int32
	hash    uint64
	share   float64
	done    bool
	pair    [2]int8
	queue   []*node
	index   map[string]*node
	set     map[uint64]struct{}
	none    map[int]int
	scratch []byte `snapshot:"-"`
	emit    func()
}

func sample() *state {
	ring := &node{name: "知見"}
	ring.next = &node{next: ring}
	return &state{
		count: -7, hash: 1 << 63, share: 0.25, done: true, pair: [2]int8{-128, 127},
		queue: []*node{ring, nil}, index: map[string]*node{"a": ring, "b": ring.next}, set: map[uint64]struct{}{3: {}},
	}
}

func TestRestoreGivesWhatWasSaved(t *testing.T) {
	saved := sample()
	saved.scratch = []byte("not saved")
	got := &state{none: map[int]int{1: 1}, emit: func() {}}
	if err := Restore(Save(saved), got); err != nil {
		t.Fatal(err)
	}
	if got.emit == nil || got.queue[0] != got.index["a"] || got.index["b"].next != got.queue[0] {
		t.Errorf("a function or a shared pointer was lost: %+v", got)
	}
	got.emit = nil
	if diff := cmp.Diff(sample(), got, cmp.AllowUnexported(state{}, node{})); diff != "" {
		t.Error(diff)
	}
}

func TestOtherTypesAndCutSnapshotsAreRefused(t *testing.T) {
	if err := Restore(Save(&struct{ reads, edits int }{}), &struct{ edits, reads int }{}); !errors.Is(err, ErrStale) {
		t.Errorf("with the fields swapped: %v", err)
	}
	whole := Save(sample())
	for n := range whole {
		if err := Restore(whole[:n], &state{}); !errors.Is(err, ErrStale) {
			t.Errorf("cut at %d: %v", n, err)
		}
	}
}
