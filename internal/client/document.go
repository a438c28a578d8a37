package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// maxBrackets bounds the nesting, as the parser recurses once for each level.
const maxBrackets = 50_000

// A document is a settings file as a syntax tree that keeps its layout. Hooks
// are at hooks.<event>[i].hooks[j], where each i is a group with one matcher.
type document struct {
	mark    string // the byte order mark, if the file has one
	tree    hujson.Value
	root    *hujson.Object
	newline string
	indent  string
}

// A group is the handlers that share a matcher.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

func parse(data []byte) (*document, error) {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("it has over %d brackets, the limit for settings", maxBrackets)
	}
	d := &document{newline: "\n", indent: "  "}
	data, marked := bytes.CutPrefix(data, []byte(byteOrderMark))
	if marked {
		d.mark = byteOrderMark
	}
	if bytes.Contains(data, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	var err error
	d.tree, err = hujson.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("it is not JSON in UTF-8 (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d.root, _ = d.tree.Value.(*hujson.Object)
	if d.root == nil {
		return nil, errors.New("it is not a JSON object")
	}
	if len(d.root.Members) > 0 {
		space := d.root.Members[0].Name.BeforeExtra
		if start := bytes.LastIndexByte(space, '\n'); start >= 0 && len(bytes.TrimSpace(space[start:])) == 0 {
			d.indent = string(space[start+1:])
		}
	}
	return d, nil
}

func (d *document) bytes() []byte { return append([]byte(d.mark), d.tree.Pack()...) }

// commands returns the command of each handler that matches.
func (d *document) commands(matches func(handler) bool) []string {
	hooks := member(d.root, "hooks")
	if hooks == nil {
		return nil
	}
	var commands []string
	for value := range hooks.All() {
		if entry, ok := decodeHandler(*value); ok && matches(entry) {
			commands = append(commands, entry.line())
		}
	}
	return commands
}

func decodeHandler(value hujson.Value) (entry handler, ok bool) {
	object, isObject := value.Value.(*hujson.Object)
	if !isObject || member(object, "command") == nil {
		return handler{}, false
	}
	standard := value.Clone()
	standard.Standardize()
	err := json.Unmarshal(standard.Pack(), &entry)
	return entry, err == nil
}

// remove deletes the handlers that match, and whatever held nothing else.
func (d *document) remove(matches func(handler) bool) {
	d.root.Members = slices.DeleteFunc(d.root.Members, func(m hujson.ObjectMember) bool {
		return isNamed(m, "hooks") && prune(m.Value, matches)
	})
}

// prune removes the matching handlers below value, and reports whether value must go too.
func prune(value hujson.Value, matches func(handler) bool) bool {
	if entry, ok := decodeHandler(value); ok {
		return matches(entry)
	}
	switch container := value.Value.(type) {
	case *hujson.Array:
		had := len(container.Elements)
		container.Elements = slices.DeleteFunc(container.Elements, func(v hujson.Value) bool { return prune(v, matches) })
		return had > 0 && len(container.Elements) == 0
	case *hujson.Object:
		if handlers := member(container, "hooks"); handlers != nil {
			return prune(*handlers, matches) // a group's matcher goes with its last handler
		}
		had := len(container.Members)
		container.Members = slices.DeleteFunc(container.Members, func(m hujson.ObjectMember) bool { return prune(m.Value, matches) })
		return had > 0 && len(container.Members) == 0
	}
	return false
}

// add appends a group with one handler to a trigger's event.
func (d *document) add(trigger Trigger, entry handler) error {
	events, ok := d.child(d.root, "hooks", 1, &hujson.Object{AfterExtra: d.margin(1)}).(*hujson.Object)
	if !ok {
		return errors.New(`"hooks" is not an object`)
	}
	groups, ok := d.child(events, trigger.Event, 2, &hujson.Array{AfterExtra: d.margin(2)}).(*hujson.Array)
	if !ok {
		return fmt.Errorf(`%q in "hooks" is not a list`, trigger.Event)
	}
	text, err := json.MarshalIndent(group{trigger.Matcher, []handler{entry}}, strings.Repeat(d.indent, 3), d.indent)
	if err != nil {
		return err
	}
	value, err := hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), []byte(d.newline)))
	if err != nil {
		return err
	}
	value.BeforeExtra = d.margin(3)
	groups.Elements = append(groups.Elements, value)
	return nil
}

// child returns the value of an object's member, which it appends as empty if there is none.
func (d *document) child(object *hujson.Object, name string, depth int, empty hujson.ValueTrimmed) hujson.ValueTrimmed {
	if value := member(object, name); value != nil {
		return value.Value
	}
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: d.margin(depth), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: empty},
	})
	return empty
}

// margin returns what starts a line at the given depth.
func (d *document) margin(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// member returns the value that the client reads for a name: the last, if it is repeated.
func member(object *hujson.Object, name string) *hujson.Value {
	for i, m := range slices.Backward(object.Members) {
		if isNamed(m, name) {
			return &object.Members[i].Value
		}
	}
	return nil
}

func isNamed(m hujson.ObjectMember, name string) bool {
	literal, _ := m.Name.Value.(hujson.Literal)
	return literal.String() == name
}
