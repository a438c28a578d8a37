package shell

import "strings"

// interpret runs Python, Node, Perl or Ruby. Only the last two loop over files.
func (r *runner) interpret(a arguments, loops bool, c *command) {
	switch code, ok := r.inlineCode(a); {
	case loops && a.has('i'):
		a.dropCode()
		r.noteAll(Edit, a.operands)
	case loops && (a.has('n') || a.has('p')):
		a.dropCode()
		r.view(a.operands, c)
		return
	case ok:
		s := inline{runner: r, first: len(r.actions)}
		s.scan(code)
	case a.has('m') && len(a.operands) == 1 && strings.HasSuffix(a.operands[0], ".json"): // json.tool
		r.view(a.operands, c)
	}
	r.pipe.source = fromProgram
}

// An inline scans a script for the calls that touch files. The languages are
// alike enough at this depth to share one scanner.
type inline struct {
	*runner
	first int // the index of the script's first action
	// The latest assignments of a string to a name.
	names [16]struct{ name, value string }
	count int
}

func (s *inline) scan(code string) {
	subject := unknown // the path before the dot of a method call
	for code != "" {
		n := nameLength(code)
		switch c := code[0]; {
		case c == '\'' || c == '"' || c == '`':
			_, code = literal(code)
			continue
		case c == '#' || c == '/' && strings.HasPrefix(code, "// "):
			code = code[indexOrEnd(code, '\n'):]
			continue
		case n == 0:
			code = code[1:]
			continue
		}
		name := code[:n]
		code = code[n:]
		switch after := strings.TrimLeft(code, " "); {
		case strings.HasPrefix(code, "("):
			subject = s.call(name, subject, code[1:])
		case strings.HasPrefix(code, "."):
			subject = s.valueOf(name)
		case strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "=="):
			s.remember(name, after[1:])
		case name == "open" && strings.HasPrefix(after, "my "):
			s.open(after)
		}
	}
}

// remember records "name = expression" if it gives, or takes away, a path.
func (s *inline) remember(name, expression string) {
	if value, _ := s.argument(expression); value != unknown || s.valueOf(name) != unknown {
		entry := &s.names[s.count%len(s.names)]
		entry.name, entry.value = name, value
		s.count++
	}
}

func (s *inline) valueOf(name string) string {
	for i := s.count - 1; i >= max(0, s.count-len(s.names)); i-- {
		if entry := s.names[i%len(s.names)]; entry.name == name {
			return entry.value
		}
	}
	return unknown
}

// call notes a call, and returns the path that its result stands for.
func (s *inline) call(name, subject, args string) (result string) {
	switch name {
	case "Path":
		result, _ = s.argument(args)
		return result
	case "open":
		s.open(args)
	case "read_text", "read_bytes":
		s.access(Read, subject)
	case "write_text", "write_bytes":
		s.access(Write, subject)
	case "readFileSync", "readFile", "readTextFile":
		s.accessArgument(Read, args)
	case "writeFileSync", "writeFile", "writeTextFile":
		s.accessArgument(Write, args)
	case "appendFileSync", "appendFile":
		s.accessArgument(Edit, args)
	case "glob", "rglob", "iglob", "listdir", "scandir", "iterdir", "readdirSync", "globSync":
		s.search(unknown)
	}
	return unknown
}

// open reads Python's open(path, mode) and Perl's open(handle, mode, path).
func (s *inline) open(args string) {
	file, rest := s.argument(args)
	mode, rest := s.argument(strings.TrimPrefix(nextArgument(rest), "mode="))
	if isMode(file) && file[0] != '+' { // Path.open(mode)
		file, mode = unknown, file
	}
	if strings.IndexAny(mode, "<>") == 0 {
		file, _ = s.argument(nextArgument(rest))
	}
	switch {
	case strings.HasPrefix(mode, ">>"), isMode(mode) && (mode[0] == 'a' || strings.HasPrefix(mode, "r+")):
		s.access(Edit, file)
	case strings.HasPrefix(mode, ">"), isMode(mode) && (mode[0] == 'w' || mode[0] == 'x'):
		s.access(Write, file)
	default:
		s.access(Read, file)
	}
}

func isMode(s string) bool { return s != "" && len(s) <= 3 && strings.Trim(s, "rwaxbt+") == "" }

func (s *inline) accessArgument(kind Kind, args string) {
	if !strings.HasPrefix(args, "0") { // standard input
		file, _ := s.argument(args)
		s.access(kind, file)
	}
}

// access notes an action. Reading a file and writing it back is one edit, and the
// read may well come second, among the arguments of the write.
func (s *inline) access(kind Kind, word string) {
	for value := range s.values(word) {
		path, kind := s.locate(value), kind
		had := func(k Kind) bool { return s.withdraw(Action{k, known(path)}, s.first) }
		if kind == Write && had(Read) || kind == Read && had(Write) {
			kind = Edit
		}
		if kind != Write || !isScratch(path) {
			s.notePath(kind, path)
		}
	}
}

// argument evaluates an expression that is a string, a name, or Path of either.
// It returns what follows that too.
func (s *inline) argument(code string) (value, rest string) {
	code = strings.TrimLeft(code[:min(len(code), maxPath)], " \n$")
	code, wrapped := strings.CutPrefix(strings.TrimPrefix(code, "pathlib."), "Path(")
	switch n := nameLength(code); {
	case n <= 2 && n < len(code) && strings.IndexByte("'\"`", code[n]) >= 0: // with a prefix such as r or f
		value, rest = literal(code[n:])
	case n > 0:
		value, rest = s.valueOf(code[:n]), code[n:]
	default:
		value, rest = unknown, code
	}
	if wrapped {
		rest = strings.TrimPrefix(rest, ")")
	}
	rest = strings.TrimLeft(rest, " ")
	if rest != "" && strings.IndexByte(",);\r\n#", rest[0]) < 0 || strings.ContainsAny(value, "\n\"'") {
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
		switch c := code[i]; {
		case c == '\\':
			i++
		case c == quote[0], c == '\n' && quote != "`":
			return code[1:i], code[i+1:]
		}
	}
	return unknown, ""
}
