package ledger

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cc-canary/internal/atomicfile"
)

// The files of this folder only save time or repetition, and may be deleted at
// any moment. So a failure to read or write one is no error.
func (l Ledger) cacheFile(name string) string { return filepath.Join(l.Dir, "cache", name) }

func cacheHeader(key string) []byte { return fmt.Appendf(nil, "%d %q\n", Version, key) }

// Cache stores one text under key, in place of any other.
func (l Ledger) Cache(key, text string) {
	if os.MkdirAll(l.cacheFile(""), 0o700) == nil {
		_ = atomicfile.WriteUnsynced(l.cacheFile("notes"), append(cacheHeader(key), text...), 0o600)
	}
}

// Cached returns the text that was stored under key, or "" if it is gone.
func (l Ledger) Cached(key string) string {
	data, _ := os.ReadFile(l.cacheFile("notes"))
	data, ok := bytes.CutPrefix(data, cacheHeader(key))
	if !ok {
		return ""
	}
	return string(data)
}

const toldPrefix = "told-"

func (l Ledger) toldFile(reader string) string {
	return l.cacheFile(toldPrefix + url.QueryEscape(reader))
}

// Told returns what a session has been told of. The reader "" is told everything anew.
func (l Ledger) Told(reader string) map[string]bool {
	data, _ := os.ReadFile(l.toldFile(reader))
	told := map[string]bool{}
	for line := range strings.Lines(string(data)) {
		told[strings.TrimSuffix(line, "\n")] = true
	}
	return told
}

// AddTold adds to what a session has been told of. It appends, as the client
// runs the hooks of parallel calls at once.
func (l Ledger) AddTold(reader string, subjects []string) {
	if reader == "" {
		return
	}
	if f, err := os.OpenFile(l.toldFile(reader), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = f.WriteString(strings.Join(subjects, "\n") + "\n")
		_ = f.Close()
	}
}

// ResetTold forgets what a session was told, and what any was told a week before now.
func (l Ledger) ResetTold(reader string, now time.Time) {
	_ = os.Remove(l.toldFile(reader))
	files, _ := os.ReadDir(l.cacheFile(""))
	for _, f := range files {
		info, err := f.Info()
		if err == nil && f.Name() != "notes" && now.Sub(info.ModTime()) > retention {
			_ = os.Remove(l.cacheFile(f.Name()))
		}
	}
}
