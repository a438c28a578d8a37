package demo

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"time"

	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logfile"
)

// A session plays out one conversation.
type session struct {
	dice
	day
	project project
	log     *logfile.Log
	agents  []*logfile.Log
	hides   bool
	depth   float64 // of this model's thinking
	limited bool    // it ends at the plan's limit

	read        int // files 0 to read-1 have been read
	unread      int // files numbered from 1000 are changed without a read
	interrupted bool

	// What a history costs has dice of its own, so that it can change without
	// changing how the model behaves.
	billing       dice
	cached, fresh int64   // tokens of context in the cache, and added since
	bulk          float64 // of the tools' results, against the usual
	rested        bool    // the user has had their break
}

// newSession starts a session. A quick one may be given to the cheaper model.
func newSession(d dice, today day, id string, start time.Time, quick bool) *session {
	s := &session{dice: d, day: today, project: pick(d, today.projects), hides: d.chance(today.client.hidden), depth: 1}
	s.begin(id, start, "claude-opus-4-6", 18_000)
	s.log.Branch = "main"
	if d.chance(0.8) && quick {
		s.log.Model = "claude-sonnet-4-6"
		s.depth = 0.8
	}
	return s
}

// begin opens a conversation whose system prompt has so many tokens.
func (s *session) begin(id string, start time.Time, model string, prompt int64) {
	s.log = &logfile.Log{Session: id, Now: start, Cwd: s.project.dir, Client: s.client.version, Model: model}
	seed := fnv.New64a()
	seed.Write([]byte(id))
	s.billing = dice{rand.New(rand.NewPCG(seed.Sum64(), 2))}
	s.cached, s.fresh, s.bulk = 0, prompt, 1
	if s.billing.chance(0.2) { // It reads large files and logs.
		s.bulk = 5
	}
}

