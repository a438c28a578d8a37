package snapshot

import (
	"encoding/binary"
	"math"
	"reflect"
)

// Save returns a snapshot of what a pointer points to. It panics on a type that
// is not supported, whatever the value.
func Save[T any](value *T) []byte {
	e := encoder{fields: fieldCache{}, pointers: map[pointer]int{}}
	e.uint(layout(reflect.TypeFor[T]()))
	root := reflect.ValueOf(value)
	e.pointers[pointer{root.Type(), root.Pointer()}] = 1
	e.value(root.Elem())
	return e.out
}

type encoder struct {
	out      []byte
	fields   fieldCache
	pointers map[pointer]int // numbered from 1, in the order that they are met
}

type pointer struct {
	typ     reflect.Type
	address uintptr
}

func (e *encoder) uint(n uint64) { e.out = binary.AppendUvarint(e.out, n) }

func (e *encoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanInt():
		e.out = binary.AppendVarint(e.out, v.Int())
	case v.CanUint():
		e.uint(v.Uint())
	case v.CanFloat():
		e.uint(math.Float64bits(v.Float()))
	case kind == reflect.Bool && v.Bool():
		e.uint(1)
	case kind == reflect.String:
		e.uint(uint64(v.Len()))
		e.out = append(e.out, v.String()...)
	case kind == reflect.Struct:
		for _, i := range e.fields.of(v.Type()) {
			e.value(v.Field(i))
		}
	case kind == reflect.Array:
		e.elements(v)
	case v.IsZero(): // false, or nil
		e.uint(0)
	case kind == reflect.Slice:
		e.uint(uint64(v.Len()) + 1)
		e.elements(v)
	case kind == reflect.Map:
		e.uint(uint64(v.Len()) + 1)
		for entries := v.MapRange(); entries.Next(); {
			e.value(entries.Key())
			e.value(entries.Value())
		}
	default:
		e.pointer(v)
	}
}

func (e *encoder) elements(v reflect.Value) {
	for i := range v.Len() {
		e.value(v.Index(i))
	}
}

// pointer writes a pointer's number, and the first time what it points to.
func (e *encoder) pointer(v reflect.Value) {
	key := pointer{v.Type(), v.Pointer()}
	if number, known := e.pointers[key]; known {
		e.uint(uint64(number))
		return
	}
	number := len(e.pointers) + 1
	e.pointers[key] = number
	e.uint(uint64(number))
	e.value(v.Elem())
}
