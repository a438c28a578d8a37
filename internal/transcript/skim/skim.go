// Package skim is the fast path for decoding a log line. Most bytes of a log are
// in values that nobody needs, and skim only looks for where those end.
//
// It takes ordinary JSON, and declines what is odd: the caller then turns to the full
// decoder. Of valid JSON that it takes, it makes exactly what that would. It declines
// a line that was cut off or joined to another, but may take one with a lesser flaw,
// such as a bad escape in a string that it passes over. It knows nothing of the log format.
package skim

import (
	"reflect"
	"strconv"
	"strings"
)

// The deepest value that is passed over, the longest slice that is filled, and the
// most keys that are learned for one struct.
const (
	maxDepth = 64
	maxItems = 1024
	maxKeys  = 256
)

// declined is the position that every function returns when it gives up.
const declined = -1

// A Decoder decodes JSON objects into one struct, by its json tags. The fields may be
// strings, booleans, int64s, [Raw], structs, and slices of structs. A string may stand
// for a list of one struct that has a field tagged skim:"alone".
//
// Its methods take the position where something starts, and return the position after it.
type Decoder struct {
	root *field
	data string
}

// A field says where a key's value goes. That of a key which is passed over has no value.
type field struct {
	value reflect.Value
	kind  reflect.Kind
	raw   bool

	// Each type of line has its keys in the same order every time, so a key is
	// mostly one of the last two that followed the key before it.
	token     string // the key with its quotes and its colon
	followers [2]*field

	// Of a struct.
	members map[string]*field // by token
	start   *field            // what its first key follows
	alone   *field

	// Of a slice: each item is decoded in one place, and then copied to the list.
	item *field
	list reflect.Value
}

// NewDecoder returns a decoder into the struct that v points to, for one goroutine.
func NewDecoder(v any) *Decoder { return &Decoder{root: fieldFor(reflect.ValueOf(v).Elem())} }

func fieldFor(v reflect.Value) *field {
	f := &field{value: v, kind: v.Kind(), raw: v.Type() == reflect.TypeFor[Raw]()}
	switch f.kind {
	case reflect.Struct:
		f.members = map[string]*field{}
		f.start = &field{}
		f.addMembers(v)
	case reflect.Slice:
		f.item = fieldFor(reflect.New(v.Type().Elem()).Elem())
		f.list = reflect.New(v.Type()).Elem()
	default:
	}
	return f
}

func (f *field) addMembers(v reflect.Value) {
	for declared, value := range v.Fields() {
		if declared.Anonymous {
			f.addMembers(value)
			continue
		}
		if !declared.IsExported() {
			continue
		}
		member := fieldFor(value)
		member.token = `"` + declared.Tag.Get("json") + `":`
		f.members[member.token] = member
		if declared.Tag.Get("skim") == "alone" {
			f.alone = member
		}
	}
}

// Decode sets the struct to what data holds, and reports whether it took data. If not,
// the struct holds nothing of use. Its strings may be parts of data, and its slices last
// until the next call.
func (d *Decoder) Decode(data string) bool {
	d.data = strings.TrimSuffix(data, "\r")
	d.root.value.SetZero()
	// A crash leaves NULs, which may join the strings of two lines into one.
	return d.at(0) == '{' && strings.IndexByte(data, 0) < 0 && d.object(0, d.root) == len(d.data)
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

func (d *Decoder) object(i int, f *field) int {
	if d.at(i+1) == '}' {
		return i + 2
	}
	for member := f.start; ; {
		i = d.space(i + 1)
		member = f.memberAt(d.data[i:], member)
		if member == nil {
			return declined
		}
		i = d.value(d.space(i+len(member.token)), member)
		if d.at(i) == '}' {
			return i + 1
		}
		if d.at(i) != ',' {
			return declined
		}
	}
}

// memberAt returns the member whose key text starts with, or nil if that key is odd.
func (f *field) memberAt(text string, previous *field) *field {
	for _, follower := range &previous.followers {
		if follower != nil && strings.HasPrefix(text, follower.token) {
			return follower
		}
	}
	token := text[:strings.IndexByte(text, ':')+1]
	member := f.members[token]
	if member == nil {
		member = f.learn(token)
	}
	previous.followers = [2]*field{member, previous.followers[0]}
	return member
}

// learn returns a member for a key that the struct has no field for. It returns nil if
// the full decoder, which knows escapes and ignores letter case, might see a field's key there.
func (f *field) learn(token string) *field {
	if !strings.HasPrefix(token, `"`) || stringEnd(token) != len(token)-len(":") || strings.Contains(token, `\`) {
		return nil
	}
	for known, member := range f.members {
		if member.kind != reflect.Invalid && strings.EqualFold(known, token) {
			return nil
		}
	}
	member := &field{token: strings.Clone(token)}
	if len(f.members) < maxKeys {
		f.members[member.token] = member
	}
	return member
}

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

func (d *Decoder) value(i int, f *field) int {
	c := d.at(i)
	switch {
	case f.kind == reflect.Struct && c == '{':
		return d.object(i, f)
	case f.kind != reflect.Slice:
	case f.value.Len() > 0:
		return declined // The key is there twice.
	case c == '[':
		return d.array(i, f)
	case c == '"' && f.item.alone != nil:
		return d.item(i, f, f.item.alone)
	}
	end, depth := End(d.data[i:])
	if end == 0 || depth > maxDepth || f.kind != reflect.Invalid && !f.set(d.data[i:i+end]) {
		return declined
	}
	return i + end
}

// set stores a value that is no struct or slice, and reports whether it has the field's type.
func (f *field) set(value string) bool {
	switch {
	case value == "null":
	case f.raw:
		f.value.SetString(value)
	case f.kind == reflect.String:
		text, ok := unquote(value)
		f.value.SetString(text)
		return ok
	case f.kind == reflect.Bool:
		f.value.SetBool(value == "true")
		return value == "true" || value == "false"
	case f.kind == reflect.Int64:
		n, err := strconv.ParseInt(value, 10, 64)
		f.value.SetInt(n)
		return err == nil
	default:
		return false
	}
	return true
}
