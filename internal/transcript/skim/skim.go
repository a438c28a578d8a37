// Package skim is the fast path for decoding a log line. Most bytes of a log are
// in values that nobody needs, and skim passes over them 64 at a time.
//
// It takes ordinary JSON only, and declines all that is odd or invalid: the caller
// then turns to the full decoder. For what it does take, it gives exactly what that
// would. It knows nothing of the log format.
package skim

import (
	"reflect"
	"strings"
	"unsafe"
)

// The deepest value that is passed over, and the longest slice that is filled.
const (
	maxDepth = 64
	maxItems = 1024
)

// declined is the position that every function returns when it gives up.
const declined = -1

// A Decoder decodes JSON objects into one struct, by its json tags. The fields may be
// strings, booleans, int64s, [Raw], structs, and slices of structs. A string may stand
// for a list of one struct that has a field tagged skim:"alone".
//
// Its methods take the position where something starts, and return the position after it.
type Decoder struct {
	Memory

	root *field
	data string
}

// Memory is what a decoder needs in proportion to its input. A caller may exchange it between calls.
type Memory struct {
	index

	// Buffer takes the strings that had escapes. It only grows: the caller empties it when done with those.
	Buffer []byte
}

// NewDecoder returns a decoder into the struct that v points to, for one goroutine.
func NewDecoder(v any) *Decoder { return &Decoder{root: fieldFor("", reflect.ValueOf(v).Elem())} }

// Decode sets the struct to what data holds, and reports whether it took data. If not,
// the struct holds nothing of use. Its strings are parts of data or of Buffer, and its
// slices last until the next call.
func (d *Decoder) Decode(data string) bool {
	d.data = strings.TrimSuffix(data, "\r")
	d.root.value.SetZero()
	return d.at(0) == '{' && Supported() && d.fill(d.data) && d.object(0, d.root) == len(d.data)
}

// at returns a byte, or 0 past either end.
func (d *Decoder) at(i int) byte {
	if uint(i) < uint(len(d.data)) {
		return d.data[i]
	}
	return 0
}

func (d *Decoder) space(i int) int {
	for d.at(i) == ' ' {
		i++
	}
	return i
}

// object decodes an object into the struct f.
//
// Most of a line's time goes here, so the usual case, a key that was foreseen and
// a short string with no space around it, is dealt with without a call.
func (d *Decoder) object(i int, f *field) int {
	if d.at(i+1) == '}' {
		return i + 2
	}
	for member := f.start; ; {
		i = d.space(i + 1)
		room := len(d.data)-i >= tokenSize
		text := unsafe.StringData(d.data[i:])
		switch {
		case room && member.next.starts(text):
			member = member.next
		case room && member.runnerUp.starts(text):
			member = member.runnerUp
		default:
			member = d.member(i, f, member)
			if member == nil {
				return declined
			}
		}
		i += member.length
		n, plain := d.shortString(i)
		switch {
		case !plain || d.at(i) != '"':
			i = d.value(d.space(i), member)
		case member.kind == reflect.Invalid:
			i += n + len(`""`)
		case member.kind == reflect.String && !member.raw:
			*member.text = d.data[i+1:][:n]
			i += n + len(`""`)
		default:
			i = d.value(i, member)
		}
		if d.at(i) == '}' {
			return i + 1
		}
		if d.at(i) != ',' {
			return declined
		}
	}
}

// member looks up the key at i among a struct's, and notes that it followed the previous one.
// It returns nil if the key is odd.
func (d *Decoder) member(i int, f, previous *field) *field {
	end := d.skipKey(i)
	if end == declined {
		return nil
	}
	key := d.data[i:end]
	member := f.members[key]
	if member == nil {
		member = f.learn(key)
	}
	if member != nil && len(key) <= tokenSize {
		previous.next, previous.runnerUp = member, previous.next
	}
	return member
}

// array decodes an array into the slice f.
func (d *Decoder) array(i int, f *field) int {
	if d.at(i+1) == ']' {
		return i + 2
	}
	for f.value.Len() < maxItems {
		i = d.item(d.space(i+1), f, f.item)
		if d.at(i) == ']' {
			return i + 1
		}
		if d.at(i) != ',' {
			break
		}
	}
	return declined
}

// item appends an item to the slice f, and decodes into it or into one of its members.
func (d *Decoder) item(i int, f, into *field) int {
	f.item.value.SetZero()
	i = d.value(i, into)
	n := f.value.Len()
	f.list.SetLen(n)
	f.list.Grow(1)
	f.list.SetLen(n + 1)
	f.list.Index(n).Set(f.item.value)
	f.value.Set(f.list)
	return i
}

// value decodes a value into f, or passes over it. A null leaves f as it is.
func (d *Decoder) value(i int, f *field) int {
	c := d.at(i)
	switch {
	case f.kind == reflect.Invalid:
	case f.kind == reflect.Int64 && c != 'n':
		return d.count(i, f)
	case f.kind == reflect.String && c != 'n':
		return d.text(i, f)
	case f.kind == reflect.Struct && c == '{':
		return d.object(i, f)
	case f.kind == reflect.Bool && (c == 't' || c == 'f'):
		f.value.SetBool(c == 't')
	case f.kind == reflect.Slice && f.value.Len() > 0:
		return declined // The key is there twice.
	case f.kind == reflect.Slice && c == '[':
		return d.array(i, f)
	case f.kind == reflect.Slice && c == '"' && f.item.alone != nil:
		return d.item(i, f, f.item.alone)
	case c != 'n':
		return declined
	}
	return d.skip(i, 0)
}

// text decodes a string, or any value into a Raw.
func (d *Decoder) text(i int, f *field) int {
	end := d.skip(i, 0)
	ok := true
	switch {
	case end == declined:
	case f.raw:
		*f.text = d.data[i:end]
	case d.at(i) == '"' && d.plain(i, end):
		*f.text = d.data[i+1 : end-1]
	default:
		*f.text, ok = unquote(d.data[i:end], &d.Buffer)
	}
	if !ok {
		return declined
	}
	return end
}

// count decodes digits that are plainly an int64. A fraction after them is left for the caller to decline.
func (d *Decoder) count(i int, f *field) int {
	const mostDigits = 18
	var n int64
	end := i
	for ; isDigit(d.at(end)); end++ {
		n = n*10 + int64(d.at(end)-'0')
	}
	if end == i || end-i > mostDigits || end-i > 1 && d.at(i) == '0' {
		return declined
	}
	f.value.SetInt(n)
	return end
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
