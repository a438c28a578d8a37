package recall

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var notes = []Doc{
	0: {"The cache key must include GOFLAGS", "Builds with other flags shared one entry, so CI served stale binaries.", "", []string{"internal/cache/key.go"}},
	1: {"Retry uploads 3 times", "The storage gateway drops idle connections. See parseHTTPResponse in client.go.", "", []string{"internal/upload"}},
	2: {"Never mock the database in tests", "A mock hid a broken migration. Run migrations before the deploy starts.", "", []string{"**/*_test.go"}},
	3: {"キャッシュキーには環境変数を含める", "含めないと、古いビルド結果が再利用される。", "", []string{"internal/cache/key.go:12"}},
	4: {"署名鍵は毎月交換する", "漏洩したときの影響を小さくするため。手順は docs/keys.md にある。", "", nil},
	5: {"Use pnpm instead of npm", "The lock file is shared with the build cache on GitHub.", "", nil},
	6: {"El diseño se valida al arrancar", "", "", nil},
}

func docsOf(hits []Hit) []int {
	var docs []int
	for _, h := range hits {
		docs = append(docs, h.Doc)
	}
	return docs
}

func TestSearch(t *testing.T) {
	ix := NewIndex(notes)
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
		got := docsOf(ix.Search(query, 5))
		if len(want) > 0 && len(got) > 0 && got[0] == want[0] {
			opts = append(opts, cmpopts.SortSlices(func(a, b int) bool { return a < b }))
		}
		if diff := cmp.Diff(want, got, opts); diff != "" {
			t.Errorf("Search(%q) (-want +got):\n%s", query, diff)
		}
	}
	if got := ix.Search("cache", 1); len(got) != 1 {
		t.Errorf("a limit of 1 gave %v", got)
	}
}

func TestSearchWithWholeSession(t *testing.T) {
	docs := append(corpus(500, english), notes[1])
	session := prose(rand.New(rand.NewPCG(2, 0)), 20000, english) +
		strings.Repeat(" The upload failed again: the gateway dropped an idle connection, so retry against storage.", 8)
	if got := docsOf(NewIndex(docs).Search(session, 1)); !cmp.Equal(got, []int{500}) {
		t.Errorf("got %v, want the note on uploads", got)
	}
}

func TestForFile(t *testing.T) {
	ix := NewIndex(notes)
	for file, want := range map[string][]int{
		"internal/cache/key.go":       {0, 3},
		`.\internal\cache\key.go`:     {0, 3},
		"key.go":                      {0, 3},
		"internal/cache/":             {0, 3},
		"internal/upload/put_test.go": {1, 2},
		"web/client.go":               {1},
		"docs/keys.md":                {4},
		"other/keys.md":               nil,
		"internal/uploader/put.go":    nil,
		"ent.go":                      nil,
		"":                            nil,
	} {
		if diff := cmp.Diff(want, docsOf(ix.ForFile(file, 5))); diff != "" {
			t.Errorf("ForFile(%q) (-want +got):\n%s", file, diff)
		}
	}
}

func TestEveryNoteOfManyIsIndexed(t *testing.T) {
	docs := make([]Doc, 1001)
	for i := range docs {
		docs[i].Body = "cache"
	}
	if got := len(NewIndex(docs).Search("cache", 0)); got != len(docs) {
		t.Errorf("found %d of %d notes", got, len(docs))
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
			if got, want := stem([]byte(word)), stem([]byte(words[0])); string(got) != string(want) {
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
		ix := NewIndex([]Doc{{Body: text}})
		ix.ForFile(text, 1)
		terms := tokenize(text)
		if found := len(ix.Search(text, 1)) == 1; found != (len(terms) > 0) {
			t.Errorf("found = %v with %d terms", found, len(terms))
		}
		if _, relation := ix.Nearest(text); (relation == Same) != (len(withoutHints(terms)) > 0) {
			t.Errorf("relation = %v with %d terms", relation, len(terms))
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

func corpus(n int, word func(uint64) string) []Doc {
	r := rand.New(rand.NewPCG(1, 0))
	docs := make([]Doc, n)
	for i := range docs {
		docs[i] = Doc{prose(r, 6, word), prose(r, 54, word), "", []string{fmt.Sprintf("internal/p%d/f%d.go", i%50, i)}}
	}
	return docs
}

// BenchmarkRecall indexes 5,000 notes of 60 words and asks one question, as a
// command does. The peer only splits the same notes and counts words in a map.
func BenchmarkRecall(b *testing.B) {
	for name, word := range map[string]func(uint64) string{"english": english, "japanese": japanese} {
		docs := corpus(5000, word)
		session := prose(rand.New(rand.NewPCG(2, 0)), 20000, word)
		for question, ask := range map[string]func(*Index){
			"words":     func(ix *Index) { ix.Search(docs[7].Title, 5) },
			"session":   func(ix *Index) { ix.Search(session, 5) },
			"duplicate": func(ix *Index) { ix.Nearest(docs[7].Body) },
		} {
			b.Run(name+"/"+question, func(b *testing.B) {
				for b.Loop() {
					ask(NewIndex(docs))
				}
			})
		}
	}
	docs := corpus(5000, english)
	b.Run("english/peer", func(b *testing.B) {
		for b.Loop() {
			for _, doc := range docs {
				counts := map[string]int{}
				for word := range strings.FieldsSeq(strings.ToLower(doc.Title + doc.Body)) {
					counts[word]++
				}
			}
		}
	})
}
