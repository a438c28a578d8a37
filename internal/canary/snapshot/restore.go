package snapshot

import (
	"encoding/binary"
	"math"
	"reflect"
)

// Restore sets what a pointer points to from a snapshot. After an error the value
// is of no use.
func Restore[T any](snapshot []byte, value *T) error {
	root := reflect.ValueOf(value)
	d := decoder{in: snapshot, fields: fieldCache{}, pointers: []reflect.Value{root}}
	if d.uint() != layout(reflect.TypeFor[T]()) {
		return ErrStale
	}
	d.value(root.Elem())
	if d.broken || len(d.in) > 0 {
		return ErrStale
	}
	return nil
}

// A decoder that runs out of bytes is broken, and reads zeros.
type decoder struct {
	in       []byte
	broken   bool
	fields   fieldCache
	pointers []reflect.Value
}

func (d *decoder) fail() {
	d.in = nil
	d.broken = true
}

func (d *decoder) uint() uint64 {
	n, size := binary.Uvarint(d.in)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.in = d.in[size:]
	return n
}

// atMost reads a number that sizes or indexes something.
func (d *decoder) atMost(limit int) int {
	n := d.uint()
	if n > uint64(limit) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanInt():
		zigzag := d.uint()
		v.SetInt(int64(zigzag>>1) ^ -int64(zigzag&1))
	case v.CanUint():
		v.SetUint(d.uint())
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(d.uint()))
	case kind == reflect.Bool:
		v.SetBool(d.uint() != 0)
	case kind == reflect.String:
		d.string(v)
	case kind == reflect.Struct:
		for _, i := range d.fields.of(v.Type()) {
			d.value(settable(v.Field(i)))
		}
	case kind == reflect.Array:
		d.elements(v)
	case kind == reflect.Pointer:
		d.pointer(v)
	default:
		d.collection(v)
	}
}

func (d *decoder) string(v reflect.Value) {
	n := d.uint()
	if n > uint64(len(d.in)) {
		d.fail()
		return
	}
	v.SetString(string(d.in[:n]))
	d.in = d.in[n:]
}

func (d *decoder) elements(v reflect.Value) {
	for i := range v.Len() {
		d.value(v.Index(i))
	}
}

// collection reads a slice or a map.
func (d *decoder) collection(v reflect.Value) {
	t := v.Type()
	switch n := d.atMost(len(d.in)) - 1; {
	case n < 0:
		v.SetZero()
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, n, n))
		d.elements(v)
	default:
		v.Set(reflect.MakeMapWithSize(t, n))
		key := reflect.New(t.Key()).Elem()
		element := reflect.New(t.Elem()).Elem()
		for range n {
			d.value(key)
			d.value(element)
			v.SetMapIndex(key, element)
		}
	}
}

func (d *decoder) pointer(v reflect.Value) {
	switch number := d.atMost(len(d.pointers) + 1); {
	case number == 0:
		v.SetZero()
	case number > len(d.pointers):
		target := reflect.New(v.Type().Elem())
		d.pointers = append(d.pointers, target)
		d.value(target.Elem())
		v.Set(target)
	case d.pointers[number-1].Type() == v.Type():
		v.Set(d.pointers[number-1])
	default:
		d.fail()
	}
}
