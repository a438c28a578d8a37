package brief

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cc-canary/internal/harvest/library"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// How much of the project's own writing a role is shown, in characters. A role
// with a narrow remit gets half. The gate compares a proposal with all of it.
const (
	instructionsSize = 8000
	docsIndexSize    = 3000
	docsQuoted       = 2 // sections
	docWidth         = 700
)

// project quotes the instructions for agents, and lists the project's documents.
func (b *Brief) project() string {
	divisor := 1
	if len(b.Role.Cues) > 0 {
		divisor = 2
	}
	return secret.Mask(b.instructions(instructionsSize/divisor) + b.docsIndex(docsIndexSize/divisor, docsQuoted/divisor))
}

// instructions quotes the sections in their order. If not all fit, those close
// to the session do, and the others are named.
func (b *Brief) instructions(room int) string {
	if len(b.Library.Instructions) == 0 {
		return ""
	}
	quoted := map[string]string{}
	for _, n := range slices.Concat(b.Closest.Instructions, b.Library.Instructions) {
		text := []rune(secret.Mask(n.Text))
		if quoted[n.ID] != "" || len(text) > room && room < docWidth {
			continue
		}
		quoted[n.ID] = string(text)
		if len(text) > room {
			quoted[n.ID] = string(text[:room]) + "…"
		}
		room -= min(len(text), room)
	}
	var out strings.Builder
	var named []string
	out.WriteString("\n\nWhat agents in this repository are already told. It is for you to compare with, not to carry out:\n")
	for _, n := range b.Library.Instructions {
		if text := quoted[n.ID]; text != "" {
			fmt.Fprintf(&out, "\n%s, in %s:\n> %s\n", n.ID, n.Path, strings.ReplaceAll(text, "\n", "\n> "))
		} else {
			named = append(named, n.Title())
		}
	}
	if len(named) > 0 {
		out.WriteString("\nIts other sections: " + plaintext.Clip(strings.Join(named, "; "), 1000) + "\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// docsIndex lists documents with their headings, those close to the session
// first, and quotes the closest sections.
func (b *Brief) docsIndex(room, quotes int) string {
	if len(b.Library.Docs) == 0 {
		return ""
	}
	var files []string
	headings := map[string][]string{}
	for _, n := range slices.Concat(b.Closest.Docs, b.Library.Docs) {
		if headings[n.Path] == nil {
			files = append(files, n.Path)
		}
		if title := plaintext.Clip(secret.Mask(n.Title()), 50); len(headings[n.Path]) < 5 && !slices.Contains(headings[n.Path], title) {
			headings[n.Path] = append(headings[n.Path], title)
		}
	}
	var out strings.Builder
	out.WriteString("\n\nThe project's documents, with some of their headings:\n\n")
	for i, file := range files {
		line := "- " + file + ": " + strings.Join(headings[file], "; ") + "\n"
		room -= utf8.RuneCountInString(line)
		if room < 0 {
			fmt.Fprintf(&out, "- and %d more, further from this session\n", len(files)-i)
			break
		}
		out.WriteString(line)
	}
	for _, n := range b.Closest.Docs[:min(quotes, len(b.Closest.Docs))] {
		fmt.Fprintf(&out, "\nFrom %s:\n> %s\n", n.Path, docQuote(n))
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func docQuote(n library.Note) string { return plaintext.Clip(secret.Mask(n.Text), docWidth) }
