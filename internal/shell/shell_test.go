package shell

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func bashActions(command string) []Action       { return Analyze("Bash", command).Actions }
func powerShellActions(command string) []Action { return Analyze("PowerShell", command).Actions }

type example struct{ command, want string }

var posixExamples = []example{
	// Reads.
	{"cat a.go", "read a.go"},
	{"cat -n a.go b.go", "read a.go, read b.go"},
	{"head -n 20 a.go; tail -5 b.go", "read a.go, read b.go"},
	{"sed -n '1,80p' a.go", "read a.go"},
	{"nl -ba a.go | sed -n 10,20p", "read a.go"},
	{"awk -F, 'NR>3 {print $1}' a.csv", "read a.csv"},
	{"jq -r --arg k v '.[$k]' a.json", "read a.json"},
	{"grep -n '' a.go", "read a.go"},
	{"head < a.go", "read a.go"},
	{"git show HEAD~1:a.go | head", "read a.go"},
	{"git -C lib blame -L 1,9 a.go", "read lib/a.go"},
	{"cat *.go", "read"},

	// Searches.
	{"grep -rn -A 3 TODO src", "search src"},
	{"rg -t go TODO", "search ."},
	{"cat a.go | grep TODO | head", "search a.go"},
	{"find . -name '*.go' | xargs grep -l TODO", "search ."},
	{"ls -la src && git grep x", "search src, search ."},

	// Edits and writes.
	{"sed -i 's/x/y/' a.go b.go", "edit a.go, edit b.go"},
	{"sed -i '' -e 's/x/y/' -e 's/a/b/' a.go", "edit a.go"},
	{"sed -Ei.bak 's/x/y/' a.go", "edit a.go"},
	{"perl -0pi -e 's/x/y/' a.go", "edit a.go"},
	{"yq e -i '.a = 1' a.yml", "edit a.yml"},
	{"echo x >> .gitignore", "edit .gitignore"},
	{"jq .a a.json > new.json && mv new.json a.json", "edit a.json"},
	{"t=$(mktemp); awk 'NR>1' a.txt > $t && mv $t a.txt", "edit a.txt"},
	{"grep -rl x . | xargs sed -i s/x/y/", "search ., edit"},
	{`find src -exec sed -i s/x/y/ {} \;`, "search src, edit"},
	{"git apply <<'E'\n--- a/a.go\n+++ b/a.go\n@@\n--- /dev/null\n+++ b/b.go\nE", "edit a.go, write b.go"},
	{"patch -p1 < fix.diff", "edit"},
	{"cat > c.go <<'END'\npackage c // cat d.go\nEND\nls", "write c.go, search ."},
	{"cat <<-E | sudo tee -a a.conf >/dev/null\n\tx\n\tE\ncat b", "edit a.conf, read b"},
	{"cat > /tmp/try.py <<E\nprint(1)\nE", "write /tmp/try.py"},
	{"printf 'x\\n' > VERSION", "write VERSION"},
	{"go run ./gen > table.go", "write table.go"},

	// No file work.
	{"go test ./... 2>&1 | tail -5", ""},
	{"go test | grep -v ok | rg FAIL", ""},
	{"make >/dev/null 2>errors.txt", ""},
	{"go test > /tmp/out; tail /tmp/out", ""},
	{"npm test 2>&1 | tee test.log", ""},
	{"pytest > results.txt 2>&1; make 2>&1 | tee build.txt", ""},
	{"cd /tmp && curl example.com > page.html", ""},
	{"cat a.go | wc -l", ""},
	{"git apply --check fix.diff; git show HEAD; command -v cat", ""},
	{"git commit -m \"$(cat <<'E'\nDon't cat a.go > b (it's wrong)\nE\n)\"", ""},
	{"echo 'cat a.go > b' # cat c.go", ""},
	{"[[ a > b ]] && (( 1 > 2 )); echo $((3 > 4)) >&2", ""},
	{"ssh host cat a.go", ""},

	// Directories, variables, loops and wrappers.
	{"cd pkg && sed -n 1p b.go; cd ../cmd; cat /etc/hosts c.go", "read pkg/b.go, read /etc/hosts, read cmd/c.go"},
	{"(cd pkg; cat a.go); cat b.go", "read pkg/a.go, read b.go"},
	{"cd $ROOT && cat a.go", "read"},
	{`d=src; cat "$d/a b.go" ${d}/c\ d.go '$id.tsx'`, "read src/a b.go, read src/c d.go, read $id.tsx"},
	{"for f in a b; do echo $f; head -3 $f.go; done", "read a.go, read b.go"},
	{"if test -f a; then LC_ALL=C timeout 5 /bin/cat a; fi", "read a"},
	{`bash -lc "cd x && cat a.go"`, "read x/a.go"},
	{"diff <(sort a) <(sort b); echo `cat c`", "read a, read b, read c"},
	{"cat \\\r\n  a.go\r\ncat b.go\r\n", "read a.go, read b.go"},
	{`cat C:\src\a.go "D:\my src\b.go"`, `read C:\src\a.go, read D:\my src\b.go`},
	{`pwsh -NoProfile -Command "Get-Content a.go"`, "read a.go"},
	{"rtk read a.go -l aggressive --max-lines 40; rtk -v grep TODO; rtk ls src", "read a.go, search ., search src"},
	{"rtk proxy sed -i s/x/y/ a.go; rtk git show HEAD:b.go; rtk gain", "edit a.go, read b.go"},
	{"mise exec node@22 -- cat a.js", "read a.js"},
	{"ionice -c3 cat a.go; doas head Makefile; direnv exec . sed -n 1p src/b", "read a.go, read Makefile, read src/b"},
	{"chrt -i 0 taskset -c 1 grep x a.go; flock /tmp/l sed -i s/x/y/ b.go", "search a.go, edit b.go"},
	{`nix develop -c bash -c "cat a.go"; any-tool run -- ls src`, "read a.go, search src"},
	{"/usr/bin/time -v /bin/cat a.go; pnpm dotenv -- cat b.go", "read a.go, read b.go"},
	{`su dev -c 'cat a.go'; devbox run "cd x && cat b.go"; script -qc 'head c.go' /dev/null`, "read a.go, read x/b.go, read c.go"},
	{`gh issue create --title "cat a.go fails"; psql -c "select 1"`, ""},
	{`env -S "cat a.go"; env -iS'A=1 head -1' b.go; env --split-string='sed -i s/x/y/ c.go'`, "read a.go, read b.go, edit c.go"},
	{`sudo -s 'cat a'; watch -n 5 "tail b"; sudo --user ci cat c; env --unset A cat d`, "read a, read b, read c, read d"},
	{`timeout --signal KILL 5 cat a; nice --adjustment 5 cat b; nohup env -S "ls src"`, "read a, read b, search src"},
	{`watch "git show HEAD:a"; env "A=b c" cat b; sudo "/opt/my tools/cat" c`, "read a, read b, read c"},
	{"docker exec app cat a.go; kubectl exec pod -- cat b.go", "read a.go"},
	{"which cat sed; brew install bat fd; npm ls a.js; go doc sort; npm test -- a.test.js", ""},
	{"cat a.go && echo 'never closed", "read a.go"},

	// Inline scripts.
	{`python3 -c "import json; print(json.load(open('a.json')))"`, "read a.json"},
	{"python3 - <<'E'\np = 'a.go'\ns = open(p).read()\ns = s.replace('''open(\"x\")''', '')\nopen(p, 'w').write(s)\nE", "edit a.go"},
	{"uv run python <<E\np = Path('a.go')\np.write_text(p.read_text().upper())\nPath('b.go').write_text('')\nE", "edit a.go, write b.go"},
	{"python3 - <<E\nfor f in glob.glob('*'):\n  s = open(f).read()\n  with open(f, mode='w') as o: o.write(s)\nE", "search, edit"},
	{`python -c "open(os.path.join(a, 'b'), 'a').write('x')"`, "edit"},
	{`python -c "json.dump(x, open('/tmp/x.json', 'w'))"`, ""},
	{`node -e 'const f="a.js"; fs.writeFileSync(f, fs.readFileSync(f,"utf8").trim())'`, "edit a.js"},
	{`curl x | node -e 'JSON.parse(fs.readFileSync(0))'`, ""},
	{`perl -e 'open(my $h, ">", "a.txt")'`, "write a.txt"},
	{"python3 - <<E\ndef sub(p, a, b):\n  s = open(p).read()\n  open(p, 'w').write(s)\n\nsub('a', 'x', 'y')\nsub('b', 'x', 'y')\nE", "edit a, edit b"},
	{"python3 - <<E\ndef get(p): return open(p).read()\ndef put(p, s): open(p, 'w').write(s)\nput('a', get('a'))\nget('b')\nE", "edit a, read b"},
	{"python3 - <<E\nfor p in ['a',\n  'b']:\n  s = open(p).read()\n  open(p, 'w').write(s)\nE", "edit a, edit b"},
	{"python3 - <<E\nroot = Path('src')\np = root / 'a.py'\nprint(p.read_text())\nE", "read src/a.py"},
	{`ruby -e 'File.write("a", File.read("a").upcase)'`, "edit a"},
	{`python -c "webbrowser.open('https://example.com')"`, ""},
	{"python3 tool.py <<E\nopen('a')\nE", ""},
}

