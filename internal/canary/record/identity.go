package record

import (
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"cc-canary/internal/transcript"
)

// Hash returns what an [Origin] holds in place of a session's id or a skill's name.
func Hash(name string) uint64 { return xxhash.Sum64String(name) }

// hashOrZero keeps 0 for what is not there.
func hashOrZero(name string) uint64 {
	if name == "" {
		return 0
	}
	return Hash(name)
}

// IDsOf leads back from a record to its lines in a log. The event belongs to the
// record whose [ID.Message] is one of the two results. Only the first line of a
// reply is sure to match.
func IDsOf(e *transcript.Event) (message, line ID) {
	line = ID(Hash(e.UUID)).Message()
	if e.UUID == "" {
		line = ID(Hash(e.Time.Format(time.RFC3339Nano) + e.Session + e.Text + string(rune(e.Kind)))).Message()
	}
	if e.Kind == transcript.Reply && e.Message.ID != "" {
		return ID(Hash(e.Message.ID)).Message(), line
	}
	return line, line
}

// SkillOf returns the name of the skill or slash command that an event starts or
// works for, or "".
func SkillOf(e *transcript.Event) string {
	if e.Kind == transcript.Command {
		return commandName(e)
	}
	for i := range e.Message.Blocks {
		if skill := e.Message.Blocks[i].Call.Skill; skill != "" {
			return skill
		}
	}
	return e.Message.Skill
}

// commandName returns a slash command's name, without the slash.
func commandName(e *transcript.Event) string {
	name, _, _ := strings.Cut(e.Text, " ")
	return strings.TrimPrefix(name, "/")
}
