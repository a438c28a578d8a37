package shell

import (
	"maps"
	"slices"
	"strings"
)

// argument evaluates an expression that is a string, a name, or Path of either,
// perhaps joined to more strings with /. It returns what follows that too.
func (s *inline) argument(code string) (value, rest string) {
	code = strings.TrimLeft(code[:min(len(code), maxPath)], " \n$")
	code, wrapped := strings.CutPrefix(strings.TrimPrefix(code, "pathlib."), "Path(")
	n := nameLength(code)
	switch {
	case n <= 2 && n < len(code) && strings.IndexByte("'\"`", code[n]) >= 0: // with a prefix such as r or f
		value, rest = literal(code[n:])
	case n > 0:
		value = s.valueOf(code[:n])
		rest = code[n:]
	default:
		value = unknown
		rest = code
	}
	if wrapped {
		rest = strings.TrimPrefix(rest, ")")
	}
	for rest = strings.TrimLeft(rest, " "); strings.HasPrefix(rest, "/"); rest = strings.TrimLeft(rest, " ") {
		rest = strings.TrimLeft(rest[1:], " ")
		if strings.IndexAny(rest, `'"`) != 0 {
			return unknown, rest
		}
		var element string
		element, rest = literal(rest)
		value += "/" + element
	}
	if rest != "" && strings.IndexByte(",)];\r\n#", rest[0]) < 0 || strings.ContainsAny(value, "\n\"'") {
		value = unknown // only part of the expression, or text
	}
	return value, rest
}

// nextArgument returns what follows the comma that ends the current argument.
func nextArgument(rest string) string {
	for i, depth := 0, 0; i < len(rest) && depth >= 0 && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case ',':
			if depth == 0 {
				return strings.TrimLeft(rest[i+1:], " ")
			}
		}
	}
	return ""
}

// literal splits code, which starts with a quote, after its string. A string in
// single marks ends with its line, so a stray quote in a pattern hides little.
func literal(code string) (value, rest string) {
	quote := code[:1]
	if strings.HasPrefix(code, `"""`) || strings.HasPrefix(code, "'''") {
		value, rest, _ = strings.Cut(code[3:], code[:3])
		return value, rest
	}
	for i := 1; i < len(code); i++ {
		c := code[i]
		switch {
		case c == '\\':
			i++
		case c == quote[0], c == '\n' && quote != "`":
			return code[1:i], code[i+1:]
		}
	}
	return unknown, ""
}

// nameLength returns the length of the identifier that s starts with.
func nameLength(s string) int {
	for i, c := range []byte(s) {
		letter := c | 0x20
		if c != '_' && (letter < 'a' || letter > 'z') && (c < '0' || c > '9') {
			return i
		}
	}
	return len(s)
}

// A function is a Python helper, such as edit(path, old, new). Each call of it
// stands for a call of a file tool, so its actions count when it is called.
type function struct {
	name    string
	actions []Action
}

const (
	maxFunctions = 16
	parameter    = "/\x01" // the path in a function's first parameter
)

// define learns the function that code starts with, if any, and returns the rest.
func (s *inline) define(code string) (rest string) {
	header, ok := strings.CutPrefix(code, "def ")
	if !ok || len(s.functions) >= maxFunctions {
		return code
	}
	end := 0
	for line := range strings.Lines(header) {
		if end > 0 && line[0] > ' ' {
			break
		}
		end += len(line)
	}
	name := header[:nameLength(header)]
	body := strings.TrimPrefix(header[len(name):end], "(")

	inner := *s
	inner.first = len(s.Actions)
	inner.names = maps.Clone(s.names)
	inner.names[body[:nameLength(body)]] = parameter
	inner.scan(body)
	s.functions = append(s.functions, function{name, slices.Clone(s.Actions[inner.first:])})
	s.Actions = s.Actions[:inner.first]
	return header[max(0, end-1):] // from the line break, as another may follow
}

// replay notes the actions of a call, if it is to one of the script's functions.
func (s *inline) replay(name, args string) {
	i := slices.IndexFunc(s.functions, func(f function) bool { return f.name == name })
	if i < 0 {
		return
	}
	for _, a := range s.functions[i].actions {
		switch {
		case len(s.Actions) >= MaxActions:
			return
		case a.Path == parameter:
			s.accessArgument(a.Kind, args)
		case strings.HasPrefix(a.Path, parameter):
			s.accessPath(a.Kind, "", false)
		default:
			s.accessPath(a.Kind, a.Path, false)
		}
	}
}

// listLoop reads what follows the first word of "for name in [a, b]".
func (s *inline) listLoop(code string) {
	name := code[:nameLength(code)]
	items, ok := strings.CutPrefix(code[len(name):], " in ")
	if !ok || items == "" || items[0] != '[' && items[0] != '(' {
		s.remember(name, "")
		return
	}
	var values []string
	for items = items[1:]; len(values) < maxLoop; {
		items = strings.TrimLeft(items, " \n")
		if items == "" || items[0] == ']' || items[0] == ')' {
			break
		}
		value, rest := s.argument(items)
		values = append(values, value)
		items = nextArgument(rest)
	}
	s.assign("for "+name, values...)
	s.names[name] = mark + "for " + name + mark
}