var powerShellExamples = []example{
	{`Get-Content src\a.go -TotalCount 20`, `read src\a.go`},
	{`Set-Location D:\app; gc -Path 'a b.go' | Select-Object -First 9`, `read D:\app/a b.go`},
	{`Get-Content a.go | Select-String TODO`, "search a.go"},
	{`Get-ChildItem src -Recurse -Filter *.go | sls TODO`, "search src"},
	{`Select-String -Pattern x -Path a.go`, "search a.go"},
	{`go test 2>&1 | Select-String FAIL | Out-File "$env:TEMP\out.txt"; go vet > $null`, ""},
	{`(Get-Content a.go -Raw) -replace 'x','y' | Set-Content a.go`, "edit a.go"},
	{`$f = 'a.go'; $c = [IO.File]::ReadAllText($f); [System.IO.File]::WriteAllText($f, $c.Trim())`, "edit a.go"},
	{`foreach ($f in 'a','b') { $c = Get-Content $f; Set-Content $f $c }`, "edit a, edit b"},
	{"@'\r\nGet-Content x\r\n'@ | Set-Content -Encoding utf8 a.go", "write a.go"},
	{`Add-Content a.txt -Value x; New-Item -ItemType Directory out`, "edit a.txt"},
	{`Select-String -Path a.go TODO; Set-Content -Path b.go ''`, "search a.go, write b.go"},
	{`& git.exe grep TODO`, "search ."},
}

