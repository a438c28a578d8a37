package material_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/material"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logfile"
)

func TestReadConversation(t *testing.T) {
	start := time.Date(2026, 3, 8, 9, 0, 0, 0, time.UTC)
	log := logfile.New("s", start)
	say := func(blocks ...transcript.Block) []string { return log.Reply(transcript.Usage{}, blocks...) }
	log.User("Add a cache.")
	log.Result(say(logfile.Thinking("private", 10), logfile.Text("Let me run the tests."), logfile.Bash("go test ./..."))[0], "output", true)
	log.Result(say(logfile.Bash("grep x y"))[0], "", true)
	log.Result(say(logfile.Bash("grep x z"))[0], "", false)
	log.Result(say(logfile.Bash("cd a && CGO_ENABLED=0 go test ./..."))[0], "output", false)
	say(logfile.Text("It is in Redis."))
	log.User("No, keep it in memory.")
	log.Result(say(logfile.Bash("rm -r db"))[0], "The user doesn't want to proceed. The user said:\nKeep the data.", true)
	log.Agent = true
	say(logfile.Text("A subagent's words."))
	log.Agent = false
	log.Command("/session-harvest", "")
	say(logfile.Text("The harvest's own chatter."))

	got, err := material.ReadConversation(bytes.NewReader(bytes.Repeat(log.Bytes(), 2)))
	if err != nil || got.Start.Sub(start).Abs() > time.Second {
		t.Fatalf("start %v, error %v", got.Start, err)
	}
	chosen, _ := material.Choose(nil, got.Items, 0.8)
	var order []string
	for _, item := range chosen {
		order = append(order, item.Heading()+" "+item.Text)
	}
	want := []string{
		"[user, turning down a tool call] Keep the data.",
		"[user] No, keep it in memory.",
		"[model] It is in Redis.",
		"[command] failed 1x: go test ./...\nthen worked: cd a && CGO_ENABLED=0 go test ./...",
		"[user] Add a cache.",
	}
	if diff := cmp.Diff(want, order); diff != "" {
		t.Error(diff)
	}
}

func items(kind material.Kind, label string, n int) []material.Item {
	var list []material.Item
	for i := range n {
		list = append(list, material.Item{Kind: kind, Label: label, Time: time.Unix(int64(i), 0), Text: fmt.Sprintf("%1000d", i)})
	}
	return list
}

func TestChooseSharesTheBudget(t *testing.T) {
	carried, fresh := items(material.Diff, "carried", 100), slices.Concat(items(material.Talk, "talk", 100), items(material.Diff, "diff", 100))
	chosen, cut := material.Choose(carried, fresh, 0.8)
	if tokens := material.Tokens(chosen, 0.8); tokens > material.MaxTokens || tokens < material.MaxTokens-1000 || len(chosen)+len(cut) != 300 {
		t.Errorf("%d tokens chosen, in %d items; %d cut", tokens, len(chosen), len(cut))
	}
	got := map[string][]string{}
	for _, item := range chosen {
		got[item.Label] = append(got[item.Label], strings.TrimSpace(item.Text))
	}
	for label, want := range map[string]int{"carried": 18, "talk": 12, "diff": 7} {
		if len(got[label]) != want || got[label][0] != "99" {
			t.Errorf("%s: chose %v, want the newest %d", label, got[label], want)
		}
	}
}

func TestChooseAlwaysMovesOn(t *testing.T) {
	if chosen, cut := material.Choose(items(material.Diff, "big", 2), nil, 100); len(chosen) != 1 || len(cut) != 1 {
		t.Errorf("%d chosen, %d cut", len(chosen), len(cut))
	}
}
