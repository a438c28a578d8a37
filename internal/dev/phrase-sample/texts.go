package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cc-canary/internal/transcript"
)

// A text is a typed prompt or a block of a reply, from a main thread.
type text struct {
	body     string
	typed    bool
	endsTurn bool // no call or further text follows it in its turn
}

// readTexts returns the texts of the logs below dirs, each line's once.
func readTexts(dirs []string) ([]text, error) {
	c := collector{seen: map[string]bool{}}
	for _, dir := range dirs {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".jsonl" {
				return err
			}
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			c.open = false
			_, err = transcript.Read(bytes.NewReader(data), c.visit)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return c.texts, nil
}

type collector struct {
	texts []text
	seen  map[string]bool
	open  bool // the last text is a reply whose turn may yet go on
}

func (c *collector) visit(e *transcript.Event) {
	if e.Agent || e.Nested || c.seen[e.UUID] {
		return
	}
	c.seen[strings.Clone(e.UUID)] = true
	if e.Kind == transcript.Prompt {
		c.texts = append(c.texts, text{body: strings.Clone(e.Text), typed: true})
	}
	if e.Kind != transcript.Reply {
		c.open = c.open && (e.Kind == transcript.Attached || e.Kind == transcript.Results)
		return
	}
	for _, block := range e.Message.Blocks {
		if c.open {
			c.texts[len(c.texts)-1].endsTurn = false
		}
		c.open = block.Kind == transcript.TextBlock
		if c.open {
			c.texts = append(c.texts, text{body: strings.Clone(block.Text), endsTurn: true})
		}
	}
}
