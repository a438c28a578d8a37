package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestSimulatedDays follows a team of three through days of harvests, merges,
// purges and mishaps. No note may be lost or doubled, and none that was purged
// may return, even in history.
func TestSimulatedDays(t *testing.T) {
	if testing.Short() {
		t.Skip("a long test")
	}
	const teams, days = 3, 50
	for seed := range teams {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			s := newSimulation(t, uint64(seed))
			for day := 0; day < days && !t.Failed(); day++ {
				s.day(fmt.Sprint("day", day))
			}
			for _, member := range s.members {
				s.harvest(member, "last"+member)
			}
			s.checkPurged()
			s.checkKept()
			t.Logf("%d notes kept, %d purged; %v", len(s.kept), len(s.purged), s.events)
			if s.events["purge"] == 0 {
				t.Error("nothing was purged")
			}
		})
	}
}

type simulation struct {
	*world
	random  *rand.Rand
	members []string // their clones
	kept    map[string]bool
	purged  []string
	events  map[string]int
	buffers map[string]string // worktrees, by member
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{
		world: newWorld(t, t.TempDir()), random: rand.New(rand.NewPCG(seed, 1)), members: []string{"app", "mate", "third"},
		kept: map[string]bool{}, events: map[string]int{}, buffers: map[string]string{},
	}
	for _, clone := range []string{"mate", "third", "admin"} {
		s.git(".", "clone", "-q", "remote.git", clone)
	}
	return s
}

// day is one member's harvest, and then something that the team does.
func (s *simulation) day(name string) {
	member := s.members[s.random.IntN(len(s.members))]
	ways := []string{"plain", "offline", "no push", "sandbox", "sandbox offline", "no cache", "other tool", "unsaved edit", "forgotten"}
	way := ways[s.random.IntN(len(ways))]
	event := []string{"", "", "", "purge", "purge", "purge", "merge", "merge and delete", "user fetches", "user fetches"}[s.random.IntN(10)]
	s.events[way]++
	s.Logf("%s: %s, %s; %s", name, member, way, event)
	s.harvestThis(way, member, name)

	s.git("admin", "fetch", "-q", "--prune")
	if s.git("admin", "branch", "-r", "--list", "origin/knowledge/buffer") == "" {
		return
	}
	switch event {
	case "merge", "merge and delete":
		s.git("admin", "merge", "-q", "--squash", "origin/knowledge/buffer")
		s.git("admin", "commit", "-q", "--allow-empty", "-m", "Knowledge")
		s.git("admin", "push", "-q", "origin", "main")
		if event == "merge and delete" {
			s.git("admin", "push", "-q", "origin", ":knowledge/buffer")
		}
		s.events[event]++
	case "purge":
		s.purge()
	case "user fetches":
		s.git(member, "fetch", "-q", "--prune")
	}
	s.checkPurged()
}

func (s *simulation) harvestThis(way, member, name string) {
	if strings.Contains(way, "sandbox") && canSandbox {
		env := s.env
		s.env = append(slices.Clip(env), sandboxVariable+"=1")
		s.must(sandbox(s.path("home"), s.path(member), true))
		defer func() {
			s.env = env
			s.must(sandbox(s.path("home"), s.path(member), false))
		}()
	}
	const topic = ".claude/knowledge/cto/topic-0.md"
	buffer := s.buffers[member]
	switch {
	case strings.Contains(way, "offline"):
		s.must(os.Rename(s.path("remote.git"), s.path("away.git")))
		finish := s.command(member, "", helper, "finish", s.propose(member, name))
		out, _ := finish.CombinedOutput()
		if finish.ProcessState.ExitCode() != exitPush {
			s.Fatalf("offline: %v\n%s", finish.ProcessState, out)
		}
		s.must(os.Rename(s.path("away.git"), s.path("remote.git")))
	case way == "no push":
		s.harvest(member, name, "--no-push")
	case way == "forgotten":
		s.harvest(member, name, "--no-push")
		found := s.output(s.command(member, "", helper, "recall", "--limit=1", name))
		s.output(s.command(member, "", helper, "forget", noteID.FindString(found)))
		delete(s.kept, name)
		s.purged = append(s.purged, name)
	case way == "unsaved edit" && exists(filepath.Join(buffer, topic)):
		text, err := os.ReadFile(filepath.Join(buffer, topic))
		s.must(errors.Join(err, os.WriteFile(filepath.Join(buffer, topic), append(text, "\n## Draft "+name+"\nUnsaved.\n"...), 0o666)))
		s.harvest(member, name)
	case way == "no cache":
		s.must(os.RemoveAll(s.path("home/.cache")))
		s.harvest(member, name)
	case way == "other tool" && exists(filepath.Join(buffer, ".git")):
		s.must(os.MkdirAll(filepath.Join(buffer, ".claude/knowledge/cto"), 0o777))
		s.must(os.WriteFile(filepath.Join(buffer, ".claude/knowledge/cto", name+".md"), []byte("## Lesson "+name+"\nFrom a review.\n"), 0o666))
		s.git(".", "-C", buffer, "add", "-A")
		s.git(".", "-C", buffer, "commit", "-q", "-m", "Harvest a review")
		s.kept[name] = true
	default:
		s.harvest(member, name)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return filepath.IsAbs(path) && err == nil
}

func (s *simulation) propose(member, name string) (run string) {
	s.write(filepath.Join(member, name+".go"), "package "+name+"\n")
	plan := s.plan(s.output(s.command(member, "", helper, "prepare", "--json")))
	s.output(s.command(member, lesson(fmt.Sprintf("topic-%d.md", s.random.IntN(2)), name), helper, "submit", plan.Run, "cto"))
	s.buffers[member] = plan.Buffer
	s.kept[name] = true
	return plan.Run
}

func (s *simulation) harvest(member, name string, flags ...string) {
	s.output(s.command(member, "", helper, append([]string{"finish", s.propose(member, name)}, flags...)...))
}

// purge drops the buffer's last commit by force, unless it is a merge or was merged.
func (s *simulation) purge() {
	const tip = "origin/knowledge/buffer"
	base := s.lessons("admin", "main")
	var gone []string
	for line := range strings.Lines(s.git("admin", "log", "-1", "-p", "--format=", tip)) {
		name, ok := strings.CutPrefix(strings.TrimSpace(line), "+## Lesson ")
		if ok {
			gone = append(gone, name)
		}
	}
	if len(gone) == 0 || strings.Contains(base, "## Lesson "+gone[0]+"\n") {
		return
	}
	s.git("admin", "push", "-q", "--force", "origin", tip+"^:refs/heads/knowledge/buffer")
	for _, name := range gone {
		delete(s.kept, name)
	}
	s.purged = append(s.purged, gone...)
	s.events["purge"]++
}

// lessons returns the text of all notes in a commit, of which there may be none.
func (s *simulation) lessons(clone, commit string) string {
	out, _ := s.command(clone, "", "git", "grep", "-h", "", commit, "--", "*.md").Output()
	return string(out)
}

func (s *simulation) checkPurged() {
	history := s.git("remote.git", "log", "--all", "-p", "-m")
	for _, name := range s.purged {
		if strings.Contains(history, "## Lesson "+name+"\n") {
			s.Errorf("the purged lesson %s is back", name)
		}
	}
}

func (s *simulation) checkKept() { s.wantOnce(slices.Sorted(maps.Keys(s.kept))...) }
