package git

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Span is the commits that Tips reach and Not does not, merges left out.
// Empty IDs, and those of commits that have been collected, are ignored.
type Span struct {
	Tips, Not []ID
	Since     time.Time // the earliest commit date, if set
	Limit     int       // the most commits, if set
	Alone     bool      // the tips, without their ancestors
	Paths     []string  // only commits that change a file at or under these, if set
}

// A Commit is an entry of the log.
type Commit struct {
	ID        ID
	Root      bool // it has no parent, or a shallow clone lacks it
	Time      time.Time
	Author    Identity
	Committer string // the address alone
	Message   string
	Patches   []Patch // from LogPatches only
}

// Subject returns the first line of the message.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

const logFormat = "--format=%x00%H%x00%P%x00%ct%x00%an%x00%ae%x00%ce%x00%B%x01%x00"

// Log returns the commits in span, newest first.
func (g *Batch) Log(span Span) []Commit { return parseLog(g.log(span, logFormat)) }

// LogPatches is Log with the changes that each commit made.
func (g *Batch) LogPatches(span Span) []Commit { return g.logPatches(span, "-U3", "-M") }

func (g *Batch) logPatches(span Span, more ...string) []Commit {
	args := []string{logFormat, "-p", "--root", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/", "--submodule=short"}
	return parseLog(g.log(span, append(args, more...)...))
}

func (g *Batch) log(span Span, more ...string) string {
	var revs strings.Builder
	for _, id := range span.Tips {
		if id != "" && !slices.Contains(span.Not, id) {
			revs.WriteString(string(id) + "\n")
		}
	}
	if revs.Len() == 0 {
		return ""
	}
	for _, id := range span.Not {
		if id != "" {
			revs.WriteString("^" + string(id) + "\n")
		}
	}
	// There may be more paths than fit a command line.
	for _, spec := range literal(span.Paths) {
		if !strings.Contains(spec, "\n") {
			revs.WriteString(spec + "\n")
		}
	}
	args := []string{"log", "--ignore-missing", "--stdin", "--no-color", "--no-show-signature", "--encoding=UTF-8", "--no-merges"}
	if !span.Since.IsZero() {
		args = append(args, "--max-age="+strconv.FormatInt(span.Since.Unix(), 10))
	}
	if span.Limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(span.Limit))
	}
	if span.Alone {
		args = append(args, "--no-walk")
	}
	return g.do(call{config: append(patchConfig(), "log.follow=false"), args: append(args, more...), stdin: revs.String()})
}

func parseLog(out string) []Commit {
	var commits []Commit
	for out != "" {
		header, rest, _ := strings.Cut(strings.TrimPrefix(out, "\x00"), "\x01\x00")
		var diff string
		diff, out, _ = strings.Cut(rest, "\n\x00")
		f := strings.SplitN(header, "\x00", 7)
		if len(f) < 7 {
			continue
		}
		commits = append(commits, Commit{
			ID: ID(f[0]), Root: f[1] == "", Time: parseTime(f[2]), Author: Identity{f[3], f[4]},
			Committer: f[5], Message: strings.TrimSpace(f[6]), Patches: parsePatches(diff),
		})
	}
	return commits
}

func parseTime(unix string) time.Time {
	seconds, _ := strconv.ParseInt(unix, 10, 64) // a damaged date is the oldest
	return time.Unix(seconds, 0)
}
