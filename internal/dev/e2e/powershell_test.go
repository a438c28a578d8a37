package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// usePowerShell gives the client PowerShell for its shell, as on Windows without
// Git Bash. The helpers for this system stand in for those of Windows.
func (u *user) usePowerShell() {
	u.Helper()
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		u.Skip("needs PowerShell: pwsh is not on PATH")
	}
	u.write(filepath.Join(filepath.Dir(u.home), "bin/pwsh"), "#!/bin/sh\nexec '"+pwsh+"' \"$@\"\n", 0o755)
	u.env = append(u.env, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	permissions := `"deny": ["Bash"]`
	if strings.Contains(u.home, " ") {
		// No skill can approve a quoted command there, so the user is asked, and agrees.
		permissions += `, "allow": ["PowerShell"]`
	}
	u.write(filepath.Join(u.home, ".claude/settings.json"), `{"permissions": {`+permissions+`}}`, 0o644)
	for skill, helper := range helpers {
		launcher := filepath.Join(u.home, ".claude/skills", skill, "bin", helper)
		u.check(os.Rename(launcher+"-"+runtime.GOOS+"-"+runtime.GOARCH, launcher+"-windows-amd64.exe"))
	}
}

// These run one at a time: the client gives PowerShell five seconds to parse a command.
func TestPowerShell(t *testing.T) {
	for _, name := range []string{"user", "a user"} {
		t.Run("report of "+name, func(t *testing.T) {
			u := newUserNamed(t, name)
			u.haveHistory()
			u.install(u.bundle, "-g")
			u.usePowerShell()
			u.wantIn("the report", u.read(u.report("/cc-canary 60d", japanese, ".md")), "REGRESSION")
		})
		t.Run("harvest of "+name, func(t *testing.T) {
			u := newUserNamed(t, name)
			u.install(u.bundle, "-g")
			remote := u.work(u.dir)
			u.usePowerShell()
			u.wantHarvested(u.harvest("/session-harvest"), remote)
		})
	}
}
