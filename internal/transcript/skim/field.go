package skim

import (
	"reflect"
	"strings"
	"unsafe"
)

// tokenSize is the most bytes that a key can take to be foreseen.
const tokenSize = 32

// A field says where a key's value goes. That of a key which is passed over has no value.
type field struct {
	// The key with its quotes and colon, as words to compare, and which of their bytes it has.
	words, masks [tokenSize / 8]uint64
	length       int

	// Each type of line has its keys in the same order every time, so a key is mostly
	// one of the last two that followed the key before it, and costs one comparison.
	next, runnerUp *field

	kind  reflect.Kind
	raw   bool
	text  *string // to a string's or a Raw's value, which is quicker than to set it by reflection
	value reflect.Value

	// Of a struct.
	members map[string]*field // by their keys, with quotes and colon
	start   *field            // what its first key follows
	alone   *field

	// Of a slice: each item is decoded in one place, and then copied to the list.
	item *field
	list reflect.Value
}

// unforeseen follows a key that none has followed yet. It starts no text, as it has a bit that its mask lacks.
var unforeseen = &field{words: [tokenSize / 8]uint64{1}}

// fieldFor returns the field for a key whose value goes to v, which may be the zero Value.
func fieldFor(key string, v reflect.Value) *field {
	f := &field{length: len(key), next: unforeseen, runnerUp: unforeseen, value: v, kind: v.Kind()}
	for i := range min(len(key), tokenSize) {
		f.words[i/8] |= uint64(key[i]) << (i % 8 * 8)
		f.masks[i/8] |= 0xff << (i % 8 * 8)
	}
	switch f.kind {
	case reflect.String:
		f.raw = v.Type() == reflect.TypeFor[Raw]()
		f.text = (*string)(v.Addr().UnsafePointer())
	case reflect.Struct:
		f.members = map[string]*field{}
		f.start = fieldFor("", reflect.Value{})
		f.addMembers(v)
	case reflect.Slice:
		f.item = fieldFor("", reflect.New(v.Type().Elem()).Elem())
		f.list = reflect.New(v.Type()).Elem()
	default:
	}
	return f
}

func (f *field) addMembers(v reflect.Value) {
	for declared, value := range v.Fields() {
		key := `"` + declared.Tag.Get("json") + `":`
		switch {
		case declared.Anonymous:
			f.addMembers(value)
		case declared.IsExported():
			f.members[key] = fieldFor(key, value)
		}
		if declared.Tag.Get("skim") == "alone" {
			f.alone = f.members[key]
		}
	}
}

// learn returns a member for a key that the struct has no field for. It returns nil if
// the full decoder, which knows escapes and ignores letter case, might see a field's key there.
func (f *field) learn(key string) *field {
	const mostKeys = 256
	if strings.Contains(key, `\`) {
		return nil
	}
	for known, member := range f.members {
		if member.kind != reflect.Invalid && strings.EqualFold(known, key) {
			return nil
		}
	}
	member := fieldFor(key, reflect.Value{})
	if len(f.members) < mostKeys {
		f.members[strings.Clone(key)] = member
	}
	return member
}

// starts reports whether text, which has tokenSize bytes, starts with the field's key.
func (f *field) starts(text *byte) bool {
	t := (*[tokenSize / 8]uint64)(unsafe.Pointer(text)) // Both processors are little-endian, and need no alignment.
	return (t[0]&f.masks[0]^f.words[0])|(t[1]&f.masks[1]^f.words[1])|(t[2]&f.masks[2]^f.words[2])|(t[3]&f.masks[3]^f.words[3]) == 0
}
