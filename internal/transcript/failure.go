package transcript

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// The client logs a request that failed in two ways: a system line for each time
// that it tries again, and a reply of its own making when it gives up. Either is
// an APIError only if the fault may be the service's. A status of 4xx is not: that
// is the user's limit, login or prompt.

func isUsersFault(status int64) bool { return status >= 400 && status < 500 }

// retry describes the system line "api_error".
func (w *wireLine) retry(e *Event) {
	failure := decodeRaw[struct {
		Status        int64 `json:"status"`
		IsNetworkDown bool  `json:"isNetworkDown"`
	}](w.Error)
	if !failure.IsNetworkDown && !isUsersFault(failure.Status) {
		e.Kind = APIError
	}
}

// syntheticReply describes the client's own notice, if it is of a limit or of a failed request.
func (w *wireLine) syntheticReply(e *Event) {
	text := w.Message.Content.text()
	quota := decodeRaw[wireQuota](w.QuotaLimits)
	if isLimitHit(text, quota, w.APIError.Text()) {
		e.Kind, e.Text = LimitHit, text
		e.Limit = limitOf(text, quota, timeOf(w.Timestamp))
		return
	}
	if !w.IsAPIErrorMessage || isUsersFault(w.APIErrorStatus) {
		return
	}
	// Older clients give neither a status nor a kind, only the text.
	kind := w.Error.Text()
	unexplained := (kind == "" || kind == "unknown") &&
		(strings.HasPrefix(text, "API Error") || strings.HasPrefix(text, "Request timed out")) &&
		!strings.HasPrefix(text, "API Error: 4") && !strings.Contains(text, "aborted")
	if kind == "server_error" || unexplained {
		e.Kind = APIError
	}
}

// A Limit is a limit of the plan that was reached.
type Limit struct {
	// Name is five_hour, seven_day, seven_day_opus, seven_day_sonnet,
	// seven_day_overage_included or spend, or "" if the log does not tell.
	Name   string
	Resets time.Time // zero if the log does not tell
}

type wireQuota struct {
	Status   string `json:"status"`
	ResetsAt int64  `json:"resetsAt"`
	Type     string `json:"rateLimitType"`
}

// limitNames gives a limit's name by a word of the notice. The first that fits counts.
var limitNames = []struct{ word, name string }{
	{"spend", "spend"},
	{"month", "spend"},
	{"opus", "seven_day_opus"},
	{"sonnet", "seven_day_sonnet"},
	{"fable", "seven_day_overage_included"},
	{"week", "seven_day"},
	{"session", "five_hour"},
	{"5-hour", "five_hour"},
}

// headline returns a notice's first clause, in lower case.
func headline(text string) string {
	end := strings.IndexAny(text, "·∙•|.\n")
	if end >= 0 {
		text = text[:end]
	}
	return strings.ToLower(text)
}

// isLimitHit tells a limit of the plan from throttling, a full context, and a feature
// that needs extra usage.
func isLimitHit(text string, quota wireQuota, apiError string) bool {
	head := headline(text)
	switch {
	case apiError == "usage_limit_reached":
		return true
	case strings.HasPrefix(head, "api error"), containsAny(head, []string{"context", "token", "rate limit", "require"}):
		return false
	case quota.Status == "rejected", strings.Contains(head, "out of") && strings.Contains(text, "resets"):
		return true
	}
	return strings.Contains(head, "limit") && containsAny(head, []string{"hit your", "reached"})
}

func limitOf(text string, quota wireQuota, now time.Time) Limit {
	const fiveHours = 5 * time.Hour
	limit := Limit{Resets: resetIn(text, now)}
	if plausibleTime(quota.ResetsAt) {
		limit.Resets = time.Unix(quota.ResetsAt, 0).UTC()
	}
	for _, known := range limitNames {
		if known.name == quota.Type {
			return Limit{known.name, limit.Resets}
		}
		if limit.Name == "" && strings.Contains(headline(text), known.word) {
			limit.Name = known.name
		}
	}
	// "Your limit" may be either, but only the weekly one can be further off than five hours.
	if limit.Name == "" && limit.Resets.Sub(now) > fiveHours {
		limit.Name = "seven_day"
	}
	return limit
}

