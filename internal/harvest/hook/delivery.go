package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"cc-canary/internal/claudesettings"
	"cc-canary/internal/harvest/recall"
	"cc-canary/internal/plaintext"
	"cc-canary/internal/secret"
	"cc-canary/internal/shell"
)

// reply returns the reply to the event, which is safe to give beside an error.
func (d *delivery) reply() (r claudesettings.Reply, err error) {
	d.told.add("served") // so the agent is new no longer
	if d.catalog.Off {
		return r, nil
	}
	switch d.Name {
	case "SessionStart":
		r.ForModel = cmp.Or(d.index(offer), offer)
		r.ForUser = d.reminder()
		d.records.pruneCache(d.Now)
		if d.Plugin.Binary != "" {
			_, err = claudesettings.Follow(claudesettings.LocalSettings(d.repo.root), d.Plugin, Permission())
		}
	case "SubagentStart":
		r.ForModel = d.index("")
	case "UserPromptSubmit":
		r.ForModel = d.tell("Lessons that this repository's team kept, which may bear on this request:\n", d.catalog.forPrompt(d.Prompt), lesson.quoted)
	case "PreToolUse":
		r = d.beforeCall()
	case "PostToolUse":
		r.ForModel = d.afterCall()
	case "Stop":
		r.Refusal, err = d.stop()
	}
	return r, err
}

const offer = "When the user states a lasting preference, or corrects you in a way that will matter in later sessions, " +
	"offer to keep it with `/session-harvest remember`. Don't record it unasked.\n"

// index lists the notes under their files, with a remark after its lead. Their
// titles state them, but do not count as told.
func (d *delivery) index(remark string) string {
	lead := "Lessons that this repository's team kept from earlier sessions. Before you work on what one concerns, " +
		"read it: in its file or, if this checkout lacks it, with\n" + d.catalog.Recall + " WORDS\n" + remark
	var hits []hit
	for h := range d.catalog.rows(indexTable) {
		hits = append(hits, h)
	}
	last := ""
	text, _ := d.catalog.digest(lead, hits, func(l lesson) string {
		if l.Path == last {
			return l.listed()
		}
		last = l.Path
		return "\n" + plaintext.Clip(l.Path, maxPath) + "\n" + l.listed()
	})
	return text
}

// reminder returns what the user should do, if anything, as a session starts.
func (d *delivery) reminder() string {
	if d.Source == "compact" {
		return ""
	}
	const several = 3
	waiting := d.waiting()
	switch {
	case Outdated(d.repo.root):
		return d.catalog.pick("session-harvest: run /session-harvest setup once more, so that notes can come before a mistake.",
			"session-harvest: 誤りの前に知見が届くよう、/session-harvest setup をもう一度実行してください。")
	case waiting >= several:
		return fmt.Sprintf(d.catalog.pick("session-harvest: at least %d earlier sessions are waiting to be harvested. /session-harvest reads them too.",
			"session-harvest: 未収穫のセッションが %d 件以上あります。/session-harvest で一緒に読み込めます。"), waiting)
	}
	return ""
}

func (e event) steps() []shell.Step {
	return call{e.Tool, cmp.Or(e.Input.File, e.Input.Notebook), e.Input.Command, e.Cwd}.steps()
}

// beforeCall holds a call that a note is about. Context that is only added to a
// call reaches the model with the call's result, which is too late.
func (d *delivery) beforeCall() claudesettings.Reply {
	var commands [][]string
	var files []string
	for _, step := range d.steps() {
		commands = append(commands, step.Commands...)
		files = slices.Concat(files, step.Changed, step.Removed)
	}
	files = d.repo.paths(d.Cwd, files...)
	hits := slices.Concat(
		matching(d.catalog, commandTable, commands, startsCommand),
		matching(d.catalog, pathTable, files, recall.Covers),
		matching(d.catalog, ruleTable, files, recall.Covers),
	)
	if d.catalog.NoHold {
		return claudesettings.Reply{ForModel: d.tell("Lessons that this repository's team kept about this call:\n", hits, lesson.quoted)}
	}
	// All of them count as told, or the call would be held twice. So where they
	// are many, the less urgent come by their titles.
	defer d.markTold(hits)
	const lead = "This call has not run. It is held once, so that you first see what this repository's team learned about it. " +
		"Change your plan if a note calls for that. Otherwise make the same call again: it will pass.\n"
	room := maxDigest / 2
	return claudesettings.Reply{Refusal: d.tell(lead, hits, func(l lesson) string {
		if room < 0 {
			return l.listed()
		}
		entry := l.quoted()
		room -= len(entry)
		return entry
	})}
}

