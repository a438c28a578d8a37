package transcript

import (
	"errors"
	"strings"
)

// padding is what may stand between the objects of a line: white space, the
// NULs that a crash leaves, and a byte order mark.
const padding = " \t\r\x00\uFEFF"

// salvage decodes the whole objects on a line that is not one JSON value.
func (d *decoder) salvage(line string) {
	sound := true
	for line = strings.Trim(line, padding); line != ""; line = strings.TrimLeft(line, padding) {
		end, tooDeep := objectEnd(line)
		err := d.parse(line[:end])
		if tooDeep || errors.Is(err, errTooLong) {
			d.faults.noteBad(&d.faults.Oversized)
			return
		}
		if err != nil {
			// An object may have been appended to a line that was cut off. A line may also
			// be cut just after an object nested in it, but none of those names a session.
			if d.parse(lastObject(line)) == nil && d.wire.SessionID != "" {
				d.interpret()
			}
			sound = false
			break
		}
		sound = d.interpret() && sound
		line = line[end:]
	}
	if !sound {
		d.faults.noteBad(&d.faults.Damaged)
	}
}

// objectEnd returns where the object that starts line ends, or 0 if it doesn't.
func objectEnd(line string) (end int, tooDeep bool) {
	depth := 0
	quoted := false
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '{' || c == '[':
			depth++
			if depth > MaxDepth {
				return 0, true
			}
		case c == '}' || c == ']':
			depth--
			if depth <= 0 {
				return i + 1, false
			}
		}
	}
	return 0, false
}

// lastObject returns the object that line ends with, or "".
func lastObject(line string) string {
	depth := 0
	quoted := false
	for i := len(line) - 1; i >= 0; i-- {
		c := line[i]
		switch {
		case c == '"':
			backslashes := i - len(strings.TrimRight(line[:i], `\`))
			if backslashes%2 == 0 {
				quoted = !quoted
			}
		case quoted:
		case c == '}':
			depth++
		case c == '{':
			depth--
			if depth <= 0 {
				return line[i:]
			}
		}
	}
	return ""
}
