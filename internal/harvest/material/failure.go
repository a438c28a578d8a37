package material

import (
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/errorline"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
	"cc-canary/internal/shell"
	"cc-canary/internal/transcript"
)

// A failure is a shell command that has failed, and not yet been put right.
type failure struct {
	item     int // its position among the items
	words    []string
	times    int
	followed bool // it names no error, or what ran next is in its item
}

// command follows a shell command's outcome. A failure becomes an item at once. It is
// shown if its error recurs, or with a command that worked after it.
func (r *reader) command(line string, result transcript.Result) {
	const open = 8 // an older failure is not what the next command retries
	if result.Outcome != transcript.Failed && (result.Outcome != transcript.Succeeded || len(r.failures) == 0) {
		return
	}
	commands := slices.DeleteFunc(shell.Commands(line), func(words []string) bool { return slices.Contains(preparatory, words[0]) })
	if len(commands) == 0 {
		return
	}
	f := &failure{words: commands[0]}
	retried := slices.IndexFunc(r.failures, func(old *failure) bool {
		return slices.ContainsFunc(commands, func(words []string) bool { return isRetry(old.words, words) })
	})
	if retried >= 0 {
		f = r.failures[retried]
		r.failures = slices.Delete(r.failures, retried, retried+1)
		r.Items[f.item].Rank = rankUnfixed
	}
	switch {
	case result.Outcome == transcript.Failed:
		cause := errorline.Line(result.Text)
		f = &failure{len(r.Items), commands[0], f.times + 1, cause == "" || slices.Contains(lookups, commands[0][0])}
		r.failures = append(r.failures[max(0, len(r.failures)-open):], f)
		text := fmt.Sprintf("failed %dx: %s", f.times, commandLine(line))
		if cause != "" {
			text += "\nerror: " + plaintext.Clip(secret.Mask(cause), 300)
		}
		r.add(Item{Label: "command", Rank: rankUnfixed, Text: text, failure: errorline.Key(result.Text)})
	case slices.Contains(lookups, f.words[0]):
	case retried >= 0:
		item := &r.Items[f.item]
		item.Text += "\nthen worked"
		if !strings.Contains(item.Text, "x: "+commandLine(line)+"\n") {
			item.Text += ": " + commandLine(line)
		}
		item.Source = Finding
		item.Rank = rankReason
	case !r.failures[len(r.failures)-1].followed:
		// It may be the remedy, or other work. A reader can tell, if there is room.
		f = r.failures[len(r.failures)-1]
		f.followed = true
		r.Items[f.item].Text += "\nnext ran: " + commandLine(line)
		r.Items[f.item].Rank = rankContext
	}
}

var (
	// preparatory is the programs that prepare for the command proper.
	preparatory = []string{"cd", "Set-Location", "set", "unset", "source", ".", "echo"}
	// lookups fail merely by finding nothing.
	lookups = []string{"ls", "cat", "grep", "rg", "find", "test", "[", "which", "head", "tail", "sed", "diff"}
)

// isRetry reports whether two commands try the same thing: they start with the same
// two words, or differ only in the program, as "python x.py" and "python3 x.py" do.
func isRetry(a, b []string) bool {
	sameStart := slices.Equal(a[:min(len(a), 2)], b[:min(len(b), 2)])
	return sameStart || len(a) > 1 && slices.Equal(a[1:], b[1:]) && !slices.Contains(lookups, b[0])
}

// commandLine returns the start of a command, short of any heredoc: that is a
// file's text, and the file may be one that holds secrets.
func commandLine(command string) string {
	command, _, _ = strings.Cut(command, "<<")
	return plaintext.Clip(secret.Mask(command), 200)
}
