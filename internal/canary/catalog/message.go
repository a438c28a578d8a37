// Package catalog is canary's catalogue of words for people. It knows nothing of
// logs or statistics, so any package may import it.
//
// Logic returns a [Message], which is in no language. Whatever prints it asks a
// [Language] to word it:
//
//	m := catalog.New("verdict.few_days", "days", 3)
//	fmt.Println(lang.Say(m))
//
// A language is a folder in lang/, and lang/en/numbers.txt opens with the syntax.
// Word order, plurals, numbers and dates are decided there, so an entry is a whole
// sentence or label, and code never joins words itself.
//
// The package's test reads every call of [New] in the repository, and fails on
// an entry that is missing, unused, untranslated or given other arguments.
package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// A Message is something to tell a person. The zero Message says nothing.
type Message struct {
	// words is told whether the message will stand in the middle of a sentence. Only a
	// list needs to know, as each of its items then loses its capital.
	words    func(l *Language, within bool) string
	singular bool // it is the count 1, or a list of one
}

// New returns the message of the catalogue's entry key. As in log/slog, args
// are names and values in turn.
//
// A value is a Message, a string (shown as it is), an int or int64 (a count), a
// float64 (a [Number]), or a []Message or []string ("a, b and c"). A message about
// nothing says nothing: if the entry uses a value that is the zero Message or an empty
// list, the result is the zero Message.
//
// The key and the names must be literals, for the test to read. A key may have
// one variable part, as in "class."+catalog.Slug(c), if the English file says which
// values that takes.
func New(key string, args ...any) Message {
	values := map[string]Message{}
	for pair := range slices.Chunk(args, 2) {
		name := fmt.Sprint(pair[0])
		values[name] = messageOf(pair[1])
		if values[name].IsZero() && hasPlaceholder(English().entries[key], name) {
			return Message{}
		}
	}
	return Message{words: func(l *Language, _ bool) string { return l.entry(key, values) }}
}

// hasPlaceholder reports whether an entry's words use a value, in any of the three forms.
func hasPlaceholder(words, name string) bool {
	start := "{" + name
	return strings.Contains(words, start+"}") || strings.Contains(words, start+":") || strings.Contains(words, start+"|")
}

func messageOf(value any) Message {
	switch v := value.(type) {
	case Message:
		return v
	case int:
		return Count(v)
	case int64:
		return Count(v)
	case float64:
		return Number(v)
	case []string:
		return And(Names(v...)...)
	case []Message:
		return And(v...)
	default:
		return Message{words: func(*Language, bool) string { return fmt.Sprint(v) }}
	}
}

// Slug returns a constant as a part of a key: "SUSPECTED REGRESSION" is
// "suspected_regression".
func Slug[S ~string](constant S) string {
	return strings.ReplaceAll(strings.ToLower(string(constant)), " ", "_")
}

// Plain returns a message that reads the same in every language, such as a
// model's name or a command.
func Plain(s string) Message {
	if s == "" {
		return Message{}
	}
	return messageOf(s)
}

// Names returns a [Plain] message for each name.
func Names(names ...string) []Message { return Each(names, Plain) }

// Each returns the message for each of some items.
func Each[T any](items []T, message func(T) Message) []Message {
	messages := make([]Message, len(items))
	for i, item := range items {
		messages[i] = message(item)
	}
	return messages
}

// FirstOf returns the first of some messages that says anything.
func FirstOf(messages ...Message) Message {
	for _, m := range messages {
		if !m.IsZero() {
			return m
		}
	}
	return Message{}
}

// IsZero reports whether the message says nothing.
func (m Message) IsZero() bool { return m.words == nil }

// String returns the message in English, as JSON and errors give it.
func (m Message) String() string { return English().Say(m) }

// And lists items as "a, b and c". Like the other lists, it leaves out those
// that say nothing.
func And(items ...Message) Message { return join(items, "comma", "and") }

// Or lists items as "a, b or c".
func Or(items ...Message) Message { return join(items, "comma", "or") }

// Commas lists items as "a, b, c".
func Commas(items ...Message) Message { return join(items, "comma", "comma") }

// Semicolons lists clauses as "a; b; c".
func Semicolons(items ...Message) Message { return join(items, "semicolon", "semicolon") }

// Sentences makes a paragraph of whole sentences.
func Sentences(items ...Message) Message { return join(items, "sentence", "sentence") }

// join lists items with one of the catalogue's joints between each two, and another before the last.
func join(items []Message, between, last string) Message {
	items = slices.DeleteFunc(slices.Clone(items), Message.IsZero)
	if len(items) == 0 {
		return Message{}
	}
	words := func(l *Language, within bool) string {
		joined := l.say(items[0], within)
		for i, item := range items[1:] {
			joint := between
			if i == len(items)-2 {
				joint = last
			}
			joined = l.Say(New("list."+joint, "a", joined, "b", l.say(item, within)))
		}
		return joined
	}
	return Message{words: words, singular: len(items) == 1}
}
