package skim

import (
	"encoding/binary"
	"reflect"
	"strings"
	"unsafe"
)

// A plan says where in a struct each key's value goes.
type plan struct {
	buckets [128]*field // by bucketOf
	start   field       // its follower is the first key
	learned int
}

// A field is a struct's, or, if its kind is Invalid, a key that is passed over.
type field struct {
	key   string
	token string // the key with its quotes and colon
	next  *field // in the same bucket

	// The token's first 16 bytes, and which of them it has.
	words, masks [2]uint64

	// follower is the key that came next last time. Lines repeat their keys in
	// the same order, so most keys cost one comparison.
	follower *field

	kind   reflect.Kind
	raw    bool // it is a Raw
	typ    reflect.Type
	offset uintptr

	plan    *plan  // of a struct
	element *field // of a slice
}

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func planFor(t reflect.Type) *plan {
	p := &plan{}
	p.add(t, 0)
	return p
}

func (p *plan) add(t reflect.Type, base uintptr) {
	for member := range t.Fields() {
		if member.Anonymous {
			p.add(member.Type, base+member.Offset)
			continue
		}
		f := fieldFor(member.Type)
		f.offset = base + member.Offset
		p.insert(member.Tag.Get("json"), f)
	}
}

// insert adds a field at the end of its bucket, so that a struct's own come first.
func (p *plan) insert(key string, f *field) {
	f.token = `"` + key + `":`
	f.key = f.token[1 : 1+len(key)]
	for i := range min(len(f.token), 16) {
		f.words[i/8] |= uint64(f.token[i]) << (i % 8 * 8)
		f.masks[i/8] |= 0xff << (i % 8 * 8)
	}
	last := &p.buckets[bucketOf(key)]
	for *last != nil {
		last = &(*last).next
	}
	*last = f
}

func fieldFor(t reflect.Type) *field {
	f := &field{kind: t.Kind(), raw: t == reflect.TypeFor[Raw](), typ: t}
	switch f.kind {
	case reflect.String, reflect.Bool, reflect.Int64:
	case reflect.Struct:
		f.plan = planFor(t)
	case reflect.Slice:
		f.element = fieldFor(t.Elem())
	default:
		panic("skim: can't decode into " + t.String())
	}
	return f
}

// bucketOf does not depend on letter case.
func bucketOf(key string) int {
	const lower = 0x20
	return (len(key)*7 + int(key[0]|lower)*3 + int(key[len(key)-1]|lower)) % len(plan{}.buckets)
}

// lookup returns the field for a key, or nil. It is not sure of a key that the
// plain decoder, which ignores letter case, might take for a field's.
func (p *plan) lookup(raw []byte) (f *field, sure bool) {
	if len(raw) == 0 {
		return nil, true
	}
	key := unsafe.String(&raw[0], len(raw))
	for f = p.buckets[bucketOf(key)]; f != nil; f = f.next {
		if f.key == key {
			return f, true
		}
		if f.kind != reflect.Invalid && len(f.key) == len(key) && strings.EqualFold(f.key, key) {
			return nil, false
		}
	}
	const mostLearned, longestLearned = 128, 64
	if p.learned < mostLearned && len(key) <= longestLearned {
		p.learned++
		f = &field{}
		p.insert(key, f)
	}
	return f, true
}

// starts reports whether text starts with the field's token. It may miss one at
// the very end of a line.
func (f *field) starts(text []byte) bool {
	if len(text) < max(16, len(f.token)) {
		return false
	}
	differ := (binary.LittleEndian.Uint64(text)^f.words[0])&f.masks[0] | (binary.LittleEndian.Uint64(text[8:])^f.words[1])&f.masks[1]
	return differ == 0 && (len(f.token) <= 16 || string(text[16:len(f.token)]) == f.token[16:])
}

// grow appends a zero element to the slice at dst, and returns its address.
func (f *field) grow(dst unsafe.Pointer) unsafe.Pointer {
	s := (*sliceHeader)(dst)
	if s.len == s.cap {
		reflect.NewAt(f.typ, dst).Elem().Grow(1)
	}
	element := unsafe.Add(s.data, uintptr(s.len)*f.element.typ.Size())
	s.len++
	reflect.NewAt(f.element.typ, element).Elem().SetZero()
	return element
}
