package report

// What is worth a reader's attention. These only choose what to mention: what
// counts as evidence is for drift to say.
const (
	maxListed = 12 // things that the logs name, such as models, in one list
	maxSteps  = 4  // more would not be taken

	fewThoughts = 20 // replies that think, for an hour to be named as deepest or shallowest
	fewUses     = 5  // of a word, for it to be listed

	minorShare   = 0.01 // of replies: a smaller project or kind of task gets no row
	notableShare = 0.1  // of replies: a model in use, a shift in the work, a gap in the logging
	busyDayShare = 0.3  // of replies: one day then sways every total
	heardShare   = 0.8  // of prompts: with fewer in a known language, the limits say so

	lateStart = 3 // idle days at the start of a window that are no sign of lost logs
	longGap   = 7 // days between the history and the logs that a holiday may not explain

	plainFactor = 5  // a test that could miss a change this large is no reassurance
	vagueFactor = 10 // an interval whose ends are this far apart says nothing
)
