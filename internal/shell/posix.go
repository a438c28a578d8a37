package shell

import (
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// A line that was cut off lacks a few closing quotes and brackets, and still tells what it can.
var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.RecoverErrors(MaxDepth)) }}

// maxBrackets bounds the parser's stack, as it has no limit of depth.
const maxBrackets = 10_000

// posix runs a script in a shell of its own.
func (r *runner) posix(script string) {
	if len(script) > maxBrackets {
		brackets := strings.Count(script, "(") + strings.Count(script, "[") + strings.Count(script, "{")
		r.refused = r.refused || brackets > maxBrackets
	}
	r.subshell(len(script), func() {
		parser := parsers.Get().(*syntax.Parser)
		// After a syntax error the file has the statements before it, which a shell runs too.
		file, _ := parser.Parse(strings.NewReader(unmark(script)), "")
		parsers.Put(parser)
		r.statements(file.Stmts)
	})
}

func (r *runner) statements(list []*syntax.Stmt) {
	for _, s := range list {
		r.statement(s, false)
	}
}

func (r *runner) nested(list []*syntax.Stmt) {
	r.subshell(0, func() { r.statements(list) })
}

// statement runs s. It is piped if its input is the output of the statement before.
func (r *runner) statement(s *syntax.Stmt, piped bool) {
	var c command
	switch cmd := s.Cmd.(type) {
	case nil:
	case *syntax.BinaryCmd:
		r.statement(cmd.X, piped)
		r.statement(cmd.Y, cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll)
		return
	case *syntax.TimeClause:
		r.inner(cmd)
		return
	case *syntax.CallExpr:
		r.assignments(cmd.Assigns)
		c = command{words: r.words(cmd.Args), piped: piped}
	case *syntax.DeclClause:
		r.assignments(cmd.Args)
	case *syntax.Subshell:
		r.nested(cmd.Stmts)
	case *syntax.ForClause:
		loop, ok := cmd.Loop.(*syntax.WordIter)
		if ok {
			r.assign(loop.Name.Value, r.words(loop.Items)...)
		}
		r.statements(cmd.Do)
	default:
		r.inner(cmd)
	}
	for _, redirect := range s.Redirs {
		r.redirect(&c, redirect)
	}
	r.run(c, r.program)
}

// inner runs each statement within a node once: every branch of an if, and the body of a function.
func (r *runner) inner(node syntax.Node) {
	syntax.Walk(node, func(n syntax.Node) bool {
		s, ok := n.(*syntax.Stmt)
		if ok {
			r.statement(s, false)
		}
		return !ok && n != nil
	})
}

func (r *runner) assignments(list []*syntax.Assign) {
	for _, a := range list {
		if a.Name != nil && !a.Naked {
			r.assign(a.Name.Value, r.word(a.Value, bare))
		}
	}
}

func (r *runner) redirect(c *command, redirect *syntax.Redirect) {
	target := r.word(redirect.Word, bare)
	op := redirect.Op
	switch op {
	case syntax.Hdoc, syntax.DashHdoc:
		c.here = r.word(redirect.Hdoc, verbatim)
		c.hasHere = true
	case syntax.WordHdoc:
		c.here = target
		c.hasHere = true
	case syntax.DplOut, syntax.DplIn:
		c.merges = c.merges || target == "1"
	case syntax.RdrIn:
		c.input = target
	default:
		if redirect.N == nil || redirect.N.Value == "1" {
			c.output = target
			c.appends = op == syntax.AppOut || op == syntax.AppAll
			c.merges = c.merges || op == syntax.RdrAll || op == syntax.AppAll
		}
	}
}

func (r *runner) words(list []*syntax.Word) []string {
	words := make([]string, len(list))
	for i, w := range list {
		words[i] = r.word(w, bare)
	}
	return words
}

// word returns a word without its quotes and with its variables marked. It runs
// the substitutions in it.
func (r *runner) word(w *syntax.Word, q quoting) string {
	if w == nil {
		return ""
	}
	if len(w.Parts) == 1 {
		return r.part(w.Parts[0], q)
	}
	var joined strings.Builder
	for _, part := range w.Parts {
		joined.WriteString(r.part(part, q))
	}
	return joined.String()
}

func (r *runner) part(part syntax.WordPart, q quoting) string {
	switch p := part.(type) {
	case *syntax.Lit:
		return q.unescape(p.Value)
	case *syntax.SglQuoted:
		return p.Value
	case *syntax.DblQuoted:
		return r.word(&syntax.Word{Parts: p.Parts}, quoted)
	case *syntax.ParamExp:
		if p.Param != nil && p.Exp == nil && p.Repl == nil && p.Slice == nil && p.Index == nil {
			return mark + p.Param.Value + mark
		}
	case *syntax.ProcSubst:
		r.nested(p.Stmts)
		return "/dev/fd/63"
	case *syntax.CmdSubst:
		r.nested(p.Stmts)
		if isMktemp(p.Stmts) {
			return tempFile
		}
	}
	return unknown
}

func isMktemp(list []*syntax.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	call, ok := list[0].Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "mktemp"
}

// A quoting is the characters that a backslash escapes in some text.
type quoting string

const (
	bare     quoting = "" // any
	quoted   quoting = "\"\\$`"
	verbatim quoting = mark // none
)

func (q quoting) unescape(text string) string {
	if q == verbatim || !strings.Contains(text, `\`) {
		return text
	}
	if q == bare && strings.Index(text, `:\`) == 1 {
		q = `\ ` // Whatever bash makes of C:\src\a.go, a path was meant.
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (q == bare || strings.IndexByte(string(q), text[i+1]) >= 0) {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}
