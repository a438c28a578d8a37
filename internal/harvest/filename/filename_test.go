package filename_test

import (
	"testing"

	"cc-canary/internal/harvest/filename"
)

func TestKey(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"docs/SECURITY.md", "Docs/security.md", true},
		{"caf\u00e9.md", "CAF\u00c9.md", true},
		{"οδός.md", "ΟΔΌΣ.md", true},
		{"cafe.md", "caf\u00e9.md", false},
	} {
		if got := filename.Key(c.a) == filename.Key(c.b); got != c.same {
			t.Errorf("%q and %q: same = %v, want %v", c.a, c.b, got, c.same)
		}
	}
}

func TestDecomposed(t *testing.T) {
	for name, want := range map[string]bool{
		"caf\u00e9": false, "cafe\u0301": true,
		"\u30ac": false, "\u30ab\u3099": true, // ガ
		"\ud55c": false, "\u1112\u1161\u11ab": true, // 한
		"हिन्दी": false, // its marks have no composed forms
	} {
		if got := filename.Decomposed(name); got != want {
			t.Errorf("Decomposed(%+q) = %v, want %v", name, got, want)
		}
	}
}

func TestPortable(t *testing.T) {
	for want, paths := range map[bool][]string{
		true:  {".claude/rules/go.md", "docs/console.md", "com.md", "com10.md", "知見/設計.md", "a b/c.d.md"},
		false: {"aux.md", "docs/NUL/a.md", "con .md", "COM1.notes.md", "lpt².md", "docs./a.md", "a /b.md", "what?.md", "a:b.md", `a\b.md`, "a//b.md", "a/.GIT/b.md"},
	} {
		for _, path := range paths {
			if got := filename.Portable(path); got != want {
				t.Errorf("Portable(%q) = %v, want %v", path, got, want)
			}
		}
	}
}
