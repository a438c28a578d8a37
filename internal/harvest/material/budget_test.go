package material_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/material"
)

// items returns n like model, oldest first, each with size characters that end in its number.
func items(model material.Item, n, size int) []material.Item {
	var list []material.Item
	for i := range n {
		model.Time = time.Unix(int64(i), 0)
		model.Text = fmt.Sprintf("%s%4d", strings.Repeat("word ", size/5), i)
		list = append(list, model)
	}
	return list
}

func count(list []material.Item, label string) int {
	return len(slices.DeleteFunc(slices.Clone(list), func(item material.Item) bool { return item.Label != label }))
}

func TestChooseHearsTheUserFirst(t *testing.T) {
	all := slices.Concat(
		items(material.Item{Kind: material.Talk, Label: "prose", Rank: 1}, 200, 3000),
		items(material.Item{Kind: material.Talk, Label: "context", Source: material.Answered}, 60, 3000),
		items(material.Item{Kind: material.Talk, Label: "user", Source: material.User, Rank: 2}, 60, 250),
		items(material.Item{Kind: material.Diff, Label: "new"}, 200, 1000),
		items(material.Item{Kind: material.Diff, Label: "old", Age: 1}, 20, 1000),
	)
	chosen, cut := material.Choose(all, 0.8)
	tokens := material.Tokens(chosen, 0.8)
	if tokens > material.MaxTokens || tokens < material.MaxTokens-1000 || len(chosen)+len(cut) != len(all) {
		t.Errorf("%d tokens chosen, in %d items; %d cut", tokens, len(chosen), len(cut))
	}
	for label, least := range map[string]int{"user": 60, "context": 60, "new": 5} {
		got := count(chosen, label)
		if got < least {
			t.Errorf("%d of %s, want at least %d", got, label, least)
		}
	}
	if count(chosen, "old") > 0 {
		t.Error("an old change is chosen while new ones are cut")
	}
	newest := chosen[len(chosen)-1]
	if newest.Label != "new" || !strings.HasSuffix(newest.Text, " 199") {
		t.Errorf("the newest change is not chosen")
	}
	carried, dropped := material.Carry(cut, 0.8)
	if material.Tokens(carried, 0.8) > material.MaxAge*material.MaxTokens || count(carried, "new") == 0 || count(dropped, "prose") == 0 {
		t.Errorf("%d carried, %d dropped", len(carried), len(dropped))
	}
}

func TestEarlierSessionsShareTheBudget(t *testing.T) {
	earlier := items(material.Item{Kind: material.Talk, Label: "earlier", Source: material.User, Earlier: true, Keys: make([]byte, 8)}, 500, 250)
	diffs := items(material.Item{Kind: material.Diff}, 200, 1000)
	for typed, least := range map[int]int{10: 30, 120: 0} {
		own := items(material.Item{Kind: material.Talk, Label: "user", Source: material.User}, typed, 250)
		chosen, _ := material.Choose(slices.Concat(own, diffs, earlier), 0.8)
		if count(chosen, "user") != typed || count(chosen, "earlier") < least || material.Tokens(chosen, 0.8) > material.MaxTokens {
			t.Errorf("%d of %d messages of this session, %d of earlier ones", count(chosen, "user"), typed, count(chosen, "earlier"))
		}
	}
}

func TestChooseAlwaysMovesOn(t *testing.T) {
	chosen, cut := material.Choose(items(material.Item{Kind: material.Diff}, 2, 1000), 100)
	if len(chosen) != 1 || len(cut) != 1 {
		t.Errorf("%d chosen, %d cut", len(chosen), len(cut))
	}
}

