package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cc-canary/internal/atomicfile"
)

// fill has to know the names that narrative must not give away. The report
// can't carry them, even hashed, as a guess could then be confirmed. So report
// leaves them in the temporary folder, the one place outside the project that
// the client's sandbox lets it write to. Without them, fill still knows paths.
func namesFile(e *env) string {
	return filepath.Join(e.tempDir, fmt.Sprintf("cc-canary-names-%d", os.Getuid()))
}

// notePrivateNames records the last part of each project's folder.
func notePrivateNames(e *env, projects []string) {
	var names []string
	for _, folder := range projects {
		names = append(names, lastPart(folder))
	}
	slices.Sort(names)
	data := []byte(strings.Join(slices.Compact(names), "\n"))
	if old, err := readFile(namesFile(e), maxNarrative); err != nil || !slices.Equal(old, data) {
		_ = atomicfile.Write(namesFile(e), data, 0o600) // a report is no less whole without it
	}
}

// privateNames returns the projects of the latest report, and the user's name.
func privateNames(e *env) []string {
	noted, _ := readFile(namesFile(e), maxNarrative)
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
