package record

import (
	"cmp"
	"strings"

	"cc-canary/internal/transcript"
)

// A setup is what the client has said of a session so far.
type setup struct {
	transcript.Setup // but for the text of the instructions

	instructions uint64
}

func (s *setup) update(e *transcript.Event) {
	news := &e.Setup
	if news.Route != (transcript.Route{}) {
		s.Route = transcript.Route{Credential: strings.Clone(news.Route.Credential), Gateway: news.Route.Gateway}
	}
	s.Fork = s.Fork || news.Fork
	s.Mode = cmp.Or(news.Mode, s.Mode)
	if e.Agent {
		return
	}
	for part, size := range news.Loaded {
		s.Loaded[part] += size
	}
	// Only those that a session starts with can be compared between sessions.
	if s.instructions == 0 && news.Loaded[transcript.InstructionFiles] > 0 {
		s.instructions = Hash(news.Instructions)
	}
}

// locate keeps track of the project. The working folder follows the model's own
// "cd", so it only counts at the start of a session or when the user speaks.
func (s *Session) locate(t *thread, e *transcript.Event) {
	moved := taskOf(e, 0) != OtherTask && !transcript.Within(s.cwd, t.root)
	if s.cwd == "" || t.root != "" && s.session == t.session && !moved {
		return
	}
	if t.root != "" && s.session != t.session && !e.Agent {
		s.setup.instructions = 0
		t.fallback = ""
	}
	t.session = s.session
	if s.cwd != t.root {
		t.root = s.cwd
		t.project = s.project(t.root)
	}
}

func (s *Session) project(dir string) string {
	dir = transcript.StartDir(s.worktrees.Checkout(dir), s.path)
	repository, known := s.repositories[dir]
	if !known {
		repository = transcript.Repository(dir)
		s.repositories[dir] = repository
	}
	return repository
}

// addWorktree also moves the open records, as the log may tell late where they were made.
func (s *Session) addWorktree(checkout string) {
	s.worktrees.Add(s.cwd, checkout, s.main.root)
	for _, t := range []*thread{&s.main, &s.agents} {
		if t.root == "" {
			continue
		}
		project := s.project(t.root)
		for i := range min(s.started, openRecords) {
			d := &s.drafts[i]
			if d.origin.Project == t.project {
				d.origin.Project = project
			}
		}
		t.project = project
	}
}
