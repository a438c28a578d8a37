package material

import (
	"strings"

	"cc-canary/internal/transcript"
)

// A tree follows the branches of a conversation. A log only grows: when the user
// rewinds, the abandoned lines stay, and the next prompt has the same parent as
// the first of them. Replies fork too, around parallel calls, but lose nothing by it.
type tree struct {
	// anchors holds for each line the nearest at or above it that says something.
	// The client puts lines of its own between a reply and a prompt.
	anchors map[string]string
	turnAt  map[string]int // the latest turn that began at each anchor
	linked  bool           // the log names parents at all
	turn    int            // the current one, from 1
	rewound map[int]bool   // by turn
}

func newTree() tree {
	return tree{anchors: map[string]string{}, turnAt: map[string]int{}, rewound: map[int]bool{}}
}

// add notes a line, and reports whether it is new: a resumed session repeats some.
func (t *tree) add(e *transcript.Event) bool {
	if _, seen := t.anchors[e.UUID]; seen {
		return false
	}
	t.linked = t.linked || e.Parent != ""
	if id := strings.Clone(e.UUID); id != "" {
		switch e.Kind {
		case transcript.Link, transcript.Attached:
			t.anchors[id] = t.anchorAbove(e)
		default:
			t.anchors[id] = id
		}
	}
	return true
}

func (t *tree) anchorAbove(e *transcript.Event) string {
	if anchor, ok := t.anchors[e.Parent]; ok {
		return anchor
	}
	return strings.Clone(e.Parent)
}

// beginTurn counts a turn, and reports whether it takes the place of earlier ones.
func (t *tree) beginTurn(e *transcript.Event) (rewinds bool) {
	t.turn++
	if e.Kind == transcript.Queued {
		return false // it joins the work under way
	}
	anchor := t.anchorAbove(e)
	first, taken := t.turnAt[anchor]
	t.turnAt[anchor] = t.turn
	if !taken || !t.linked {
		return false
	}
	for turn := first; turn < t.turn; turn++ {
		t.rewound[turn] = true
	}
	return true
}
