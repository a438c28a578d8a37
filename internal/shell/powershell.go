package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// PowerShell is one command in 500, and has no parser in Go. So a line is only
// cut into tokens, and its tokens into commands.
var (
	powerShellToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)@'.*?\n'@|@".*?\n"@` + // a here-string
			`|<#.*?#>|#[^\n]*|\x60\r?\n|2>>?\s*[^&\s;|)]+` + // what does not matter
			`|[2*]>&1|\*?>>?|&&|\|\||[\n;|(){}=]` + // an operator
			`|(?:'[^']*'|"(?:\x60.|[^"])*"|[^\s,;|(){}>='"])+`) // a word
	})
	powerShellPart     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'[^']*'|"[^"]*"|[^'"]+`) })
	powerShellVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[\w:]*`) })
)

// powerShell runs a script in a shell of its own.
func (r *runner) powerShell(script string) {
	r.subshell(len(script), func() {
		var c command
		var callers []command // those whose arguments are in the open parentheses
		finish := func() {
			if len(c.words) > 0 {
				r.run(&c, func() { r.powerShellCommand(&c) })
			}
			c = command{}
		}
		previous := ""
		for _, token := range powerShellToken().FindAllString(script, -1) {
			switch {
			case token == "(":
				callers = append(callers, c)
				c = command{}
			case token == ")" && len(callers) > 0:
				first := firstOr(c.words, unknown)
				finish()
				c = callers[len(callers)-1]
				callers = callers[:len(callers)-1]
				c.words = append(c.words, groupValue(c.words, first))
			case slices.Contains([]string{"\n", ";", "|", "&&", "||", "{", "}", ")"}, token):
				piped := token == "|" || token == "\n" && previous == "|"
				finish()
				c.piped = piped
			default:
				c.addPowerShell(token, previous)
			}
			previous = token
		}
		finish()
	})
}

// groupValue returns the word that a group in parentheses leaves in its command:
// for a static method its first argument, which is the file.
func groupValue(caller []string, first string) string {
	if len(caller) > 0 && strings.Contains(caller[len(caller)-1], "]::") {
		return first
	}
	return unknown
}

func (c *command) addPowerShell(token, previous string) {
	switch redirection := strings.TrimPrefix(previous, "*"); {
	case strings.HasSuffix(token, ">&1"):
		c.merges = true
	case strings.Trim(token, "*>") == "" && token != "*", startsWithAny(token, []string{"#", "<#", "`", "2>"}):
	case redirection == ">", redirection == ">>":
		c.output = powerShellWord(token)
		c.appends = redirection == ">>"
	case startsWithAny(token, []string{"@'", `@"`}):
		c.words = append(c.words, unknown)
		c.here = token[2:max(2, len(token)-2)]
		c.hasHere = true
	default:
		c.words = append(c.words, powerShellWord(token))
	}
}

// powerShellWord removes a word's quotes and marks its variables. A backslash is no escape.
func powerShellWord(token string) string {
	return powerShellPart().ReplaceAllStringFunc(token, func(part string) string {
		if part[0] == '\'' {
			return strings.Trim(part, "'")
		}
		return powerShellVariable().ReplaceAllStringFunc(strings.Trim(part, `"`), func(variable string) string {
			return mark + strings.ToLower(variable[1:]) + mark
		})
	})
}

func (r *runner) powerShellCommand(c *command) {
	words := c.words
	if len(words) > 2 && words[1] == "=" {
		value := unknown
		if len(words) == 3 {
			value = words[2]
		}
		r.assign(strings.Trim(words[0], mark), value)
		words = words[2:]
	}
	if len(words) > 0 && words[0] == "&" {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	name := strings.ToLower(words[0])
	args := words[1:]
	_, method, ok := strings.Cut(name, "io.file]::")
	if ok {
		r.fileMethod(method, firstOr(args, unknown))
		return
	}
	if len(words) > 2 && words[1] == "in" { // foreach ($f in a, b)
		r.assign(strings.Trim(name, mark), args[1:]...)
		return
	}
	if !r.cmdlet(name, args, c) {
		c.words = words
		r.program(c)
	} else {
		r.observe(words[0], args)
	}
}

// cmdlet runs a cmdlet or its alias, and reports whether name is one.
func (r *runner) cmdlet(name string, args []string, c *command) bool {
	switch name {
	case "get-content", "gc", "cat", "type":
		p := parseParameters(args)
		r.noteAll(Read, append(p.paths, p.positional...))
	case "select-string", "sls":
		p := parseParameters(args)
		if !p.hasPattern && len(p.positional) > 0 {
			p.positional = p.positional[1:]
		}
		r.grep(arguments{hasCode: true, code: unknown, operands: append(p.paths, p.positional...)}, c, false)
	case "get-childitem", "gci", "ls", "dir":
		r.search(parseParameters(args).path("."))
	case "set-location", "sl", "cd", "push-location":
		r.dir = r.path(parseParameters(args).path("~"))
	case "set-content", "add-content", "ac", "out-file", "tee-object", "new-item", "ni":
		p := parseParameters(args)
		if !c.piped && !p.hasValue && len(p.positional)+len(p.paths) < 2 {
			break // New-Item of an empty file or a folder
		}
		if !c.piped && !c.hasHere {
			r.pipe.source = fromEcho
		}
		file := p.path("")
		if file != "" {
			r.store(file, p.appends || name == "add-content" || name == "ac")
		}
	case "select-object", "select", "where-object", "where", "?", "sort-object", "sort", "out-string":
	case "measure-object", "measure":
		r.unread()
	case "write-output":
		r.pipe.source = fromEcho
	default:
		return len(c.words) == 1 && c.hasHere // a here-string that is piped on
	}
	return true
}

// store notes that a file gets new content. If the command has read it, that is an edit.
func (r *runner) store(word string, appends bool) {
	edited := false
	for _, value := range r.values(word) {
		path := r.locate(value)
		if r.withdraw(Action{Read, known(path)}, 0) {
			r.notePath(Edit, path)
			edited = true
		}
	}
	if !edited {
		r.save(word, appends)
	}
}

func (r *runner) fileMethod(method, file string) {
	switch {
	case strings.HasPrefix(method, "read"):
		r.note(Read, file)
	case strings.HasPrefix(method, "writeall"), strings.HasPrefix(method, "appendall"):
		r.pipe.source = fromEcho
		r.store(file, method[0] == 'a')
	}
}

// parameters are a cmdlet's parsed arguments.
type parameters struct {
	paths, positional             []string
	hasPattern, hasValue, appends bool
}

func parseParameters(args []string) (p parameters) {
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			p.positional = append(p.positional, args[i])
			continue
		}
		switch strings.ToLower(args[i][1:]) {
		case "path", "literalpath", "filepath":
			for ; i+1 < len(args) && len(p.paths) == 0; i++ {
				p.paths = append(p.paths, args[i+1])
			}
		case "pattern":
			p.hasPattern = true
			i++
		case "value":
			p.hasValue = true
			i++
		case "append":
			p.appends = true
		case "totalcount", "head", "first", "tail", "last", "encoding", "erroraction", "ea", "filter", "include",
			"exclude", "depth", "context", "itemtype", "delimiter", "readcount", "width", "variable", "name":
			i++
		}
	}
	return p
}

func (p parameters) path(fallback string) string {
	return firstOr(p.paths, firstOr(p.positional, fallback))
}
