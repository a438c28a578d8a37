// Phrase-sample prints a seeded sample from real logs, to be labelled: of a phrase
// list's hits, for its precision, or of what it passed over, for its recall.
//
// Its output is conversation text: keep it out of the repository.
//
// Usage, with one of the lists below:
//
//	go run ./internal/dev/phrase-sample [--misses] [--half tune] [-n 50] [--seed 1] LIST DIR
//
// # Method
//
// Write a list from one half of the texts, or from other logs, and measure it on
// the rest. A hash of each text decides its half.
//
// Precision is the share of sampled hits that are right. Recall is the right hits
// over those plus the misses, which are estimated as the share of true cases in the
// sample of --misses, times the number that it was drawn from. For the lists of
// replies true cases are too rare to meet by chance, so that sample is drawn from
// the texts with one of some broad cue words. A case without any is never found,
// which makes their recall an upper bound.
//
// A case is true if:
//
//	loops        the assistant doubts or drops what it just said or tried
//	admitted     it owns a mistake that it made
//	concessions  it does that, or grants the user's point
//	shortcuts    it picks a way for being the least work, or puts work off
//	stops        the turn ends with requested work needlessly undone
//	frustration  the user swears, rebukes, repeats an instruction or says that a fix failed again
//	corrections  the user does that, or says that the assistant got something wrong
//
// The figures so far were labelled by the model that wrote the lists, and each recall
// rests on at most 22 misses. The logs are public, with words outside the dictionary
// masked. Recall is from lightfastai/lightfast (Apache-2.0) and raman325/lock_code_manager
// (MIT). Precision adds the histories that docs/canary/method.md names (MIT), but for
// agent-skills.
//
// The figures go in internal/phrase/accuracy.go and docs/canary/metrics.md.
package main

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"

	"github.com/alecthomas/kong"

	"cc-canary/internal/transcript/logdir"
)

func main() {
	var cli struct {
		List   string `arg:"" enum:"loops,admitted,concessions,shortcuts,stops,frustration,corrections" help:"One of ${enum}."`
		Dir    string `arg:"" type:"existingdir" help:"The logs, at any depth."`
		Half   string `enum:"tune,measure,both" default:"measure" help:"The half of the texts to draw from: ${enum}."`
		Misses bool   `help:"Draw from what the list passed over."`
		Size   uint   `short:"n" default:"50" help:"The size of the sample."`
		Seed   uint64 `default:"1" help:"Decides what is drawn, but not the halves."`
	}
	command := kong.Parse(&cli)
	texts, err := readTexts(new(logdir.Finder).Find(cli.Dir))
	command.FatalIfErrorf(err)
	var cases []string
	for _, t := range texts {
		// By content, so that a text that is repeated can't be in both halves.
		half := []string{"tune", "measure"}[sha256.Sum256([]byte(t.body))[0]%2]
		if cli.Half == half || cli.Half == "both" {
			cases = append(cases, lists[cli.List].cases(t, cli.Misses)...)
		}
	}
	fmt.Printf("drawn from %d cases in %d texts\n", len(cases), len(texts))
	order := rand.New(rand.NewPCG(cli.Seed, 0)).Perm(len(cases))
	for i, drawn := range order[:min(int(cli.Size), len(order))] {
		fmt.Printf("%d. %.1000q\n", i+1, cases[drawn])
	}
}
