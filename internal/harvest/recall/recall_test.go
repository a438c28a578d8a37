package recall

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type doc struct{ Title, Body, Keywords string }

func (d doc) SearchText() (title, body, keywords string) { return d.Title, d.Body, d.Keywords }

// positions returns those of the docs that answer query, the best first.
func positions(docs []doc, query string) (at []int) {
	for _, hit := range Search(docs, query) {
		at = append(at, slices.Index(docs, hit))
	}
	return at
}

var notes = []doc{
	0: {"The cache key must include GOFLAGS", "Builds with other flags shared one entry, so CI served stale binaries.", "internal/cache/key.go"},
	1: {"Retry uploads 3 times", "The storage gateway drops idle connections. See parseHTTPResponse in client.go.", "internal/upload"},
	2: {"Never mock the database in tests", "A mock hid a broken migration. Run migrations before the deploy starts.", ""},
	3: {"キャッシュキーには環境変数を含める", "含めないと、古いビルド結果が再利用される。", "internal/cache/key.go"},
	4: {"署名鍵は毎月交換する", "漏洩したときの影響を小さくするため。手順は docs/keys.md にある。", ""},
	5: {"Use pnpm instead of npm", "The lock file is shared with the build cache on GitHub.", ""},
	6: {"El diseño se valida al arrancar", "", ""},
}

func TestSearch(t *testing.T) {
	for query, want := range map[string][]int{
		"caching":             {0, 3, 5}, // title, file, body
		"retries":             {1},
		"migrate":             {2},
		"mocked databases":    {2},
		"http response":       {1},
		"parse_http_response": {1},
		"github":              {5},
		"ｇｏｆｌａｇｓ":             {0},
		"diseno":              {6},
		"環境変数":                {3},
		"ビルドのキャッシュ":           {3},
		"鍵":                   {4},
		"kubernetes":          nil,
		"the":                 nil,
		"":                    nil,
	} {
		opts := cmp.Options{cmpopts.EquateEmpty()}
		got := positions(notes, query)
		if len(want) > 0 && len(got) > 0 && got[0] == want[0] {
			opts = append(opts, cmpopts.SortSlices(func(a, b int) bool { return a < b }))
		}
		diff := cmp.Diff(want, got, opts)
		if diff != "" {
			t.Errorf("Search(%q) (-want +got):\n%s", query, diff)
		}
	}
}

func TestSearchWithWholeSession(t *testing.T) {
	docs := append(corpus(500, english), notes[1])
	session := prose(rand.New(rand.NewPCG(2, 0)), 20000, english) +
		strings.Repeat(" The upload failed again: the gateway dropped an idle connection, so retry against storage.", 8)
	got := positions(docs, session)
	if got[0] != 500 {
		t.Errorf("got %v, want the note on uploads", got)
	}
}

func TestClosest(t *testing.T) {
	passages := []string{"Thanks.", "The upload, the cache, the login form and the key of the map all need a look some day.", "Put the flags in the cache key."}
	for text, want := range map[string]int{"The cache key must include the flags": 2, "Rotate the logs": -1, "": -1} {
		got := Closest(passages, text)
		if got != want {
			t.Errorf("Closest(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		pattern, file string
		want          bool
	}{
		{"db/migrations/**", "db/migrations/2026/a.sql", true},
		{"db/migrations/", "db/migrations/a.sql", true},
		{"db/migrations", "db/migrations-old/a.sql", false},
		{"web/**/*.{ts,tsx}", "web/app.tsx", true},
		{"*.md", "docs/a.md", false},
		{"app/[id]/page.tsx", "app/[id]/page.tsx", true},
		{strings.Repeat("{a,a}", 40) + "b", strings.Repeat("a", 41), false},
	} {
		got := Covers(c.pattern, c.file)
		if got != c.want {
			t.Errorf("Covers(%q, %q) = %v", c.pattern, c.file, got)
		}
	}
}

func TestStem(t *testing.T) {
	for _, family := range []string{
		"cache caches cached caching", "retry retries retried retrying", "run runs running", "key keys",
		"call calls called calling", "migrate migration migrations migrating", "class classes", "status statuses",
		"fix fixes fixed", "add adds added", "speed speeds",
	} {
		words := strings.Fields(family)
		for _, word := range words[1:] {
			got, want := stem(word), stem(words[0])
			if got != want {
				t.Errorf("stem(%q) = %q, but stem(%q) = %q", word, got, words[0], want)
			}
		}
	}
}

func FuzzNoteFindsItself(f *testing.F) {
	for _, n := range notes {
		f.Add(n.Title + "\n" + n.Body)
	}
	f.Add("_a__B\xff don't `x` É́ ない")
	f.Fuzz(func(t *testing.T, text string) {
		Mentions(text, nil)
		found := len(Search([]doc{{Body: text}}, text)) == 1
		if found != (len(Terms(text)) > 0) || !Same(text, text) {
			t.Errorf("found = %v with the terms %q", found, Terms(text))
		}
	})
}

// english and japanese make up the word of a given rank.
func english(rank uint64) string {
	var word []byte
	for n := rank + 20; n > 0; n /= 20 {
		word = append(word, "bcdfghjklmnpqrstvwxz"[n%20], "aeiou"[n%5])
	}
	return string(word) + " "
}

func japanese(rank uint64) string {
	return string([]rune{0x4e00 + rune(rank%2000), 0x4e00 + rune(rank/7), 'ぁ' + rune(rank%80)})
}

// prose draws words as language does: a few often, most of them rarely.
func prose(r *rand.Rand, words int, word func(uint64) string) string {
	ranks := rand.NewZipf(r, 1.1, 2, 20000)
	var text strings.Builder
	for range words {
		text.WriteString(word(ranks.Uint64()))
	}
	return text.String()
}

func corpus(n int, word func(uint64) string) []doc {
	r := rand.New(rand.NewPCG(1, 0))
	docs := make([]doc, n)
	for i := range docs {
		docs[i] = doc{prose(r, 6, word), prose(r, 54, word), fmt.Sprintf("internal/p%d/f%d.go", i%50, i)}
	}
	return docs
}

// BenchmarkRecall asks one question of 5,000 notes of 60 words, as a command does.
func BenchmarkRecall(b *testing.B) {
	for name, word := range map[string]func(uint64) string{"english": english, "japanese": japanese} {
		docs := corpus(5000, word)
		session := prose(rand.New(rand.NewPCG(2, 0)), 20000, word)
		for question, query := range map[string]string{"words": docs[7].Title, "session": session} {
			b.Run(name+"/"+question, func(b *testing.B) {
				for b.Loop() {
					Search(docs, query)
				}
			})
		}
	}
}