// afterCall gives the notes about the files that a call has read or changed.
func (d *delivery) afterCall() string {
	var response struct {
		Diff struct{ ChangedFiles, CreatedFiles []string } `json:"bashEditDiff"`
	}
	if d.Input.Command != "" {
		_ = json.Unmarshal(d.Response, &response) // the list is optional, and so is the object around it
	}
	var files []string
	for _, step := range d.steps() {
		files = slices.Concat(files, step.Read, step.Changed)
	}
	lead, hits := d.aboutFiles(slices.Concat(files, response.Diff.ChangedFiles, response.Diff.CreatedFiles))
	return d.tell(lead, hits, lesson.quoted)
}

// aboutFiles finds the notes about files, the most closely tied first. A file
// brings its notes once, though not all of them may fit.
func (d *delivery) aboutFiles(names []string) (lead string, hits []hit) {
	var files []string
	for _, name := range names {
		from := d.Cwd
		// After "cd src && cat a.go" the shell is in src already, and the name says src/a.go.
		if !slices.ContainsFunc(expand(d.Cwd, name), exists) && slices.ContainsFunc(expand(d.repo.root, name), exists) {
			from = d.repo.root
		}
		for _, file := range d.repo.paths(from, name) {
			if d.told.add("file " + file) {
				files = append(files, file)
			}
		}
	}
	d.markTold(matching(d.catalog, ruleTable, files, recall.Covers)) // the client has now loaded these itself
	lead = "Lessons that this repository's team kept about " + plaintext.Clip(strings.Join(files, ", "), maxPath) + ":\n"
	return lead, slices.Concat(
		matching(d.catalog, pathTable, files, recall.Covers),
		matching(d.catalog, citedTable, files, func(cited, file string) bool { return cited == file }),
		matching(d.catalog, citedTable, files, recall.Covers),
		matching(d.catalog, mentionTable, files, recall.Names),
	)
}

// stop keeps a turn going while a note's check has not run since the last change.
func (d *delivery) stop() (string, error) {
	if d.Continued || d.catalog.NoHold || d.catalog.Tables[checkTable].Size == 0 {
		return "", nil
	}
	acts, err := readTurn(d.repo, d.Transcript)
	hits := d.catalog.unchecked(acts)
	defer d.markTold(hits)
	const lead = "This turn changed files, and a check that this repository's team asks for has not run since. " +
		"Run it now, or tell the user why not, and then finish.\n"
	return d.tell(lead, hits, func(l lesson) string {
		// A check is due after each change, but its note is told once: later, its title will do.
		entry := l.listed()
		if d.told.add("check " + l.ID) {
			entry = l.quoted()
		}
		return entry + "Run: " + plaintext.Clip(secret.Mask(strings.Join(l.Checks, ", then ")), 500) + "\n"
	}), err
}

// tell words those of the hits that the agent has not been told.
func (d *delivery) tell(lead string, hits []hit, word func(lesson) string) (text string) {
	untold := func() []hit {
		return slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return d.told.keys[h.key] })
	}
	if len(untold()) > 0 {
		d.told.takeTurn() // after which there may be fewer
	}
	text, d.shown = d.catalog.digest(lead, untold(), word)
	for _, id := range d.shown {
		d.told.add(id)
	}
	return text
}

func (d *delivery) markTold(hits []hit) {
	for _, h := range hits {
		d.told.add(h.key)
	}
}
