package report

import (
	"fmt"
	"slices"
	"strings"

	"cc-canary/internal/canary/drift"
)

func (b *builder) help() Section {
	s := section(HelpSection, "What would help", "")
	if len(b.days) == 0 {
		s.Slot.Text = b.reachLogs()
		return s
	}
	for _, a := range b.Advice {
		step := b.advice(a)
		if b.in.Demo {
			step.Label += " (example only)"
		}
		if !slices.ContainsFunc(s.Items, func(f Fact) bool { return f.Label == step.Label }) {
			s.Items = append(s.Items, step)
		}
	}
	s.Slot.Text = b.helpLine()
	return s
}

// helpLine leads in to the steps, and names the first so as to stand without them.
func (b *builder) helpLine() string {
	var first string
	if len(b.Advice) > 0 && b.Advice[0].Kind != drift.NameDate {
		first = Lower(b.advice(b.Advice[0]).Label)
	}
	switch {
	case b.in.Demo && first != "":
		return "This is a demo, so do nothing. On real logs like these, the first step would be to " + first + "."
	case b.Verdict == drift.Inconclusive && first != "":
		return "Nothing here calls for a change to your setup. For a verdict, " + first + "."
	case b.Verdict == drift.Inconclusive:
		return "Nothing here calls for a change to your setup. A verdict needs more to go on."
	case b.Verdict.Alarm() && !b.Ongoing:
		return "It has recovered, so nothing needs changing now. Work from those days may deserve a second look."
	case b.Verdict.Alarm() && first != "":
		return "First, " + first + ". Change one thing at a time, and test its date later with --split."
	case b.Verdict.Alarm():
		return "After any change that you make, run the report with --split and that day's date to see whether it worked."
	case first != "":
		return "There is no regression to fix. If a finding bothers you all the same, " + first + "."
	}
	return "Nothing needs changing."
}

// futile reports whether a is to widen the window, and older days could not
// bring a verdict: too few exist, or those lacking are after the user's date.
func (b *builder) futile(a drift.Advice) bool {
	switch {
	case a.Kind != drift.WidenWindow:
		return false
	case b.Split.Rule == drift.Given:
		return b.Split.Date > b.in.From && len(b.days)-b.dayIndex(b.Split.Date) < drift.MinSide
	}
	return a.Days < drift.MinDays
}

// widerWindow returns the window that the advice is to widen to, or 0.
func (b *builder) widerWindow() int {
	if i := slices.IndexFunc(b.Advice, func(a drift.Advice) bool { return a.Kind == drift.WidenWindow }); i >= 0 {
		return b.Advice[i].Days
	}
	return 0
}

// reachLogs says how to get from an empty window to one with logs in it.
func (b *builder) reachLogs() string {
	switch scan := &b.in.Scan; {
	case scan.Newest == 0 && b.in.Filtered:
		return "Give --project a part of the project folder's path, or leave it out."
	case scan.Newest == 0:
		return "Run canary doctor to see what was read, or name another folder of logs with --logs."
	case scan.Oldest > b.in.Until:
		return fmt.Sprintf("Run it again with --until %s, or with the window all and no --until. %s", scan.Newest, cleanupAdvice)
	case scan.Newest > b.in.Until:
		return fmt.Sprintf("Run it again with --until %s, or with the window all and no --until.", scan.Newest)
	default:
		return fmt.Sprintf("A window of %dd reaches the newest log. For a verdict, use the window all, or add --until %s.", b.in.Until-scan.Newest+1, scan.Newest)
	}
}

// advice returns a step, and how to take it.
func (b *builder) advice(a drift.Advice) Fact {
	value, days := Logged(a.Value), Counted(a.Days, "active day")
	switch a.Kind {
	case drift.PinModel:
		return Fact{"Go back to " + value, fmt.Sprintf(`Choose it with %s, or keep it as "model" in ~/.claude/settings.json.`, command("/model", value))}
	case drift.PinClient:
		return Fact{"Go back to client " + value, fmt.Sprintf(`Run %s, and set DISABLE_AUTOUPDATER to 1 under "env" in ~/.claude/settings.json so that it stays.`, command("claude install", value))}
	case drift.RestoreEffort:
		return Fact{"Set the effort back to " + value, fmt.Sprintf("Run %s. If it doesn't stay, see whether CLAUDE_CODE_EFFORT_LEVEL is set, as that overrides it.", command("/effort", value))}
	case drift.RaiseEffort:
		return Fact{"Set the effort yourself", `Run /effort high, or set "effortLevel" in ~/.claude/settings.json, so that a change of default can't lower it.`}
	case drift.CheckProject:
		if a.Project == "" {
			return Fact{"Look at how your tasks changed", fmt.Sprintf("Around %s you started to ask for other kinds of work.", b.date(a.Date))}
		}
		return Fact{"Look at " + b.alias(a.Project), fmt.Sprintf("See what is different there from %s on: its CLAUDE.md, hooks, MCP servers or kind of work.", b.date(a.Date))}
	case drift.RevisitWork:
		where := "on your earlier kind of task"
		if a.Project != "" {
			where = "in " + b.alias(a.Project)
		}
		return Fact{fmt.Sprintf("Work %s for %s", where, days), "If the figures go back to what they were, the work changed, and the model did not."}
	case drift.ReportIt:
		return Fact{"Report it", "If you changed nothing then that the logs can't show, such as CLAUDE.md, send the draft at the end of this report with /feedback or file it as an issue on anthropics/claude-code."}
	case drift.Wait:
		return Fact{"Run this again after " + Counted(a.Days, "more active day"), "A test may run sooner, but a clear answer probably takes about that many."}
	case drift.WidenWindow:
		return Fact{fmt.Sprintf("Widen the window to %dd", a.Days), "There are older logs that this report leaves out."}
	default:
		return Fact{"Name a date", "If you know when something changed, add --split YYYY-MM-DD. Testing one date shows smaller changes than searching all of them."}
	}
}

// command returns a command for the user to copy. Its argument comes from the
// logs, so one that a shell or the client could misread is left out.
func command(name, argument string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_"
	if strings.Trim(argument, plain) != "" || strings.HasPrefix(argument, "-") {
		return name
	}
	return name + " " + argument
}
