package settings_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cc-canary/internal/harvest/role"
	"cc-canary/internal/harvest/settings"
)

func TestParse(t *testing.T) {
	want := settings.Settings{Base: "develop", Language: "ja", Off: true, Team: role.Default()}
	want.Team[0].Docs = append(want.Team[0].Docs, "docs/architecture.md")
	for _, text := range []string{
		"base_branch: develop\nlanguage: ja\npreset: minimal\nharvest:\n  docs:\n    cto: [docs/architecture.md]\n",
		"\ufeff# Ours\r\nreview: {base_branch: other}\r\npreset: 'Minimal' # for now\r\nlanguage: \"ja\"\r\nbase_branch: develop\r\n" +
			"harvest:\r\n  docs:\r\n    CTO:\r\n      - ./docs/architecture.md",
	} {
		got, err := settings.Default().With([]byte(text))
		diff := cmp.Diff(want, got)
		if err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
	for text, want := range map[string]string{
		"harvest: {docs: {ceo: [a.md]}}":         `"ceo" is no role`,
		"harvest: {docs: {cto: [../a.md]}}":      "from the repository's root",
		"harvest: {docs: {cto: [.GIT/a.md]}}":    "from the repository's root",
		"harvest: {docs: {cto: [docs/aux.md]}}":  "Windows allows",
		"harvest: {skip_hooks: [pre_push]}":      `"pre_push" is no hook`,
		"harvest: {docs: {cto: [Makefile]}}":     "must be a .md file",
		"base_branch: main\nbase_branch: master": "line 2",
	} {
		_, err := settings.Default().With([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q in it", text, err, want)
		}
	}
}

func TestAPackageOverridesTheRoot(t *testing.T) {
	root, err := settings.Default().With([]byte("base_branch: develop\npreset: minimal\nharvest: {unreviewed: true, skip_hooks: [pre-push]}"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := root.With([]byte("preset: standard\nharvest: {skip_hooks: [], docs: {cto: [web/DESIGN.md]}}"))
	want := settings.Settings{Base: "develop", Unreviewed: true, SkipHooks: []string{}, Team: role.Default()}
	want.Team[0].Docs = append(want.Team[0].Docs, "web/DESIGN.md")
	diff := cmp.Diff(want, got)
	if err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	diff = cmp.Diff(role.Default(), root.Team)
	if diff != "" {
		t.Errorf("the root's settings were changed:\n%s", diff)
	}
}

func TestJapanese(t *testing.T) {
	for choices, want := range map[string]bool{",ja_JP.UTF-8": true, "ja-JP": true, "Japanese": true, "en,ja": false, "jav": false, "": false} {
		got := settings.Japanese(strings.Split(choices, ",")...)
		if got != want {
			t.Errorf("Japanese(%s) = %v", choices, got)
		}
	}
}

func TestTuneNamesABadValue(t *testing.T) {
	for _, name := range []string{"VIBECORP_TOKEN_RATIO", "VIBECORP_LOCK_TIMEOUT"} {
		for _, value := range []string{"-1", "NaN", "Inf", "0,8", "60s"} {
			_, err := settings.Tune(func(n string) string { return map[string]string{name: value}[n] })
			if err == nil || !strings.Contains(err.Error(), name+` is "`+value) {
				t.Errorf("%s=%s gives %v", name, value, err)
			}
		}
	}
}

func TestAnEmptySectionChangesNothing(t *testing.T) {
	want, _ := settings.Default().With([]byte("harvest: {unreviewed: true, skip_hooks: [pre-push]}"))
	for _, text := range []string{"harvest:\n  # model: opus\n", "harvest:\n  hold:\n  unreviewed:\n  skip_hooks:\n", "# Nothing yet\n", "---\n"} {
		got, err := want.With([]byte(text))
		diff := cmp.Diff(want, got)
		if err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}
