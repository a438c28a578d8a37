package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// fill has to know the names that narrative must not give away. The report
// can't carry them, even hashed, as a guess could then be confirmed. So report
// leaves them in the temporary folder, the one place outside the project that
// the client's sandbox lets it write to. Without them, fill still knows paths.
func namesFile(e *env) string {
	return filepath.Join(e.tempDir, fmt.Sprintf("cc-canary-names-%d", os.Getuid()))
}

// notePrivateNames records the projects' folders.
func notePrivateNames(e *env, projects []string) {
	// Others may share the folder, so a file that is there already lends neither
	// its permissions nor its link. A report is no less whole if this fails.
	f, err := os.CreateTemp(e.tempDir, "cc-canary-new-")
	if err != nil {
		return
	}
	_, err = f.WriteString(strings.Join(projects, "\n"))
	if cmp.Or(err, f.Close()) != nil || os.Rename(f.Name(), namesFile(e)) != nil {
		_ = os.Remove(f.Name())
	}
}

// privateNames returns the projects of the latest report, and the user's name.
func privateNames(e *env) []string {
	var noted []byte
	if info, err := os.Lstat(namesFile(e)); err == nil && info.Mode().IsRegular() { // opening a pipe would hang
		noted, _ = readFile(namesFile(e), maxNarrative)
	}
	names := strings.Split(string(noted), "\n")
	// Containers' accounts name nobody, and their names are everyday words.
	if user := lastPart(e.home); !slices.Contains([]string{"root", "home", "user", "dev", "node", "runner"}, user) {
		names = append(names, user)
	}
	return names
}

// lastPart is filepath.Base for the paths of any system, as logs travel.
func lastPart(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[1+strings.LastIndexAny(path, `/\`):]
}
