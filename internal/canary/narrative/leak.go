package narrative

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"cc-canary/internal/canary/catalog"
)

// public lists what looks like an address but is the same for every user.
const public = `/agents /autocompact /bug /clear /compact /config /context /cost /effort /fast /feedback /mcp /memory /model /resume /rewind /status /usage
	/doctor /hooks /init /permissions /plan /plugin /review /skills /stats node.js agents.md claude.local.md package.json readme.md
	/cc-canary /cc-canary-html /session-harvest anthropics/claude-code and/or y/o n/a claude.md settings.json
	~/.claude ~/.claude/projects ~/.claude/claude.md ~/.claude/settings.json .claude/settings.json .claude/settings.local.json`

// addressIn returns the first thing in a note that could be a path or its tail,
// a URL, an e-mail address or a session's id. Every such shape is refused but
// for the few that are known to be public.
func addressIn(note string) string {
	token := regexp.MustCompile(`[\w.~:/\\@+-]+`) // a run of what paths and addresses are made of
	// An address has a separator, is a file or a host, is a path as the client
	// names its folders, or starts as a session's id does.
	address := regexp.MustCompile(`[/\\@]|\.[a-z]{2}|\w{2}\.[a-z]|^-\w+-\w+-|^[a-f\d]{8}(-[a-f\d]{4}|$)`)
	slashed := regexp.MustCompile(`^\d+(/\d+)+$`) // a date or a fraction
	for _, word := range token.FindAllString(fold(note), -1) {
		word = strings.TrimRight(word, ".:")
		if address.MatchString(word) && !slashed.MatchString(word) && !slices.Contains(strings.Fields(public), word) {
			return word
		}
	}
	return ""
}

// everyday lists the names of folders that give nobody away, and that a note is
// likely to have as plain words.
const everyday = `api app apps backend build claude code config data datos demo desktop dev docs documents downloads example examples
	frontend git github home lib main misc new notes old opt project projects proyecto proyectos repo repos root scripts server site src
	temp test tests tmp user users var web work workspace workspaces worktrees`

// privateNames returns a search for every folder on the way to a project, and each word in
// the project's own name. Names are compared by their letters and digits alone, so "Zebra
// Billing" is zebra-billing. One that the report itself says is none, as with a project
// called "tools".
func privateNames(private []string, report string) func(note string) string {
	names := map[string]bool{}
	add := func(name string, shortest int) {
		letters := strings.Join(words(name), "")
		if len(letters) >= shortest && strings.ContainsFunc(letters, unicode.IsLetter) {
			names[letters] = true
		}
	}
	camel := regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	for _, path := range private {
		last := ""
		for folder := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
			add(folder, 3)
			last = folder
		}
		for word := range strings.FieldsFuncSeq(camel.ReplaceAllString(last, "$1 $2"), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) }) {
			add(word, 4)
		}
	}
	for line := range strings.Lines(everyday + "\n" + report) {
		for _, name := range spelled(line, names) {
			delete(names, name)
		}
	}
	return func(note string) string { return cmp.Or(spelled(note, names)...) }
}

// spelled returns each of some names that a run of whole words in s spells.
func spelled(s string, names map[string]bool) (found []string) {
	const longest = 64 // It bounds the work. A longer name is known by its words.
	all := words(s)
	letters := strings.Join(all, "")
	for i, first := range all {
		length := 0
		for j := i; j < len(all) && length < longest; j++ {
			length += len(all[j])
			if names[letters[:length]] {
				found = append(found, letters[:length])
			}
		}
		letters = letters[len(first):]
	}
	return found
}

// nameShapes match what stands where a name would.
var nameShapes = []string{
	`\w+([-_]\w+)+|\w*[a-z][A-Z\d]\w*`, // joined, as in zebra-billing, ZebraBilling or zebra2
	`[\pL\d,] [A-Z]\w+|\w+['’]s\b`,     // with a capital within a sentence, or owning something
	`["“«「(\x60]\w+`,                   // in quotes or brackets
	`\w+ ?[\p{Han}\p{Hiragana}\p{Katakana}]`,
	`(?i)\w+ (project|repo|repository|folder|app|service)\b`,
	`(?i)\b(project|repo|repository|folder|proyecto|repositorio|carpeta) \w+`,
}

// common lists names that a note is likely to have, and that are no secret of the user's.
const common = `python java rust typescript javascript linux windows monday tuesday wednesday thursday friday saturday sunday opus sonnet haiku fable mythos`

// unknownNames returns a search for a word that stands where a name would, and that canary
// itself never says. That is all there is to go by where the user's names are not known: to
// refuse every unknown word would refuse most honest notes.
func unknownNames() func(note string) string {
	known := words(catalog.Source("*") + everyday + " " + public + " " + common)
	long := regexp.MustCompile(`[a-z]{4,}`)
	return func(note string) string {
		for _, shape := range nameShapes {
			suspects := regexp.MustCompile(shape).FindAllString(plain(note), -1)
			for _, word := range long.FindAllString(fold(strings.Join(suspects, " ")), -1) {
				if !slices.Contains(known, word) {
					return word
				}
			}
		}
		return ""
	}
}
