package compat

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"cc-canary/internal/canary/demo"
)

const (
	firstRelease = "2e70f16"
	lastDay      = "2026-03-20" // of the logs
)

var (
	commands = map[string][]string{
		"canary":  {"report", "fill", "doctor", "pool"},
		"harvest": {"prepare", "submit", "wait", "finish", "status", "recall", "promote"},
	}
	skillOf = map[string]string{"canary": "cc-canary", "harvest": "session-harvest"}
	roles   = []string{"cto", "cpo", "ciso", "cfo", "clo"}
)

// The notes that the first release leaves, each at another stage.
const (
	pushedNote     = "A retried payment needs its first idempotency key"
	unpushedNote   = "Migrations run before the workers restart"
	unfinishedNote = "The search index is rebuilt every night"
)

// releasedHelpers returns a folder with the first release's helpers.
func releasedHelpers(t *testing.T) string {
	t.Helper()
	h := newHome(t, "")
	for helper, skill := range skillOf {
		blob := firstRelease + ":skills/" + skill + "/bin/" + helper + "-" + runtime.GOOS + "-" + runtime.GOARCH
		binary, err := exec.Command("git", "cat-file", "blob", blob).Output()
		if err != nil {
			t.Skipf("git lacks %s, as in a shallow clone", blob)
		}
		h.check(os.WriteFile(h.path(helper), binary, 0o755))
	}
	return h.root
}

// useFirstRelease leaves all that a user of the first release would have stored.
func (h home) useFirstRelease() {
	h.Helper()
	for helper, verbs := range commands {
		for _, verb := range verbs {
			h.write(h.path(savedDir, helper+"-"+verb+".txt"), h.run(helper, verb, "--help"))
		}
	}

	end, err := time.Parse(time.DateOnly, lastDay)
	h.check(err)
	h.check(demo.Write(h.path(logsDir), end.Add(12*time.Hour)))
	for _, format := range []string{"md", "html", "json"} {
		h.run("canary", "report", "--until", lastDay, "--out", h.path(savedDir, "report."+format))
	}
	h.run("canary", "report", "50d", "--until", lastDay, "--out", h.path(savedDir, "shorter.json"))
	h.check(os.RemoveAll(h.path(logsDir))) // as the client's cleanup does in time
	h.check(os.Mkdir(h.path(logsDir), 0o755))

	h.write(h.path(".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\ntemplateDir =\n")
	h.run("git", "init", "--bare", h.path(remoteDir))
	h.run("git", "init")
	h.run("git", "remote", "add", "origin", h.path(remoteDir))
	h.run("git", "commit", "--allow-empty", "-m", "Start")
	h.run("git", "push", "origin", "main")
	h.run("git", "switch", "-c", "work")
	h.write(h.path(savedDir, "finish.json"), h.run("harvest", "finish", h.propose("pay.go", pushedNote), "--json"))
	h.run("harvest", "finish", h.propose("migrate.go", unpushedNote), "--no-push")
	h.write(h.path(savedDir, "unfinished-run"), h.propose("search.go", unfinishedNote))
	h.write(h.path(savedDir, "status.json"), h.run("harvest", "status", "--json"))
	h.write(h.path(savedDir, "recall.json"), h.run("harvest", "recall", "payment", "--json"))
}

// propose commits a file, has every role answer, and returns the run.
func (h home) propose(file, lesson string) string {
	h.Helper()
	h.write(h.path(repoDir, file), "package app // "+file+"\n")
	h.run("git", "add", file)
	h.run("git", "commit", "-m", "Add "+file)
	output := h.run("harvest", "prepare", "--json")
	if _, err := os.Stat(h.path(savedDir, "prepare.json")); err != nil {
		h.write(h.path(savedDir, "prepare.json"), output)
	}
	var plan struct {
		Run    string
		Briefs map[string]string
	}
	h.check(json.Unmarshal([]byte(output), &plan))
	for role := range plan.Briefs {
		proposal := "@@ none Nothing for me\nNot my area.\n"
		if role == roles[0] {
			proposal = "@@ knowledge lessons.md\nevidence: " + file + "\n## " + lesson + "\nSee " + file + ".\n"
		}
		path := filepath.Join(h.root, "proposal.txt")
		h.write(path, proposal)
		h.run("harvest", "submit", plan.Run, role, "--from", path)
	}
	return plan.Run
}
