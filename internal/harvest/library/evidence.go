package library

import (
	"slices"
	"strings"
)

// Conversation is the evidence of a lesson that only the conversation shows.
const Conversation = "conversation"

// IsCommit reports whether a piece of evidence has the form of a commit's ID.
func IsCommit(evidence string) bool {
	return len(evidence) >= 7 && strings.Trim(evidence, "0123456789abcdef") == ""
}

// Files returns the files that the note cites.
func (n Note) Files() []string {
	return slices.DeleteFunc(slices.Clone(n.Evidence), func(e string) bool { return e == Conversation || IsCommit(e) })
}
