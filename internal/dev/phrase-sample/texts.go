package main

import (
	"strings"

	"cc-canary/internal/canary/scan"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/logdir"
)

// A text is a typed prompt or a block of a reply, from a main thread.
type text struct {
	body string
	kind kind
}

// A kind is a set of places in a conversation.
type kind uint8

const (
	prompt kind = 1 << iota
	reply
	ending // a reply that no call or further text follows in its turn
)

// readTexts returns the texts of some logs, each line's once.
func readTexts(files []logdir.File) (texts []text, err error) {
	seen := map[string]bool{}
	for _, f := range files {
		open := false // The last text is a reply whose turn may yet go on.
		err := scan.ReadLog(f.Path, func(e *transcript.Event) {
			if e.Agent || e.Nested || seen[e.UUID] {
				return
			}
			seen[strings.Clone(e.UUID)] = true
			if e.Kind == transcript.Prompt {
				texts = append(texts, text{strings.Clone(e.Text), prompt})
			}
			if e.Kind != transcript.Reply {
				open = open && (e.Kind == transcript.Attached || e.Kind == transcript.Results)
				return
			}
			for _, block := range e.Message.Blocks {
				if open {
					texts[len(texts)-1].kind = reply
				}
				open = block.Kind == transcript.TextBlock
				if open {
					texts = append(texts, text{strings.Clone(block.Text), reply | ending})
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return texts, nil
}
