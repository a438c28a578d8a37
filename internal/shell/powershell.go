package shell

import (
	"cmp"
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
				r.run(c, r.powerShellCommand)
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
	redirection := strings.TrimPrefix(previous, "*")
	switch {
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

func (r *runner) powerShellCommand(words []string) {
	if len(words) > 2 && words[1] == "=" {
		value := unknown
		if len(words) == 3 {
			value = words[2]
		}
		r.assign(strings.Trim(words[0], mark), value)
		words = words[2:]
	}
	if words[0] == "&" && len(words) > 1 {
		words = words[1:]
	}
	name, args := strings.ToLower(words[0]), words[1:]
	_, method, _ := strings.Cut(name, "io.file]::")
	switch {
	case strings.HasPrefix(method, "read"):
		r.note(Read, firstOr(args, unknown))
	case strings.HasPrefix(method, "writeall"), strings.HasPrefix(method, "appendall"):
		r.pipe.source = fromEcho
		r.store(firstOr(args, unknown), method[0] == 'a')
	case len(args) > 1 && args[0] == "in": // foreach ($f in a, b)
		r.assign(strings.Trim(name, mark), args[1:]...)
	case method != "", r.cmdlet(name, args):
		r.observe(words[0], args)
	default:
		r.program(words)
	}
}

// cmdletUsage serves for all cmdlets. Its code is the path.
var cmdletUsage = usage{valued: "pev", code: "p", long: []string{
	"p path", "p literalpath", "p filepath", "e pattern", "v value", "a append",
	"= totalcount", "= head", "= first", "= tail", "= last", "= encoding", "= erroraction", "= ea", "= filter", "= include",
	"= exclude", "= depth", "= context", "= itemtype", "= delimiter", "= readcount", "= width", "= variable", "= name",
}}

// cmdlet runs a cmdlet or its alias, and reports whether name is one.
func (r *runner) cmdlet(name string, args []string) bool {
	// A parameter is a long option with one dash, in any case.
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = cmp.Or(arg, unknown)
		if strings.HasPrefix(arg, "-") {
			words[i] = "-" + strings.ToLower(arg)
		}
	}
	a := parse(words, cmdletUsage)
	var paths []string
	if a.hasCode {
		paths = []string{a.code}
	}
	files := slices.Concat(paths, a.operands)
	switch name {
	case "get-content", "gc", "cat", "type":
		r.note(Read, files...)
	case "select-string", "sls":
		if !a.has("e") && len(a.operands) > 0 {
			files = slices.Concat(paths, a.operands[1:])
		}
		r.grep(arguments{hasCode: true, code: unknown, operands: files}, false)
	case "get-childitem", "gci", "ls", "dir":
		r.search(firstOr(files, "."))
	case "set-location", "sl", "cd", "push-location":
		r.dir = r.path(firstOr(files, "~"))
	case "set-content", "add-content", "ac", "out-file", "tee-object", "new-item", "ni":
		if len(files) == 0 || len(files) == 1 && !r.command.piped && !a.has("v") {
			break // New-Item of an empty file or a folder
		}
		if !r.command.piped && !r.command.hasHere {
			r.pipe.source = fromEcho
		}
		r.store(files[0], a.has("a") || name == "add-content" || name == "ac")
	case "select-object", "select", "where-object", "where", "?", "sort-object", "sort", "out-string":
	case "measure-object", "measure":
		r.unread()
	case "write-output":
		r.pipe.source = fromEcho
	default:
		return len(r.command.words) == 1 && r.command.hasHere // a here-string that is piped on
	}
	return true
}

// store notes that a file gets new content. If the command has read it, that is an edit.
func (r *runner) store(word string, appends bool) {
	edited := false
	for path := range r.paths(word) {
		if r.withdraw(Action{Read, known(path)}, 0) {
			r.notePath(Edit, path)
			edited = true
		}
	}
	if !edited {
		r.save(word, appends)
	}
}
