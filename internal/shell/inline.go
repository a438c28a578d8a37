package shell

import "strings"

// interpret runs Python, Node, Perl or Ruby. Only the last two loop over files.
func (r *runner) interpret(a arguments, loops bool) {
	code, ok := r.inlineCode(a)
	switch {
	case loops && a.has("i"):
		a.dropCode()
		r.note(Edit, a.operands...)
	case loops && a.has("np"):
		a.dropCode()
		r.view(a.operands)
		return
	case ok:
		s := inline{runner: r, first: len(r.Actions), names: map[string]string{}}
		s.scan(s.define(code))
	case a.has("m") && len(a.operands) == 1 && strings.HasSuffix(a.operands[0], ".json"): // json.tool
		r.view(a.operands)
	}
	r.pipe.source = fromProgram
}

// An inline scans a script for the calls that touch files. The languages are
// alike enough at this depth to share one scanner.
type inline struct {
	*runner
	first     int               // the index of the script's first action
	names     map[string]string // the string that each was last given
	functions []function
}

func (s *inline) scan(code string) {
	subject := unknown // the path before the dot of a method call
	for code != "" {
		n := nameLength(code)
		c := code[0]
		switch {
		case c == '\'' || c == '"' || c == '`':
			_, code = literal(code)
			continue
		case c == '#' || c == '/' && strings.HasPrefix(code, "// "):
			_, code, _ = strings.Cut(code, "\n")
			code = s.define(code)
			continue
		case c == '\n':
			code = s.define(code[1:])
			continue
		case n == 0:
			code = code[1:]
			continue
		}
		if code[:n] == "File" && strings.HasPrefix(code[n:], ".") {
			n += 1 + nameLength(code[n+1:]) // Ruby's File.read is not an open file's read.
		}
		name := code[:n]
		code = code[n:]
		after := strings.TrimLeft(code, " ")
		switch {
		case strings.HasPrefix(code, "("):
			subject = s.call(name, subject, code[1:])
		case strings.HasPrefix(code, "."):
			subject = s.valueOf(name)
		case strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "=="):
			s.remember(name, after[1:])
		case name == "for":
			s.listLoop(after)
		case name == "open" && strings.HasPrefix(after, "my "):
			s.open(after)
		}
	}
}

// remember records "name = expression".
func (s *inline) remember(name, expression string) { s.names[name], _ = s.argument(expression) }

func (s *inline) valueOf(name string) string {
	value, known := s.names[name]
	if !known {
		return unknown
	}
	return value
}

// call notes a call, and returns the path that its result stands for.
func (s *inline) call(name, subject, args string) (result string) {
	switch name {
	case "Path":
		result, _ = s.argument(args)
		return result
	case "open", "File.open":
		s.open(args)
	case "read_text", "read_bytes":
		s.access(Read, subject)
	case "write_text", "write_bytes":
		s.access(Write, subject)
	case "readFileSync", "readFile", "readTextFile", "File.read", "File.readlines":
		s.accessArgument(Read, args)
	case "writeFileSync", "writeFile", "writeTextFile", "File.write":
		s.accessArgument(Write, args)
	case "appendFileSync", "appendFile":
		s.accessArgument(Edit, args)
	case "glob", "rglob", "iglob", "listdir", "scandir", "iterdir", "readdirSync", "globSync":
		s.search(unknown)
	default:
		s.replay(name, args)
	}
	return unknown
}

// open reads Python's open(path, mode) and Perl's open(handle, mode, path).
func (s *inline) open(args string) {
	file, rest := s.argument(args)
	mode, rest := s.argument(strings.TrimPrefix(nextArgument(rest), "mode="))
	if isMode(file) && file[0] != '+' { // Path.open(mode)
		mode = file
		file = unknown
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

func (s *inline) access(kind Kind, word string) {
	for path, value := range s.paths(word) {
		if !strings.Contains(value, "://") {
			s.accessPath(kind, path, isScratch(value))
		}
	}
}

// accessPath notes an action. Reading a file and writing it back is one edit, and
// the read may well come second, among the arguments of the write.
func (s *inline) accessPath(kind Kind, path string, scratch bool) {
	had := func(k Kind) bool { return s.withdraw(Action{k, known(path)}, s.first) }
	if kind == Write && had(Read) || kind == Read && had(Write) {
		kind = Edit
	}
	if kind != Write || !scratch {
		s.notePath(kind, path)
	}
}
