package material

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"cc-canary/internal/transcript"
)

// A Turn is one message of the user's with all that followed it, as a role can cite it.
type Turn struct {
	// Ref is the turn's number in its session, as in "12". In any session but the
	// material's first, that session's place comes before it, as in "2.12".
	Ref     string    `json:"ref"`
	Session string    `json:"session"`
	Number  int       `json:"number"`
	Time    time.Time `json:"time"`
}

// Has reports whether the item is from the turn.
func (t Turn) Has(item Item) bool { return t.Number == item.Turn && t.Session == item.Session }

// Turns returns the turns that items come from, in the order of their first item.
func Turns(items []Item) (turns []Turn) {
	places := map[string]int{}
	for _, item := range items {
		if item.Turn == 0 || slices.ContainsFunc(turns, func(t Turn) bool { return t.Has(item) }) {
			continue
		}
		places[item.Session] = cmp.Or(places[item.Session], len(places)+1)
		ref := strings.TrimPrefix(fmt.Sprintf("%d.%d", places[item.Session], item.Turn), "1.")
		turns = append(turns, Turn{ref, item.Session, item.Turn, item.Time})
	}
	return turns
}

// A tree follows the branches of a conversation. A log only grows: when the user
// rewinds, the abandoned lines stay, and the next prompt has the same parent as
// the first of them. Replies fork too, around parallel calls, but lose nothing by it.
type tree struct {
	lines   map[string]line // by UUID
	turns   []branch        // the first stands for what comes before any turn
	current int             // the turn of the latest line
	linked  bool            // the log names parents at all
}

type line struct {
	// anchor is the nearest line at or above this one that says something. The
	// client puts lines of its own between a reply and a prompt.
	anchor string
	turn   int
}

// A branch is one turn, as the tree has it.
type branch struct {
	parent  int
	anchor  string   // of the line that it follows; turns that share one are alternatives
	latest  int      // the position in the log of its last prompt or reply
	slash   bool     // it began with a slash command
	private bool     // it led to a private note, and so must lead to no shared one
	rewound bool     // after markRewound
	dirs    []string // the folders that it worked in
}

// link notes a line, and reports whether it is new: a resumed session repeats some.
func (t *tree) link(e *transcript.Event) bool {
	_, seen := t.lines[e.UUID]
	if seen {
		return false
	}
	t.linked = t.linked || e.Parent != ""
	above, known := t.lines[e.Parent]
	if !known {
		above = line{strings.Clone(e.Parent), t.current}
	}
	id := strings.Clone(e.UUID)
	this := line{id, above.turn}
	switch e.Kind {
	case transcript.Link, transcript.Attached, transcript.HookFailure, transcript.Configured:
		this.anchor = above.anchor
	case transcript.Queued: // It joins the work under way, and is an alternative to nothing.
		this.turn = len(t.turns)
		t.turns = append(t.turns, branch{parent: above.turn, anchor: id + " queued"})
	case transcript.Prompt, transcript.Scripted, transcript.Command, transcript.Plan:
		this.turn = len(t.turns)
		t.turns = append(t.turns, branch{parent: above.turn, anchor: above.anchor, slash: e.Kind == transcript.Command})
	default:
	}
	if id != "" {
		t.lines[id] = this
	}
	// A local command, such as /context, gets no reply: the conversation does not go on from it.
	if e.Kind == transcript.Reply || e.Kind == transcript.Prompt {
		t.turns[this.turn].latest = len(t.lines)
	}
	t.current = this.turn
	return true
}

// markRewound finds the turns that were abandoned: the conversation went on from an
// alternative to the turn, or to one before it.
func (t *tree) markRewound() {
	latest := make([]int, len(t.turns))
	winning := map[string]int{} // by anchor
	for i := len(t.turns) - 1; i > 0; i-- {
		b := t.turns[i]
		latest[i] = max(latest[i], b.latest)
		latest[b.parent] = max(latest[b.parent], latest[i])
		winning[b.anchor] = max(winning[b.anchor], latest[i])
	}
	for i := 1; i < len(t.turns) && t.linked; i++ {
		b := &t.turns[i]
		b.rewound = t.turns[b.parent].rewound || latest[i] < winning[b.anchor]
	}
}