func TestChooseOfEarlierSessionsPutsRepeatsFirst(t *testing.T) {
	var all []material.Item
	say := func(session int, text string) {
		all = append(all, material.Item{
			Kind: material.Talk, Label: "user", Source: material.User, Earlier: true, Session: fmt.Sprint(session), Time: time.Unix(int64(session), 0), Text: text,
			Keys: binary.BigEndian.AppendUint64(nil, uint64(len(all))),
		})
	}
	for session := range 400 {
		say(session, fmt.Sprintf("a%[1]d b%[1]d c%[1]d%s", session, strings.Repeat(".", 300)))
	}
	for session := range 5 {
		say(session, fmt.Sprintf("It fails%d\n    at loadConfig (src/config/load.js:20:11)", session))
	}
	// These are the oldest, and would be the first to go.
	say(0, "Leave the co-author line out of commits.")
	say(1, "Leave the co-author line out of commits.")
	say(2, "Looks good. Please leave co-author lines out of the commit")
	chosen, cut := material.Choose(all, 0.8)
	at := slices.IndexFunc(chosen, func(item material.Item) bool { return item.Sessions > 0 })
	if at < 0 || !strings.Contains(chosen[at].Text, "co-author") || chosen[at].Heading() != "[user, in 3 sessions]" || len(chosen[at].Keys) != 16 || len(cut) == 0 || material.Tokens(chosen, 0.8) > material.MaxTokens {
		t.Errorf("the repeat is at %d of %d chosen, and %d are cut", at, len(chosen), len(cut))
	}
}

func TestChooseOfEarlierSessionsNamesTheLineThatRecurs(t *testing.T) {
	var all []material.Item
	for i, text := range []string{"Add a queue.\nOpen a draft pull request first.", "Open a draft pull request first.\nThen rename the billing tables."} {
		all = append(all, material.Item{
			Kind: material.Talk, Label: "user", Source: material.User, Earlier: true, Session: fmt.Sprint(i), Text: text, Keys: binary.BigEndian.AppendUint64(nil, uint64(i)),
		})
	}
	chosen, _ := material.Choose(all, 0.8)
	got := chosen[0].Heading()
	if got != `[user, with the line "Open a draft pull request first.", in 2 sessions]` {
		t.Error(got)
	}
}

func talk(source material.Source, label, text string) material.Item {
	return material.Item{Kind: material.Talk, Source: source, Label: label, Text: text}
}

func TestShareOfANarrowRole(t *testing.T) {
	cues := []string{"price", "quota"}
	long := strings.Repeat("Nothing of note. ", 200)
	items := []material.Item{
		talk(material.Prose, "prose", long),
		talk(material.Answered, "before", "Which region?"),
		talk(material.User, "cued", "The one with the lowest price."),
		talk(material.Answered, "after", "Ohio it is."),
		talk(material.User, "plain", "Commit that."),
		{Kind: material.Diff, Label: "cued diff", Path: "a.go", Text: "+quota = 5"},
		{Kind: material.Diff, Label: "large diff", Path: "b.go", Text: long},
		{Kind: material.Diff, Label: "old diff", Path: "c.go", Text: "+x", Age: 1},
	}
	var got []string
	share, minimal := material.Share(items, cues)
	for _, item := range share {
		got = append(got, item.Label)
	}
	diff := cmp.Diff([]string{"prose", "before", "cued", "after", "plain", "cued diff", "large diff"}, got)
	if diff != "" || minimal || material.Tokens(share, 1) > 1000 {
		t.Error(diff, minimal)
	}
	share, minimal = material.Share(items[:2], cues)
	if len(share) == 0 || material.Tokens(share, 1) > 500 || !minimal {
		t.Errorf("nothing is about cost, but the share is %v", share)
	}
	share, _ = material.Share(items[len(items)-1:], cues)
	if len(share) > 0 {
		t.Errorf("old material outside its remit would start the role: %v", share)
	}
}

func TestANarrowRoleGetsAReviewOfItsSubjectWhole(t *testing.T) {
	review := talk(material.Finding, "review", strings.Repeat("One more finding. ", 335)+"The quota is wrong.")
	share, minimal := material.Share([]material.Item{review}, []string{"quota"})
	if minimal || len(share) != 1 || share[0].Text != review.Text {
		t.Errorf("the share has %d of %d characters", material.Tokens(share, 1), len(review.Text))
	}
}

func TestTheFailureOfMostSessionsIsChosenFirst(t *testing.T) {
	failure := material.Item{Kind: material.Talk, Label: "rare", Source: material.Finding, Earlier: true, Sessions: 2}
	all := items(failure, 300, 300)
	all[0].Label = "common" // it is the oldest
	all[0].Sessions = 7
	chosen, cut := material.Choose(all, 0.8)
	if count(chosen, "common") != 1 || len(cut) == 0 {
		t.Errorf("%d are chosen without it, and %d cut", len(chosen), len(cut))
	}
}
