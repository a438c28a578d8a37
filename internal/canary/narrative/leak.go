package narrative

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A leakChecker finds what would give away whose report it is.
type leakChecker struct {
	shapes *regexp.Regexp
	public *regexp.Regexp // the client's own folders, when nothing in them is named
	names  []string       // lower case
}

// everyday lists the names of folders that give nobody away, and that narrative
// is likely to have as plain words.
const everyday = `api app apps backend build code config data datos demo desktop dev docs documents downloads example examples
	frontend home lib main misc new notes old project projects proyecto proyectos repo repos scripts server site src temp test tests tmp web work workspace`

// newLeakChecker returns a checker for the private names, but for those that
// are everyday words or the report's own, as a project called "tools" would be.
func newLeakChecker(private []string, report string) *leakChecker {
	const part = `[\pL\pN_.@+-]+`
	c := &leakChecker{shapes: regexp.MustCompile(strings.Join([]string{
		`(?:^|[^\w./~%-])(/[A-Za-z_.][\w.@+-]*(?:/` + part + `)+)`,  // /home/ana
		`((?:~|\B\.\.?)(?:[/\\]` + part + `)+)`,                     // ~/work, ./src
		`((?:\b[A-Za-z]:|\\)(?:[/\\]` + part + `)+)`,                // C:\Users, \\host
		`([\w.-]+(?:[/\\][\w.-]+)*[/\\][\w-]+\.[A-Za-z]\w{0,5})\b`,  // src/main.go
		`([\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,})`,              // an e-mail address
		`([[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})`, // a session id
	}, "|"))}
	c.public = regexp.MustCompile(`~/\.claude(?:/projects)?/?\.?([^\w/.-]|$)`)
	report = strings.ToLower(report) + "\n" + everyday
	for _, name := range private {
		name = strings.ToLower(plainForms(name))
		if len(name) >= 3 && strings.ContainsFunc(name, unicode.IsLetter) && indexWord(report, name) < 0 {
			c.names = append(c.names, name)
		}
	}
	return c
}

// find returns the first private thing in text, if any.
func (c *leakChecker) find(text string) string {
	// The client's own files are in the same place for everyone.
	text = strings.NewReplacer(
		"~/.claude/settings.json", " ", "~/.claude/CLAUDE.md", " ", ".claude/settings.json", " ",
		".claude/settings.local.json", " ", "/model/effort", " ", "/effort/model", " ",
	).Replace(text)
	text = c.public.ReplaceAllString(text, " $1")
	if groups := c.shapes.FindStringSubmatch(text); groups != nil {
		return strings.TrimRight(strings.Join(groups[1:], ""), ".")
	}
	folded := strings.ToLower(text)
	for _, name := range c.names {
		if indexWord(folded, name) >= 0 {
			return name
		}
	}
	return ""
}

// indexWord is strings.Index for whole words. Only Latin letters and digits
// continue a word, as other scripts put no space around a Latin name.
func indexWord(s, word string) int {
	joins := func(r rune, _ int) bool { return isLatin(r) || unicode.IsDigit(r) }
	for at := 0; ; {
		i := strings.Index(s[at:], word)
		if i < 0 {
			return -1
		}
		start, end := at+i, at+i+len(word)
		left := joins(utf8.DecodeLastRuneInString(s[:start])) && joins(utf8.DecodeRuneInString(word))
		right := joins(utf8.DecodeRuneInString(s[end:])) && joins(utf8.DecodeLastRuneInString(word))
		if !left && !right {
			return start
		}
		at = start + 1
	}
}
