package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
)

// Records are what the hooks of one clone write down. They are lines of text, in
// a folder whose name has the format's version:
//
//	hooks-1/delivered    the day and the ID of each note that was delivered
//	hooks-1/failure      the time and the cause of the last failure
//	hooks-1/harvested    the time and the session of the last harvest that read the others
//	cache/               catalogs, and what each session was told
type Records struct{ Dir string }

// retention is how long a failure is reported, and a file stays in the cache.
const retention = 7 * 24 * time.Hour

func (r Records) file(name string) string { return filepath.Join(r.Dir, "hooks-1", name) }

func (r Records) cacheFile(name string) string { return filepath.Join(r.Dir, "cache", name) }

// write adds text to a file, or with os.O_TRUNC replaces it. It is one write, so
// the lines of parallel hooks don't mix.
func write(file string, flag int, text string) error {
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|flag, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}

func (r Records) addDeliveries(now time.Time, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	day := now.Format(time.DateOnly) + " "
	return write(r.file("delivered"), os.O_APPEND, day+strings.Join(ids, "\n"+day)+"\n")
}

// Deliveries returns how often each note was delivered, by its ID. A line in the
// index does not count.
func (r Records) Deliveries() (map[string]int, error) {
	data, err := os.ReadFile(r.file("delivered"))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	counts := map[string]int{}
	for line := range strings.Lines(string(data)) {
		_, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		counts[id]++
	}
	return counts, err
}

func (r Records) fail(now time.Time, event string, cause error) {
	line := plaintext.Clip(secret.Mask(fmt.Sprint(now.Format(time.RFC3339), " ", event, " ", cause)), 400)
	_ = write(r.file("failure"), os.O_TRUNC, line+"\n") // there is nowhere else to say it
}

// Failure returns the time, the event and the cause of the last failure of a
// hook, or "" if none has failed for a week.
func (r Records) Failure(now time.Time) string {
	data, _ := os.ReadFile(r.file("failure"))
	when, _, _ := strings.Cut(string(data), " ")
	failed, err := time.Parse(time.RFC3339, when)
	if err != nil || now.Sub(failed) > retention {
		return ""
	}
	return strings.TrimSpace(string(data))
}

func (r Records) pruneCache(now time.Time) {
	entries, _ := os.ReadDir(r.cacheFile(""))
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && now.Sub(info.ModTime()) > retention {
			_ = os.Remove(r.cacheFile(entry.Name())) // the next start tries again
		}
	}
}
