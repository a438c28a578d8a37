package demo

import "strings"

// prompt words what the user types. Courtesy fades as frustration grows.
func (s *session) prompt(first bool) string {
	text := strings.ReplaceAll(pick(s.dice, requests), "%s", pick(s.dice, subjects))
	switch {
	case first:
	case s.chance(s.frustration):
		return pick(s.dice, complaints) + " " + text
	case s.chance(0.45 - 2.5*s.frustration):
		return pick(s.dice, praise) + " " + text
	case s.chance(0.2):
		return pick(s.dice, replies)
	}
	if s.chance(0.3) {
		text += " " + pick(s.dice, details)
	}
	return text
}

var subjects = []string{"invoice", "cart", "export", "login", "search", "refund", "webhook", "schedule", "upload", "pricing"}

// What the user says.
var (
	requests = []string{
		"Add pagination to the %s endpoint.", "Please write a test for the %s code.", "Fix the timeout in %s.",
		"Can you split the %s module in two?", "The %s page shows an error on empty input. Find the cause.",
		"Rename the %s settings to match the docs.", "Review the %s change and tidy it up.",
		"Explain how %s retries work, then make them configurable.", "Please add logging around %s.",
		"Make %s handle a missing field.",
	}
	details = []string{
		"Keep the public interface as it is.", "Read the existing tests first.",
		"Check that the old data loads too, because customers on the previous release have files without a version field, " +
			"and we promised that those would open. Update the changelog when you are done.",
	}
	replies    = []string{"yes", "continue", "ok, go ahead", "do the same for the others", "commit that and do the next one"}
	praise     = []string{"Thanks.", "Great, that works.", "Perfect.", "Good, thanks.", "Nice."}
	complaints = []string{
		"No, that's wrong.", "It still doesn't work.", "I already told you to read the file first.",
		"Why did you delete that test?", "Stop guessing.", "It's broken again.", "That is not what I asked for.",
	}
)

// What the assistant says.
var (
	remarks = []string{
		"Let me look at how this is wired up.", "Now the callers.", "That explains the failure, so I'll update the handler.",
		"I'll check the tests next.",
	}
	summaries = []string{
		"The change is in and the tests pass. The handler now validates its input before it touches the store.",
		"Done. I moved the shared logic into one function and updated both callers.",
		"The cause was a missing default. I added it, with a test for the empty case.",
	}
	loops = []string{
		"Oh wait, that is the old helper.", "Actually, the value comes from the config.", "Let me try a different approach.",
		"Wait, that would break the other caller.",
	}
	admissions = []string{"I was wrong about the default.", "I missed the second caller.", "My mistake, the path was relative."}
	shortcuts  = []string{"The simplest fix is to catch the error here.", "I'll skip that case for now."}
	stops      = []string{
		"Two of the five files are done. Should I continue?", "One test fails, but that is not caused by my changes.",
		"This is a good stopping point.", "The crash on empty input is a known limitation.",
		"This session is getting long, so the rest can follow later.",
	}
	thoughts = strings.Repeat("The callers pass this value on unchanged, so the check belongs in the handler. ", 200)
)
