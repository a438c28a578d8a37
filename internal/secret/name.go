package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A name is a place in a text that says that a secret is near, as DB_PASSWORD does.
type name struct {
	*rule
	word       string // of ASCII, and so empty for a name in another script
	start, end int
}

// qualifiers may follow the part of a name that tells, as in API_KEY_PROD. So may a number.
var qualifiers = []string{
	"prod", "production", "live", "staging", "stage", "dev", "test", "old", "new", "value", "b64", "base64",
	"db", "api", "admin", "root", // Spanish and Portuguese put these last, as in clave_api
}

// named returns the secrets beside the names that a rule has matched. It adds each name to found, by its end.
func (r *rule) named(matches []value, found map[int]*rule) (spans []span) {
	read := 0
	for _, m := range matches {
		text := m.source
		end := m.end()
		rest := ""
		if isBase64URL(text[end-1]) { // in another script, the next word may follow at once
			wordEnd := skip(text[:min(len(text), end+longestWord)], end, isBase64URL)
			rest = strings.TrimRight(text[end:wordEnd], "_") // Markdown's emphasis
		}
		last, suffixed := strings.CutPrefix(strings.ToLower(rest), "_")
		complete := rest == "" || suffixed && (all(last, isDigit) || slices.Contains(qualifiers, last)) // unlike token_count
		if !complete || end < read {
			continue
		}
		n := name{rule: r, start: skipBack(text, end, isBase64URL), end: end + len(rest)}
		n.word = text[n.start:n.end]
		found[n.end] = cmp.Or(found[n.end], r)
		v, ok := n.find(text)
		if ok {
			spans = append(spans, v.span(r.kind))
			read = v.end()
		}
	}
	return spans
}

// find returns the secret beside the name, in whichever way settings, code and prose join the two.
func (n name) find(text string) (value, bool) {
	const mostJoiners = 10
	closed := skip(text, n.end, isCloser)
	i := closed
	for range mostJoiners {
		v := n.valueAt(text, i)
		if n.acceptAfter(text[closed:skip(text, i, isBlank)], v) {
			return v, true
		}
		step := len(joiner().FindString(text[i:min(len(text), i+longestWord)]))
		if step == 0 {
			break
		}
		i += step
	}
	v := n.valueBefore(text)
	return v, n.acceptNear(v)
}

// joiner matches one of the things that may stand between a name and its value.
var joiner = sync.OnceValue(func() *regexp.Regexp {
	const (
		// Which secret is meant: "password (staging):", "the password for the staging database is".
		qualifier = ` \([^)\n]*\)| (for|of|on|del?)( [\w.-]+)+?(:| (is|was|es|to)\b)`
		// The field that holds it, as in Kubernetes, ECS and Terraform.
		field    = `[\\"'\x60\]*_]*((value|Value|ParameterValue|default)\b|</key>)[\\"'\x60\]*_]*`
		operator = `===?|=>|[:?]=|:-|\?[?:]|\|\|?|->|<string>|[-+=:>(){,：＝「→　]|\r?\n|\x60{3}`
		word     = `(is|was|to|now|changed|set|with|and|or|es|ist|est|[Ss]tring|&?str|SecretStr)\b|Optional\[str\]|[éはを是는]`
	)
	return regexp.MustCompile(`^(` + qualifier + `|[ \t]*(` + field + `|` + operator + `|` + word + `))`)
})

// acceptAfter judges a value by the gap that parts it from the name.
func (n name) acceptAfter(gap string, v value) bool {
	link := strings.TrimRight(gap, " \t")
	switch {
	case gap == "":
		return false
	case link == "" && strings.HasPrefix(n.word, "-"): // an option
		return n.accept(v)
	case link == "" && (strings.EqualFold(n.word, "auth") || strings.HasSuffix(n.word, "passwd")): // a commit or a user follows
		return false
	case hasAnySuffix(link, "(", ")", ",", "{", "||", "??", "?:", " or"): // an argument counts if it is a string
		return v.literal && n.acceptNear(v)
	case hasAnySuffix(link, "=", ":", ":-", ">", "：", "＝", "「") && !strings.HasSuffix(link, "->"):
		return n.accept(v)
	case hasAnySuffix(strings.TrimRight(link, " \t+-"), "\n", "```"): // formatters and YAML's blocks put it alone on the next line
		rest, _, _ := strings.Cut(v.source[v.end():], "\n")
		return strings.Trim(rest, "\"'`,;\r") == "" && n.acceptNear(v)
	}
	return n.acceptNear(v)
}

// valueAt reads the value at i, as far as it can be the name's.
func (n name) valueAt(text string, i int) value {
	v := valueAt(text, i)
	switch {
	case v.literal:
	case hasAnySuffix(text[:n.start], "?", "&", "&amp;"):
		v.text, _, _ = strings.Cut(v.text, "&")
	case text[i-1] == '>' && strings.Contains(v.text, "</"):
		v.text, _, v.literal = strings.Cut(v.text, "<")
	}
	// In NAME=word nothing but a literal can be meant.
	v.literal = v.literal || text[i-1] == '=' && v.start == i && !has(n.word, isLower)
	return v
}

// valueBefore reads a value that comes first: in "use VALUE as the password", and
// in a field above the one with the name.
func (n name) valueBefore(text string) value {
	from := max(0, n.start-2*longestWord)
	before := strings.TrimRight(text[from:n.start], `"'`)
	at := strings.LastIndex(before, "- value: ")
	if at >= 0 && strings.HasSuffix(before, "  name: ") && strings.Count(before[at:], "\n") == 1 { // not "- name", a new pair
		return valueAt(text, from+at+len("- value: "))
	}
	at = max(strings.LastIndex(before, " as the "), strings.LastIndex(before, " is the "))
	if at < 0 || len(strings.Fields(before[at:])) > 3 || strings.HasPrefix(text[n.end:], " ") { // "as the password hash"
		return value{}
	}
	return valueAt(text, from+strings.LastIndexAny(before[:at], " \n")+1)
}

// isCloser is the class of what closes a name: quotes, brackets, Markdown's emphasis.
func isCloser(c byte) bool { return isQuote(c) || strings.IndexByte(`\]*_`, c) >= 0 }