var kindNames = [...]string{"read", "search", "edit", "write", "unread"}

func format(actions []Action) string {
	var parts []string
	for _, a := range actions {
		parts = append(parts, strings.TrimSpace(kindNames[a.Kind]+" "+a.Path))
	}
	return strings.Join(parts, ", ")
}

func check(t *testing.T, actions func(string) []Action, examples []example) {
	t.Helper()
	for _, e := range examples {
		got := format(actions(e.command))
		if got != e.want {
			t.Errorf("%.200s\n got: %s\nwant: %s", e.command, got, e.want)
		}
	}
}

func TestActions(t *testing.T)           { check(t, bashActions, posixExamples) }
func TestPowerShellActions(t *testing.T) { check(t, powerShellActions, powerShellExamples) }

func TestCommands(t *testing.T) {
	for line, want := range map[string][][]string{
		"cd app && CI=1 /usr/bin/git push -f": {{"cd", "app"}, {"git", "push", "-f"}},
		"sudo -u ci make lint | tail":         {{"sudo", "-u", "ci", "make", "lint"}, {"make", "lint"}, {"tail"}},
		"git -C app push":                     {{"git", "-C", "app", "push"}, {"git", "push"}},
		`echo "git push" # make lint`:         {{"echo", "git push"}},
		`t=lint; sh -c "make $t"`:             {{"sh", "-c", "make lint"}, {"make", "lint"}},
		"if true; then x=$(make gen); fi":     {{"true"}, {"make", "gen"}},
		"cat <<E\nmake lint\nE":               {{"cat"}},
		"mise exec -- make lint":              {{"mise", "exec", "--", "make", "lint"}, {"make", "lint"}},
	} {
		diff := cmp.Diff(want, Commands(line))
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", line, diff)
		}
	}
	want := [][]string{{"Set-Location", "app"}, {"make", "lint"}}
	steps := Trace("PowerShell", "Set-Location app; & make.exe 'lint'")
	diff := cmp.Diff(want, slices.Concat(steps[1].Commands, steps[2].Commands))
	if diff != "" {
		t.Error(diff)
	}
}

