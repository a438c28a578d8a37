package skim

import (
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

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
	text, _ := unquote(string(r), new([]byte))
	return text
}

// unescapes maps the letter after a backslash to the byte that they stand for.
var unescapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func escapesAreValid(text string) bool {
	for i := strings.IndexByte(text, '\\'); i >= 0; i = strings.IndexByte(text, '\\') {
		rest := text[i+1:]
		isCode := len(rest) > 4 && rest[0] == 'u' && isHex(rest[1]) && isHex(rest[2]) && isHex(rest[3]) && isHex(rest[4])
		if !isCode && (rest == "" || unescapes[rest[0]] == 0) {
			return false
		}
		text = rest[1:]
	}
	return true
}

func isHex(c byte) bool { return isDigit(c) || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F' }

// unquote returns the text of a value that is a string. One with escapes is appended to a buffer.
func unquote(value string, buffer *[]byte) (text string, ok bool) {
	if !strings.HasPrefix(value, `"`) {
		return "", false
	}
	rest := value[1 : len(value)-1]
	if !utf8.ValidString(rest) {
		return unquoteInFull(value)
	}
	if !strings.Contains(rest, `\`) {
		return rest, true
	}
	out := slices.Grow(*buffer, len(rest))
	for i := strings.IndexByte(rest, '\\'); i >= 0; i = strings.IndexByte(rest, '\\') {
		c := unescapes[rest[i+1]]
		if c == 0 { // The client writes \u only for control characters.
			return unquoteInFull(value)
		}
		out = append(append(out, rest[:i]...), c)
		rest = rest[i+2:]
	}
	out = append(out, rest...)
	*buffer, out = out, out[len(*buffer):]
	return unsafe.String(unsafe.SliceData(out), len(out)), true
}

func unquoteInFull(value string) (text string, ok bool) {
	err := json.Unmarshal([]byte(value), &text)
	return text, err == nil
}
