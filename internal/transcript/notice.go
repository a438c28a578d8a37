package transcript

import "strings"

// AgentReport returns what a subagent in the background or a teammate says in a
// [Notice], and the words with which the client introduces it. For any other
// event, and for a teammate's signal such as that it is idle, text is "".
func (e *Event) AgentReport() (about, text string) {
	if e.Kind != Notice {
		return "", ""
	}
	if strings.HasPrefix(e.Text, "<task-notification>") {
		return element(e.Text, "summary"), element(e.Text, "result")
	}
	for rest := e.Text; ; {
		_, message, found := strings.Cut(rest, "<teammate-message")
		if !found {
			return about, strings.TrimSpace(text)
		}
		message, rest, _ = strings.Cut(message, "</teammate-message>")
		attributes, said, _ := strings.Cut(message, ">")
		said = strings.TrimSpace(said)
		if !strings.HasPrefix(said, `{"type"`) {
			about += attributes
			text += said + "\n\n"
		}
	}
}

// Scheduled reports whether a [Prompt] is a scheduled task's, which the desktop
// app logs as if the user had typed it.
func (e *Event) Scheduled() bool { return strings.HasPrefix(e.Text, "<scheduled-task") }