func TestLimits(t *testing.T) {
	nest := func(n int) string { return strings.Repeat("echo $(", n) + "cat a" + strings.Repeat(")", n) }
	check(t, bashActions, []example{
		{nest(MaxDepth - 1), "read a"},
		{"cat b; " + nest(MaxDepth), "unread"},
		{strings.Repeat("eval ", 2*MaxDepth) + "cat a", "unread"},
		{"cat a #" + strings.Repeat("x", MaxSize), "unread"},
		{strings.Repeat("(", MaxSize), "unread"},
		{"a=x; " + strings.Repeat("a=$a$a; ", 100) + "cat $a", "read"},
	})
	n := len(bashActions(strings.Repeat("cat a;", 2*MaxActions)))
	if n != MaxActions {
		t.Errorf("%d actions, want %d", n, MaxActions)
	}
}

func FuzzActions(f *testing.F) {
	for _, examples := range [][]example{posixExamples, powerShellExamples} {
		for _, e := range examples {
			f.Add(e.command)
		}
	}
	f.Fuzz(func(t *testing.T, command string) {
		for _, actions := range []func(string) []Action{bashActions, powerShellActions} {
			got := format(actions(command))
			if strings.Contains(got, mark) {
				t.Errorf("a path holds an unexpanded variable: %q", got)
			}
			again := format(actions(command))
			if again != got {
				t.Errorf("first %q, then %q", got, again)
			}
		}
		quoted := "echo '" + strings.ReplaceAll(command, "'", `'\''`) + "'"
		if len(bashActions(quoted)) > 0 {
			t.Errorf("quoted text has actions: %s", format(bashActions(quoted)))
		}
	})
}

func TestTrace(t *testing.T) {
	for line, want := range map[string]string{
		"make lint && sed -i s/a/b/ a.go":            "make; sed changes a.go",
		"make lint | tee report.txt":                 "make tee changes report.txt",
		"cd db; cat *.sql; cp -r a b; rm -f $X c":    "cd; cat reads db/*.sql; cp changes db/b; rm removes db/c",
		"for f in a b; do git mv $f old; done":       "git changes a b old",
		"grep -l x db/*.sql | xargs sed -i s/x/y/":   "grep xargs sed changes  db/*.sql",
		"sh -c 'make lint; touch a.go' > output.txt": "sh; make; touch changes a.go output.txt",
	} {
		var got []string
		for _, step := range Trace("Bash", line) {
			var words []string
			for _, command := range step.Commands {
				words = append(words, command[0])
			}
			for i, files := range [][]string{step.Read, step.Changed, step.Removed} {
				if len(files) > 0 {
					words = slices.Concat(words, []string{"reads", "changes", "removes"}[i:i+1], files)
				}
			}
			if len(words) > 0 {
				got = append(got, strings.Join(words, " "))
			}
		}
		diff := cmp.Diff(want, strings.Join(got, "; "))
		if diff != "" {
			t.Errorf("%s:\n%s", line, diff)
		}
	}
}
