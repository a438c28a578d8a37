package note

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v2"

	"cc-canary/internal/plaintext"
)

// New returns the start of a file that does not exist yet: the scope of a
// rule, if it has one, and a title made from the file's name.
func New(file string, scope []string) string {
	var b strings.Builder
	if len(scope) > 0 {
		b.WriteString("---\npaths:\n")
		for _, glob := range scope {
			b.WriteString("  - " + strconv.Quote(glob) + "\n")
		}
		b.WriteString("---\n\n")
	}
	title := strings.TrimSuffix(path.Base(file), ".md")
	if !strings.Contains(title, "-Q") { // a quarter, as in 2026-Q1
		title = strings.NewReplacer("-", " ", "_", " ").Replace(title)
	}
	if title == "POLICY" || title == "SECURITY" {
		title = strings.ToLower(title)
	}
	first := []rune(title)
	if len(first) > 0 {
		title = strings.ToUpper(string(first[0])) + string(first[1:])
	}
	return b.String() + "# " + title + "\n"
}

// FrontMatter returns the YAML that a file starts with, if any.
func FrontMatter(text string) string {
	text = strings.TrimPrefix(text, plaintext.BOM)
	return text[:frontMatterEnd(text)]
}

// Scope returns the globs that limit a rule file to certain files; none if it
// loads in every session.
func Scope(text string) []string {
	front := []byte(FrontMatter(text))
	// The paths are a list or one string, so at most one of these two succeeds. The
	// library is version 2, as version 3 links its encoder into a program that only reads.
	var list struct{ Paths []string }
	var one struct{ Paths string }
	_ = yaml.Unmarshal(front, &list)
	_ = yaml.Unmarshal(front, &one)
	return plaintext.List(strings.Join(append(list.Paths, one.Paths), ","))
}

// Add returns text with n in it, in the file's style: in place of the note
// that n supersedes if that is here, else at the end.
func Add(text string, n Note) string {
	d := parse(text)
	at := d.find(n.Path, n.Supersedes)
	level, marker := d.style()
	if at >= 0 {
		first, _, _ := strings.Cut(d.blocks[at].note(n.Path).Text, "\n")
		old, _ := plaintext.Heading(first)
		if old > 1 {
			level = old
		}
	}
	n.Text = restyle(n.Text, level, marker)
	added := d.adopt(openMark+n.ID, n.marked())
	if at < 0 {
		d.blocks = append(d.blocks, added)
	} else {
		d.blocks = slices.Concat(d.blocks[:at+1], []block{added}, d.blocks[at+1:])
		d.remove(at)
	}
	return d.String()
}

// Remove returns text, the file at path, without the note that has this id.
func Remove(path, text, id string) string {
	d := parse(text)
	at := d.find(path, id)
	if at >= 0 {
		d.remove(at)
	}
	return d.String()
}

func (d document) find(path, id string) int {
	return slices.IndexFunc(d.blocks, func(b block) bool { return id != "" && b.note(path).ID == id })
}

// remove drops a block, but for a heading that is the file's title.
func (d *document) remove(at int) {
	first, _, _ := strings.Cut(d.blocks[at].text, "\n")
	if strings.HasPrefix(first, "# ") {
		d.blocks[at].text = first + "\n"
		return
	}
	d.blocks = slices.Delete(d.blocks, at, at+1)
}

// style returns the level of the file's sections and its list marker, if any.
func (d document) style() (level int, marker string) {
	for _, b := range d.blocks {
		var fence plaintext.Fence
		for line := range strings.Lines(b.text) {
			if b.key == frontMatterKey || fence.Code(line) {
				continue
			}
			l, _ := plaintext.Heading(line)
			if l > 1 && (level == 0 || l < level) {
				level = l
			}
			if marker == "" {
				marker = bullet(line)
			}
		}
	}
	return max(level, 2), marker
}

func bullet(line string) string {
	if len(line) > 2 && line[1] == ' ' && strings.ContainsAny(line[:1], "-*+") && strings.Trim(line, "-*+ \r\n") != "" {
		return line[:1]
	}
	return ""
}

// restyle moves the headings of text so that the first is at level, and gives
// its lists the marker.
func restyle(text string, level int, marker string) string {
	lines := strings.Split(text, "\n")
	var fence plaintext.Fence
	top := 0
	for i, line := range lines {
		if fence.Code(line) {
			continue
		}
		l, title := plaintext.Heading(line)
		if l > 0 {
			if top == 0 {
				top = l
			}
			lines[i] = strings.Repeat("#", min(level+max(l-top, 0), 6)) + " " + title
		} else if marker != "" && bullet(line) != "" {
			lines[i] = marker + line[1:]
		}
	}
	return strings.Join(lines, "\n")
}