// resetIn reads when a limit resets: "resets 5pm (UTC)", "resets Dec 31, 9:10am
// (Europe/Paris)", or "|1749924000". Without a zone, the time is unknown.
func resetIn(text string, now time.Time) time.Time {
	_, stamp, _ := strings.Cut(text, "|")
	seconds, err := strconv.ParseInt(strings.TrimSpace(stamp), 10, 64)
	if err == nil && plausibleTime(seconds) {
		return time.Unix(seconds, 0).UTC()
	}
	_, rest, _ := strings.Cut(text, "reset")
	when, rest, _ := strings.Cut(strings.TrimPrefix(rest, "s"), "(")
	name, _, _ := strings.Cut(rest, ")")
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" {
		return time.Time{}
	}
	when = strings.TrimPrefix(strings.TrimSpace(strings.ToLower(when)), "at ")
	when = strings.NewReplacer(" at ", "/", ", ", "/", " ", "", "\u202f", "").Replace(when)
	return nextTime(when, now.In(zone))
}

// nextTime returns the first time from now on that a clock shows when, or the zero time.
func nextTime(when string, now time.Time) time.Time {
	for _, date := range []string{"", "Jan2/", "Jan2/2006/"} {
		for _, clock := range []string{"3:04pm", "3pm", "15:04"} {
			t, err := time.Parse(date+clock, when)
			if err != nil {
				continue
			}
			year, month, day := cmp.Or(t.Year(), now.Year()), t.Month(), t.Day()
			yearsOn, daysOn := 1, 0
			if date == "" {
				month, day = now.Month(), now.Day()
				yearsOn, daysOn = 0, 1
			}
			next := time.Date(year, month, day, t.Hour(), t.Minute(), 0, 0, now.Location())
			// The notice leaves out the minutes or seconds, so it may name a time just past.
			if now.Sub(next) > time.Hour {
				next = next.AddDate(yearsOn, 0, daysOn)
			}
			return next.UTC()
		}
	}
	return time.Time{}
}

// A Hook is one run of a hook.
type Hook struct {
	Event   string // such as PreToolUse
	Command string // where the log has it
	Run     string // the same for a Stop hook's failure and for the summary that repeats it
}

// hookFailure describes a hook's attachment, unless the hook worked, or blocked on purpose.
func (a *wireAttachment) hookFailure(e *Event) {
	const blocked = 2 // the exit code with which a hook says no
	if a.Type == "async_hook_response" && (a.ExitCode == 0 || a.ExitCode == blocked) {
		return
	}
	e.Kind = HookFailure
	e.Text = cmp.Or(a.Stderr.Text(), a.Content.Text(), a.Stdout.Text(), "Exit code "+strconv.FormatInt(a.ExitCode, 10))
	if a.Type == "hook_cancelled" {
		e.Text = "The hook timed out, or was interrupted"
	}
	e.Hook = Hook{Event: a.HookEvent, Command: a.Command.Text()}
	if a.HookEvent == "Stop" || a.HookEvent == "SubagentStop" {
		e.Hook.Run = a.HookRun
	}
}

// stopHooks describes a failure in the summary of a turn's Stop hooks, which is all
// that older clients log. The same list has the reasons of hooks that blocked.
func (w *wireLine) stopHooks(e *Event) {
	for _, text := range decodeRaw[list[string]](w.HookErrors) {
		if strings.HasPrefix(text, "Failed ") {
			e.Kind, e.Text = HookFailure, text
			e.Hook = Hook{Event: "Stop", Run: w.HookRun}
			return
		}
	}
}