func (s *session) write(dir string) error {
	s.log.Instructions(s.instructions)
	for i := range 3 + s.IntN(5) {
		if i > 0 {
			s.betweenTurns()
		}
		s.turn(i == 0)
		s.wait(s.around(150, 0.7))
	}
	if s.limited {
		s.log.LimitHit(s.log.Now.Add(time.Hour).Truncate(30 * time.Minute))
	}
	for _, log := range append(s.agents, s.log) {
		_, err := log.Save(dir)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) wait(seconds float64) {
	s.log.Now = s.log.Now.Add(time.Duration(seconds) * time.Second)
}

// betweenTurns plays what a user does that costs a cache: a compaction of a long
// conversation, and once in some sessions a break of over an hour.
func (s *session) betweenTurns() {
	switch {
	case s.cached > 300_000:
		s.log.Compact()
		s.cached, s.fresh = 0, 25_000
	case !s.rested && s.billing.chance(0.1):
		s.rested = true
		s.wait(65 * 60)
		s.loseCache()
	}
}

// loseCache makes the next reply write its whole context again.
func (s *session) loseCache() { s.cached, s.fresh = 0, s.cached+s.fresh }

func (s *session) turn(first bool) {
	s.log.User(s.prompt(first))
	s.log.Skill = ""
	if s.billing.chance(0.12) {
		s.log.Skill = pick(s.billing, []string{"code-review", "code-review", "simplify"})
	}
	s.interrupted = false
	if s.chance(0.08) {
		s.delegate()
	}
	for range 1 + s.IntN(4) {
		s.research()
		s.change()
	}
	if s.chance(0.8) {
		s.call("", logfile.Bash(s.project.test))
	}
	if s.chance(0.2) {
		s.call("", logfile.Bash("git add -u && git commit -q -m 'Update the module'"))
	}
	switch {
	case s.interrupted:
	case s.chance(s.stops):
		s.reply(logfile.Text(pick(s.dice, stops)))
	default:
		s.reply(logfile.Text(pick(s.dice, summaries)))
	}
}

func (s *session) file(n int) string {
	return fmt.Sprintf("%s/src/%s%d%s", s.project.dir, subjects[n%len(subjects)], n/len(subjects), s.project.extension)
}

// either returns the tool's call, or the shell's as often as this client leads to it.
func (s *session) either(tool, path, command string, share float64) transcript.Block {
	if !s.client.shell {
		share = 0.03
	}
	if s.chance(share) {
		return logfile.Bash(command)
	}
	return logfile.Call(tool, path)
}

// research searches, then reads a few files at a time.
func (s *session) research() {
	if s.chance(0.7) {
		s.call("", s.either("Grep", "", "grep -rn "+pick(s.dice, subjects)+" src | head -40", 1))
	}
	mean := s.readsPerEdit * (1 - s.writes) * s.project.reading * math.Exp(s.readingNoise)
	for left := s.count(mean, 0.4); left > 0; {
		batch := make([]transcript.Block, min(left, 1+s.IntN(4)))
		for i := range batch {
			batch[i] = s.either("Read", s.file(s.read), "sed -n '1,160p' "+s.file(s.read), 0.55)
			s.read++
		}
		s.call("", batch...)
		left -= len(batch)
	}
}

func (s *session) change() {
	path := s.file(max(0, s.read-1-s.IntN(2)))
	whole := s.chance(s.writes)
	if whole || s.chance(s.blind) {
		s.unread++
		path = s.file(1000 + s.unread)
	}
	remark := ""
	if s.chance(s.shortcuts) {
		remark = pick(s.dice, shortcuts)
	}
	if whole {
		s.call(remark, s.either("Write", path, "cat > "+path+" <<'EOF'\nnew content\nEOF", 0.3))
	} else {
		s.call(remark, s.either("Edit", path, "sed -i 's/limit/maxItems/' "+path, 0.3))
	}
}

// call writes a reply with tool calls, and their results.
func (s *session) call(remark string, calls ...transcript.Block) {
	if s.interrupted {
		return
	}
	n := float64(len(calls))
	if s.chance(n * s.loops) {
		remark = pick(s.dice, loops) + " " + remark
	}
	if s.chance(n * s.admissions) {
		remark = pick(s.dice, admissions) + " " + remark
	}
	if remark == "" && s.chance(0.3) {
		remark = pick(s.dice, remarks)
	}
	if remark != "" {
		calls = append([]transcript.Block{logfile.Text(remark)}, calls...)
	}
	for _, id := range s.reply(calls...) {
		if s.chance(s.errors) {
			s.log.Result(id, "Exit code 1", true)
		} else {
			s.log.Result(id, "(output)", false)
		}
		s.fresh += int64(s.around(700, 0.7) * s.bulk)
	}
	s.interrupted = s.chance(n * s.interrupts)
	if s.interrupted {
		s.log.Interrupt()
	}
}

// reply writes blocks, after some thinking now and then, and bills them.
func (s *session) reply(blocks ...transcript.Block) (calls []string) {
	output := int64(s.around(160, 0.5))
	if s.chance(0.005) {
		s.loseCache()
	}
	if s.chance(0.35) {
		length := min(1+s.count(s.thinking*s.depth*math.Exp(s.thinkingNoise), 0.7), len(thoughts))
		text := thoughts[:length]
		if s.hides {
			text = ""
		}
		blocks = append([]transcript.Block{logfile.Thinking(text, 200+length*3/2)}, blocks...)
		output += int64(length / 4)
	}
	if s.billing.chance(0.004) {
		const overloaded = 529
		s.log.Retry(overloaded)
	}
	// A reply takes a wait for the first token, and then some 50 tokens a second.
	s.wait(s.around(1.5, 0.5) + float64(output)/50)
	usage := transcript.Usage{Input: 3, Output: output, CacheRead: s.cached, CacheWrite1h: s.fresh}
	s.cached, s.fresh = s.cached+s.fresh, output
	return s.log.Reply(usage, blocks...)
}

// delegate has a subagent look around, in a log of its own.
func (s *session) delegate() {
	s.call("I'll have an agent map this part of the code first.", logfile.Call("Agent", ""))
	agent := *s
	agent.begin(fmt.Sprintf("agent-%s-%d", s.log.Session, len(s.agents)), s.log.Now, "claude-haiku-4-5", 9_000)
	agent.log.Agent = true
	agent.habits = habits{readsPerEdit: 9, thinking: 300}
	agent.interrupted = false
	agent.log.User("Find where this is handled and list the files.")
	agent.research()
	agent.reply(logfile.Text("These are the files that take part."))
	s.agents = append(s.agents, agent.log)
	s.log.Now = agent.log.Now
}
