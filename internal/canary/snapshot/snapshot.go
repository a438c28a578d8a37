// Package snapshot saves a value whole, private fields and shared pointers
// included, and restores it in a later run. The state of a reader can then be
// resumed without a list of its fields that someone must keep complete.
//
// A snapshot is a cache, not a format: once the value's type has changed in any
// way, it is refused, and the caller starts afresh.
//
// Functions, and fields tagged `snapshot:"-"`, are left as they are. Two pointers
// to one value stay so. Maps and slices that share memory don't, nor does a pointer
// into the middle of a struct. Interfaces and channels are not supported.
package snapshot

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// ErrStale says that a snapshot is not of the type that it is to be restored into.
var ErrStale = errors.New("the snapshot is of another type")

// layout returns a digest of a type, and of all the types that it reaches.
func layout(t reflect.Type) uint64 {
	digest := xxhash.New()
	describe(digest, t, map[reflect.Type]bool{})
	return digest.Sum64()
}

func describe(w io.Writer, t reflect.Type, seen map[reflect.Type]bool) {
	fmt.Fprintln(w, t.String(), t.Kind())
	if seen[t] {
		return
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Struct:
		for _, i := range savedFields(t) {
			fmt.Fprintln(w, t.Field(i).Name)
			describe(w, t.Field(i).Type, seen)
		}
	case reflect.Map:
		describe(w, t.Key(), seen)
		describe(w, t.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		describe(w, t.Elem(), seen)
	case reflect.Interface, reflect.Chan, reflect.Func, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128:
		panic("snapshot: can't save a " + t.String())
	default:
	}
}

// savedFields returns the indexes of the fields that a snapshot holds.
func savedFields(t reflect.Type) []int {
	var indexes []int
	for i := range t.NumField() {
		if f := t.Field(i); f.Type.Kind() != reflect.Func && f.Tag.Get("snapshot") != "-" {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// A fieldCache remembers savedFields, which is slow.
type fieldCache map[reflect.Type][]int

func (c fieldCache) of(t reflect.Type) []int {
	indexes, ok := c[t]
	if !ok {
		indexes = savedFields(t)
		c[t] = indexes
	}
	return indexes
}

// settable lifts reflect's ban on writing a private field.
func settable(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}
