package skim

import (
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json"
)

// Raw is a value of any type as it stands in the JSON, quotes and escapes
// included. Taking it costs no more than passing over it.
type Raw string

// UnmarshalJSON lets the full decoder fill in a Raw too.
func (r *Raw) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*r = Raw(data)
	}
	return nil
}

// Text returns the text of a string, which may share r's memory, and "" for any other value.
func (r Raw) Text() string {
	text, _ := unquote(string(r))
	return text
}

// unescapes maps the letter after a backslash to the byte that they stand for.
var unescapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unquote returns the text of a value that is a string.
func unquote(value string) (text string, ok bool) {
	if !strings.HasPrefix(value, `"`) {
		return "", false
	}
	rest := value[1 : len(value)-1]
	if !utf8.ValidString(rest) {
		return unquoteInFull(value)
	}
	var out strings.Builder
	for i := strings.IndexByte(rest, '\\'); i >= 0; i = strings.IndexByte(rest, '\\') {
		c := unescapes[rest[i+1]]
		if c == 0 { // The client writes \u only for control characters.
			return unquoteInFull(value)
		}
		out.Grow(len(rest))
		out.WriteString(rest[:i])
		out.WriteByte(c)
		rest = rest[i+2:]
	}
	if out.Len() == 0 {
		return rest, true
	}
	out.WriteString(rest)
	return out.String(), true
}

func unquoteInFull(value string) (text string, ok bool) {
	err := json.Unmarshal([]byte(value), &text)
	return text, err == nil
}

// End returns where the value that text starts with ends, or 0 if it doesn't, and how
// deep that nests. It goes by quotes and brackets, and checks little of what is between them.
func End(text string) (end, deepest int) {
	if strings.HasPrefix(text, `"`) {
		return stringEnd(text), 0
	}
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return scalarEnd(text), 0
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			n := stringEnd(text[i:])
			// Where a line was cut off in a string and appended to, a key follows the closing quote.
			if n == 0 || i+n < len(text) && text[i+n]|0x20-'a' < 26 {
				return 0, deepest
			}
			i += n - 1
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1, deepest
			}
		}
	}
	return 0, deepest
}

// stringEnd returns where the string that text starts with ends, or 0 if it doesn't.
func stringEnd(text string) int {
	for end := 1; end < len(text); end++ {
		n := strings.IndexByte(text[end:], '"')
		if n < 0 {
			break
		}
		end += n
		// A quote is escaped by an odd number of backslashes.
		run := end
		for text[run-1] == '\\' {
			run--
		}
		if (end-run)%2 == 0 {
			return end + 1
		}
	}
	return 0
}

// scalarEnd is stringEnd for a number, true, false and null.
func scalarEnd(text string) int {
	for _, word := range [...]string{"null", "false", "true"} {
		if strings.HasPrefix(text, word) {
			return len(word)
		}
	}
	for i := range len(text) {
		c := text[i]
		if (c < '0' || c > '9') && c != '-' && c != '+' && c != '.' && c != 'e' && c != 'E' {
			return i
		}
	}
	return len(text)
}
