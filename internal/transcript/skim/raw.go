package skim

import (
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Raw is a value of any type as it stands in the JSON, quotes and escapes
// included. Taking it costs no more than passing over it.
type Raw string

// Text returns the text of a string, which may share r's memory. It declines any
// other value, and a string that is odd.
func (r Raw) Text() (text string, taken bool) {
	if len(r) < len(`""`) || r[0] != '"' || !utf8.ValidString(string(r)) {
		return "", false
	}
	text = string(r[1 : len(r)-1])
	if !strings.Contains(text, `\`) {
		return text, true
	}
	var p parser
	unescaped, taken := p.unescape(unsafe.Slice(unsafe.StringData(text), len(text)))
	return unsafe.String(unsafe.SliceData(unescaped), len(unescaped)), taken
}

// UnmarshalJSON lets the plain decoder fill in a Raw too.
func (r *Raw) UnmarshalJSON(data []byte) error {
	if string(data) != "null" {
		*r = Raw(data)
	}
	return nil
}
