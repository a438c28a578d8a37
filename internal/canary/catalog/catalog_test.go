package catalog

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// placeholder matches {name}, {name:style} and {name|singular|plural}.
var placeholder = regexp.MustCompile(`\{([a-z_]+)(?::(lower|upper))?(?:\|([^{}]*))?\}`)

func load(tag string) *Language { return Parse(tag, Source(tag)) }

func lines(tag string) []string {
	return strings.FieldsFunc(Source(tag), func(r rune) bool { return r == '\n' || r == '\r' })
}

func TestEveryLineIsOneEntry(t *testing.T) {
	entry := regexp.MustCompile(`^(\S+) = [^ ](?:.*[^ ])?$`)
	for _, tag := range Tags() {
		seen := map[string]bool{}
		for _, line := range lines(tag) {
			found := entry.FindStringSubmatch(line)
			switch {
			case line[0] == '#':
			case found == nil:
				t.Errorf(`%s: %q is not "key = words"`, tag, line)
			case seen[found[1]]:
				t.Errorf("%s: %s has two entries", tag, found[1])
			default:
				seen[found[1]] = true
			}
		}
	}
}

// A call is a use of New. A * in its key stands for the variable part.
type call struct {
	where, key string
	args       []string
}

// source is what canary's code says of the catalogue.
type source struct {
	calls     []call
	constants map[string][]string // string constants by type, as in "drift.Class"
}

func readSource(t *testing.T) *source {
	t.Helper()
	s := &source{constants: map[string][]string{}}
	positions := token.NewFileSet()
	for _, tree := range []string{"../../../internal", "../../../tools/canary"} {
		err := filepath.WalkDir(tree, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
			if err == nil {
				s.add(file, positions)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func (s *source) add(file *ast.File, positions *token.FileSet) {
	for node := range ast.Preorder(file) {
		switch n := node.(type) {
		case *ast.ValueSpec:
			kind, ok := n.Type.(*ast.Ident)
			if ok && len(n.Values) == 1 && pattern(n.Values[0]) != "*" {
				name := file.Name.Name + "." + kind.Name
				s.constants[name] = append(s.constants[name], pattern(n.Values[0]))
			}
		case *ast.CallExpr:
			if !isNew(n.Fun, file.Name.Name) {
				continue
			}
			c := call{where: positions.Position(n.Pos()).String(), key: pattern(n.Args[0])}
			for pair := range slices.Chunk(n.Args[1:], 2) {
				if len(pair) < 2 {
					c.args = append(c.args, "a name without a value")
					continue
				}
				c.args = append(c.args, pattern(pair[0]))
			}
			slices.Sort(c.args)
			s.calls = append(s.calls, c)
		}
	}
}

func isNew(function ast.Expr, pkg string) bool {
	selector, ok := function.(*ast.SelectorExpr)
	if ok {
		return fmt.Sprint(selector.X) == "catalog" && selector.Sel.Name == "New"
	}
	return pkg == "catalog" && fmt.Sprint(function) == "New"
}

// pattern returns a string expression's value, with * for what is no literal.
func pattern(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		value, err := strconv.Unquote(e.Value)
		if err == nil {
			return value
		}
	case *ast.BinaryExpr:
		return pattern(e.X) + pattern(e.Y)
	}
	return "*"
}

// families returns the keys that each "# each" line of the English file stands for.
func families(t *testing.T, s *source) map[string][]string {
	t.Helper()
	keys := map[string][]string{}
	each := regexp.MustCompile(`(?m)^# each (\S+): (.+)$`)
	content := strings.Join(lines("en"), "\n")
	for _, line := range each.FindAllStringSubmatch(content, -1) {
		for word := range strings.FieldsSeq(line[2]) {
			values, isType := s.constants[word]
			if !isType {
				values = []string{word}
			}
			for _, value := range slices.DeleteFunc(slices.Clone(values), func(v string) bool { return v == "" }) {
				keys[line[1]] = append(keys[line[1]], strings.Replace(line[1], "*", Slug(value), 1))
			}
		}
	}
	return keys
}

// names returns the names of the values that some entries use.
func names(entries ...string) []string {
	var all []string
	for _, found := range placeholder.FindAllStringSubmatch(strings.Join(entries, " "), -1) {
		all = append(all, found[1])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestEnglishHasWhatTheCodeSays(t *testing.T) {
	s := readSource(t)
	family := families(t, s)
	unused := maps.Clone(English().entries)
	for _, c := range s.calls {
		keys := []string{c.key}
		if strings.Contains(c.key, "*") {
			keys = family[c.key]
		}
		if len(keys) == 0 {
			t.Errorf(`%s: English needs a line "# each %s: TYPE"`, c.where, c.key)
		}
		var entries []string
		for _, key := range keys {
			entry, ok := English().entries[key]
			if !ok {
				t.Errorf("%s: English has no entry %s", c.where, key)
			}
			entries = append(entries, entry)
			delete(unused, key)
		}
		want := names(entries...)
		if !slices.Equal(c.args, want) {
			t.Errorf("%s: %s is given %q, and uses %q", c.where, c.key, c.args, want)
		}
	}
	for key := range unused {
		if !strings.HasPrefix(key, "format.") {
			t.Errorf("nothing uses the entry %s", key)
		}
	}
}

func TestEveryLanguageHasWhatEnglishHas(t *testing.T) {
	stray := regexp.MustCompile(`[{}]`)
	for _, tag := range Tags() {
		l := load(tag)
		for _, key := range slices.Sorted(maps.Keys(English().entries)) {
			entry, ok := l.entries[key]
			got, want := names(entry), names(English().entries[key])
			switch {
			case !ok || entry == "":
				t.Errorf("%s needs a translation of: %s = %s", "lang/"+tag, key, English().entries[key])
			case !slices.Equal(got, want):
				t.Errorf("%s: %s uses %q, and English %q", tag, key, got, want)
			case stray.MatchString(placeholder.ReplaceAllString(entry, "")):
				t.Errorf("%s: %s has a malformed placeholder: %s", tag, key, entry)
			}
			for _, found := range placeholder.FindAllStringSubmatch(entry, -1) {
				forms := strings.Count(found[3], "|") + 1
				if found[3] != "" && forms > 2 {
					t.Errorf("%s: %s has %d forms, and a count chooses between two", tag, key, forms)
				}
			}
		}
		for key := range l.entries {
			_, ok := English().entries[key]
			if !ok {
				t.Errorf("%s has an entry %s, and English has none", tag, key)
			}
		}
	}
}

// A metric's entries start as a copy of another's.
func TestNoTwoMetricsShareTheirWords(t *testing.T) {
	own := regexp.MustCompile(`^metric\.(\w+)\.(name|label|meaning)$`)
	for _, tag := range Tags() {
		l := load(tag)
		owners := map[string]string{}
		for key, words := range l.entries {
			found := own.FindStringSubmatch(key)
			if found == nil {
				continue
			}
			id := found[1]
			other, taken := owners[words]
			if taken && other != id {
				t.Errorf("%s: both %s and %s are %q", tag, other, id, words)
			}
			owners[words] = id
		}
		if len(owners) == 0 {
			t.Errorf("%s names no metric", tag)
		}
	}
}
