package catalog

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A language is a folder, with a file for each subject.
//
//go:embed lang/*/*.txt
var files embed.FS

// A Language words messages. It is safe for concurrent use.
type Language struct {
	tag     string
	entries map[string]string
}

// Tag returns the language's BCP 47 tag, such as "ja".
func (l *Language) Tag() string { return l.tag }

// English returns the language of JSON, and of those whose own has no catalogue.
var English = sync.OnceValue(func() *Language { return Parse("en", Source("en")) })

// Tags returns the tags of the languages that have a catalogue, in order.
func Tags() []string {
	all, _ := files.ReadDir("lang") // the compiler has checked that it is there
	var tags []string
	for _, folder := range all {
		tags = append(tags, folder.Name())
	}
	return tags
}

// Load returns the language of a tag or a locale, such as es-MX or ja_JP.UTF-8.
func Load(locale string) (*Language, error) {
	tag := strings.ToLower(strings.TrimSpace(locale))
	tag = tag[:strings.IndexAny(tag+".", "-_.@")]
	switch {
	case tag == "en":
		return English(), nil
	case slices.Contains(Tags(), tag):
		return Parse(tag, Source(tag)), nil
	default:
		return nil, fmt.Errorf("%q is not a language that canary writes: use one of %s", locale, strings.Join(Tags(), ", "))
	}
}

// Source returns the text of a language's files.
func Source(tag string) string {
	var all []byte
	names, _ := fs.Glob(files, "lang/"+tag+"/*.txt") // the pattern is well formed
	for _, name := range names {
		content, _ := files.ReadFile(name) // it is embedded
		all = append(append(all, content...), '\n')
	}
	return string(all)
}

// Parse reads a language's lines of "key = words". The files are part of the
// program, so it is the package's test that finds a malformed or repeated one.
func Parse(tag, source string) *Language {
	l := &Language{tag: tag, entries: map[string]string{}}
	for line := range strings.Lines(source) {
		key, words, ok := strings.Cut(strings.TrimRight(line, "\r\n"), " = ")
		if ok && line[0] != '#' {
			l.entries[key] = strings.ReplaceAll(words, `\n`, "\n")
		}
	}
	return l
}

// Say returns the message as plain text, which a page must still escape.
func (l *Language) Say(m Message) string { return l.say(m, false) }

// say words a message, and takes its capital away if it is within a sentence.
func (l *Language) say(m Message, within bool) string {
	if m.IsZero() {
		return ""
	}
	words := m.words(l, within)
	first, size := utf8.DecodeRuneInString(words)
	second, _ := utf8.DecodeRuneInString(words[size:])
	if within && size < len(words) && !unicode.IsUpper(second) && !strings.HasPrefix(words, "Claude") { // not "API", nor a name
		return string(unicode.ToLower(first)) + words[size:]
	}
	return words
}

// entry returns an entry with its values put in. They are never searched for
// placeholders, so text from a log stays text.
func (l *Language) entry(key string, values map[string]Message) string {
	said, rest, _ := strings.Cut(cmp.Or(l.entries[key], key), "{")
	for part := range strings.SplitSeq(rest, "{") {
		placeholder, text, _ := strings.Cut(part, "}")
		said += l.fill(placeholder, values) + text
	}
	return said
}

// fill words a placeholder: "name", "name:style" or "name|singular|plural".
func (l *Language) fill(placeholder string, values map[string]Message) string {
	forms := strings.Split(placeholder, "|")
	name, style, _ := strings.Cut(forms[0], ":")
	words := l.say(values[name], style == "lower")
	first, size := utf8.DecodeRuneInString(words)
	if style == "upper" && size > 0 {
		words = string(unicode.ToUpper(first)) + words[size:]
	}
	switch {
	case len(forms) == 1:
		return words
	case values[name].singular:
		return strings.ReplaceAll(forms[1], "#", words)
	default:
		return strings.ReplaceAll(forms[len(forms)-1], "#", words)
	}
}
