// Package phrase finds telling turns of phrase in replies and typed prompts:
// self-corrections, admissions, shortcuts, premature stops, corrections and
// frustration.
//
// It reads prose only, passing over code, quotations and pasted output, and it
// returns counts, never text. It knows nothing of logs or metrics. Every
// function is safe for concurrent use and takes time linear in its input.
package phrase

import "sync"

// A StopKind is a way of ending a turn with the work unfinished.
type StopKind uint8

// The kinds of premature stop.
const (
	NoStop           StopKind = iota
	DodgedOwnership           // leaves a failure standing as someone else's
	AskedPermission           // asks whether to go on with work under way
	StoppedEarly              // declares a stopping point with work left
	CalledLimitation          // files a fault as a known limitation
	BlamedSession             // cites the session's length or its context
)

// ReplyHits is what one reply of the assistant holds. A sentence counts at most
// once for each list.
type ReplyHits struct {
	Loops, AdmittedErrors, Shortcuts int
	// Concessions grant the user's point or own a mistake: they include AdmittedErrors.
	Concessions int

	// Stop is the kind of premature stop that the text would be if it ended a turn.
	Stop StopKind
	// Covered reports whether the language has lists. If not, the rest is zero
	// and means unknown.
	Covered bool
}

// The tags. A StopKind k has the tag tagStop<<k.
const (
	tagLoop tags = 1 << iota
	tagAdmission
	tagConcession
	tagShortcut
	tagFrustration
	tagCorrection
	tagStop
	anyStop = ^(tagStop - 1)
)

// count is 1 if t has a tag, and otherwise 0.
func (t tags) count(tag tags) int { return int(t & tag / tag) }

var replyMatcher = sync.OnceValue(func() *matcher {
	return newMatcher(map[string]list{
		"loops":           {tagLoop, tagLoop},
		"admissions":      {tagAdmission | tagConcession, tagAdmission | tagConcession},
		"concessions":     {tagConcession, tagAdmission | tagConcession},
		"shortcuts":       {tagShortcut, tagShortcut},
		"stop dodged":     {tagStop << DodgedOwnership, anyStop},
		"stop asked":      {tagStop << AskedPermission, anyStop},
		"stop stopped":    {tagStop << StoppedEarly, anyStop},
		"stop limitation": {tagStop << CalledLimitation, anyStop},
		"stop session":    {tagStop << BlamedSession, anyStop},
	})
})

// Reply searches the visible text of a reply.
func Reply(text string) ReplyHits {
	hits := ReplyHits{Covered: true}
	var anywhere tags
	var latest [3]tags
	s := search{matcher: replyMatcher()}
	s.read(text, func(found tags) {
		hits.Loops += found.count(tagLoop)
		hits.AdmittedErrors += found.count(tagAdmission)
		hits.Concessions += found.count(tagConcession)
		hits.Shortcuts += found.count(tagShortcut)
		anywhere |= found
		latest = [...]tags{latest[1], latest[2], found}
	})
	if !s.covered() {
		return ReplyHits{}
	}
	// A request or a farewell ends the turn only in the last sentences. An excuse counts anywhere.
	const mustClose = tagStop<<StoppedEarly | tagStop<<AskedPermission
	stops := anywhere&^mustClose | latest[0] | latest[1] | latest[2]
	// The kinds that give a reason come before those that merely stop.
	for _, kind := range [...]StopKind{BlamedSession, DodgedOwnership, CalledLimitation, StoppedEarly, AskedPermission} {
		if stops&(tagStop<<kind) != 0 {
			hits.Stop = kind
			break
		}
	}
	return hits
}
