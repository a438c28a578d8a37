// Phrase-sample prints a seeded sample of a phrase list's hits in real logs, to be
// labelled right or wrong. docs/canary/metrics.md describes the method.
//
// Its output is conversation text: keep it out of the repository.
//
// Usage:
//
//	go run ./internal/dev/phrase-sample [-half tune|measure] [-n 50] [-seed 1] LIST DIR...
//
// LIST is loops, frustration, stops, admitted or shortcuts.
package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"cc-canary/internal/phrase"
)

func main() {
	half := flag.String("half", "measure", "the half of the texts to draw from: tune or measure")
	n := flag.Int("n", 50, "the size of the sample")
	seed := flag.Int("seed", 1, "decides which hits are drawn, but not the halves")
	flag.Parse()
	if err := run(os.Stdout, flag.Args(), *half, *n, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "phrase-sample:", err)
		os.Exit(1)
	}
}

// finders returns, for each list, an excerpt for every hit in a text.
var finders = map[string]func(text) []string{
	"loops":     inReplies(func(h phrase.ReplyHits) int { return h.Loops }),
	"admitted":  inReplies(func(h phrase.ReplyHits) int { return h.AdmittedErrors }),
	"shortcuts": inReplies(func(h phrase.ReplyHits) int { return h.Shortcuts }),
	"stops": func(t text) []string {
		if kind := phrase.Reply(t.body).Stop; t.endsTurn && kind != phrase.NoStop {
			return []string{fmt.Sprintf("(kind %d) %s", kind, abridge(t.body, 300, 700))}
		}
		return nil
	},
	"frustration": func(t text) []string {
		if t.typed && phrase.Prompt(t.body).Frustrated {
			return []string{abridge(t.body, 450, 150)}
		}
		return nil
	},
}

func run(w io.Writer, args []string, half string, n, seed int) error {
	if len(args) < 2 || finders[args[0]] == nil || half != "tune" && half != "measure" || n < 0 {
		return errors.New("want [-half tune|measure] [-n N] [-seed N] loops|frustration|stops|admitted|shortcuts, then log folders")
	}
	texts, err := readTexts(args[1:])
	if err != nil {
		return err
	}
	var hits []string
	for _, t := range texts {
		// By content, so that a text that is repeated can't be in both halves.
		if tunes := sha256.Sum256([]byte(t.body))[0]%2 == 0; tunes == (half == "tune") {
			hits = append(hits, finders[args[0]](t)...)
		}
	}
	rank := func(hit string) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, seed, hit))) }
	slices.SortFunc(hits, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	fmt.Fprintf(w, "%d hits in this half of %d texts\n", len(hits), len(texts))
	for i, hit := range hits[:min(n, len(hits))] {
		fmt.Fprintf(w, "%d. %q\n", i+1, hit)
	}
	return nil
}

// inReplies finds each hit's line as the one that raises the count of the text so far.
func inReplies(count func(phrase.ReplyHits) int) func(text) []string {
	return func(t text) (excerpts []string) {
		if t.typed || count(phrase.Reply(t.body)) == 0 {
			return nil
		}
		end := 0
		for line := range strings.Lines(t.body) {
			before := t.body[:end]
			end += len(line)
			for len(excerpts) < count(phrase.Reply(t.body[:end])) {
				excerpts = append(excerpts, abridge(before, 0, 100)+">>>"+abridge(line, 450, 200))
			}
		}
		return excerpts
	}
}

func abridge(s string, head, tail int) string {
	if len(s) <= head+tail {
		return s
	}
	return strings.ToValidUTF8(s[:head]+"[…]"+s[len(s)-tail:], "")
}
