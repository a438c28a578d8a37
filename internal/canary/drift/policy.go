package drift

import (
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/stats"
)

// This file holds every threshold of the verdict. After changing one, run
// scripts/calibrate.

// The least data that is tested, in active days.
const (
	MinSide = stats.MinSide // on each side of a date
	MinDays = 8             // in all, to search for a date: any fewer leave almost none to choose from
)

// The chances of a false alarm that are allowed, each over all dates and metrics.
const (
	SuspectLevel = 0.05
	ConfirmLevel = 0.01

	// borderlineLevel is too close to an alarm for Holding.
	borderlineLevel = 0.10

	// keepLevel is enough to keep an alarm that was raised on an earlier day.
	keepLevel = 0.08

	// screenLevel is what an earlier day must reach, in series that were made for all days,
	// to be analysed by itself. The two seldom differ by more.
	screenLevel = 0.12
)

// BudgetShare returns a metric's own share of the error budget, or 0 if it shares
// [OtherBudget]. Each noisy metric in the test costs power, so the steady ones that
// real incidents moved get most.
func BudgetShare(m *metric.Metric) float64 {
	switch m.ID {
	case metric.ThinkingShare:
		return 0.32
	case metric.ReadShare:
		return 0.24
	case metric.ThinkingLength:
		return 0.22
	case metric.ReadEdit:
		return 0.09
	default:
		return 0
	}
}

// The rest of the error budget: a weighted Bonferroni correction.
const (
	OtherBudget  = 0.06 // for the other metrics that decide, between them
	jointBudget  = 0.07 // for all metrics together
	informBudget = 0.80 // on top of the rest, for findings that raise no alarm

	// primaryBudget is the share from which a metric is primary.
	primaryBudget = 0.15

	// spent is how much of the budget is handed out. A fit's p-values are right on
	// average over autocorrelations; this makes them hold at 0.5 too. It was set by
	// simulation.
	spent = 0.3

	// givenBonus returns some of the rest where a date is given: only a search
	// seeks out the slow swings that autocorrelation makes.
	givenBonus = 1.8

	// dipBudget is the part of a metric's budget for changes that end. A dip is often
	// too short for one metric to show, so the joint test keeps more for them.
	dipBudget      = 0.15
	jointDipBudget = 0.8

	// secondSearchBudget is the part that each side of a change gets when it is
	// searched again.
	secondSearchBudget = 0.25

	// evenBudget is an even share of a second budget, for the date of a change that is
	// established. That raises no alarm, so it is spread halfway to even.
	evenBudget = 0.05

	// geometricClaim is the part of a length's budget for its geometric mean, which a
	// few long blocks don't sway. The rest is for the mean, and for a cap on those.
	geometricClaim = 0.85
	meanClaim      = 0.15

	// occurrencesClaim is how many times the budget of rare events' size goes to their number,
	// which is the steadier.
	occurrencesClaim = 3

	// A primary metric is tested within projects too if that cuts its error to
	// steadierWithinProjects, and that test then has projectClaim of its budget.
	steadierWithinProjects = 0.85
	projectClaim           = 0.7

	// jointFloor is the least weight of a metric in the joint test.
	jointFloor = 0.02
)

// focusGain returns how many times its budget a metric gets for a change of the kind that
// matters most: see [measure.focused]. Whether the model thinks is what real incidents moved
// most often, and is seldom seen to halve by chance, so it gets all that simulation leaves
// room for under the 5%.
func focusGain(m *metric.Metric) float64 {
	switch {
	case m.ID == metric.ThinkingShare:
		return 10
	case IsPrimary(m):
		return 2.5
	default:
		return 1
	}
}

// jointWeight returns a metric's weight in the joint test. Whether the model thinks has so much
// budget by itself that it is given little here, where it would only blur a dip in the others.
func jointWeight(m *metric.Metric) float64 {
	if m.ID == metric.ThinkingShare {
		return 2 * jointFloor
	}
	return max(BudgetShare(m), jointFloor)
}

// Which changes get that gain. Sizes are parts of a halving, in logs.
const (
	// A change up to focusFrom has only the part unfocused of its metric's budget. From there
	// to a halving the gain comes in evenly.
	focusFrom = 0.7
	unfocused = 0.4

	// focusDays on each side earn the whole gain. A few odd days are the commonest large
	// change that chance makes.
	focusDays = 8

	// focusError is the error between days from which the gain falls away, steeply. In days
	// that noisy, a halving is what chance gives too.
	focusError     = 0.29
	focusSteepness = 8    // the power by which it does
	leastGain      = 0.15 // where it stops
)

// Sizes of change, as factors.
const (
	// SmallChange and LargeChange are the least that matter. The larger is for rare
	// events, which swing more, and for what tasks or a new tokenizer's 30% can move.
	SmallChange = 1.25
	LargeChange = 1.5

	// Holding must rule out that a primary metric fell by HoldingFactor, and must have
	// been able to flag one that fell by incidentFactor.
	HoldingFactor  = 2.0
	incidentFactor = 4.0

	// loggingFactor is more than a change in logging can explain. The counts allow for
	// each known one, and what they miss is less.
	loggingFactor = 2.0

	// maxFactor bounds what is reported, as a rate may start from nothing.
	maxFactor = 1e3

	// maxShare caps the level at which a share's fall is damped. Near 1, nothing that
	// happened to its numerator would show.
	maxShare = 0.6
)

// How days are weighed and modelled.
const (
	// A day's weight levels off from about so many expected events or blocks, where
	// chance within the day is about as large as the usual spread between days.
	kneeEvents = 20
	kneeBlocks = 30

	// The knee stays within these multiples of a typical day's volume, so that thin
	// days always weigh less, and no day much more than a typical one.
	lowestKnee  = 0.3
	highestKnee = 2

	// MaxCovariates bounds the models, or projects, that a series holds fixed, and so
	// the time that a fit takes. Each project needs daysPerProject to be worth one.
	MaxCovariates  = 8
	daysPerProject = 6

	// minorModel is how little a model may have on both sides of a date, beside the one with
	// most, and still count as having worked across it.
	minorModel = 0.25

	// standInSlope is how little signatures must grow with their text, in logs, to be
	// taken for stand-ins. Real ones grow almost in proportion.
	standInSlope = 0.05

	// betterCover is how much more a worse basis of thinking must cover to be shown.
	betterCover = 1.25
)

// Finding and dating changes.
const (
	// Nearby is how many active days apart two things may be and still coincide.
	Nearby = 2

	// dipEdgeLevel is what each edge of a dip must reach alone. Otherwise it is a step
	// with a few odd days beside it.
	dipEdgeLevel = 0.02

	// sameDateSupport is the log likelihood that a change may lose by taking another's
	// date: about the edge of a 99% confidence set for a change point.
	sameDateSupport = 5

	// landmarkSupport is the log prior odds for a day with a new model or the like.
	landmarkSupport = 2

	// A change in a rate for each call stands if what it counts moved with a chance
	// dilutionOdds times smaller than the other calls did, or at dilutionLevel, which is
	// about what a search of all dates asks of a metric.
	dilutionOdds  = 5
	dilutionLevel = 0.001

	// A fall in thinking is no dilution if openersKept of it shows in the first replies after
	// a prompt. Dilution leaves them alone, and a real cut takes about as much from them.
	openersKept = 0.75

	// searchesLevel is what a rise in searches must reach to void a fall in reads. It is lenient:
	// to miss a rise is a false alarm, while a void fall needs more evidence to be Holding.
	searchesLevel = 0.10

	// busierLevel is what a rise in all other calls must reach for more searches to be a part of
	// that, and no replacement for reads. It is strict, as each error is a false alarm.
	busierLevel = 0.005

	// changesPerTurn is how much more file changes count than turns in measuring work,
	// since a turn can be of any length.
	changesPerTurn = 3

	// InflectionFloor is the least shift in health, in standard deviations, that counts
	// as an inflection. Each side must have one day in inflectionMargin, so that an odd
	// end can't win.
	InflectionFloor  = 0.75
	inflectionMargin = 6
)

// Looking back.
const (
	// lookBack is how many active days are replayed for earlier alarms. It bounds the time
	// that takes, and is about a quarter's work.
	lookBack = 60

	// screenedTests is fewer tests than a search of dates ever amounts to.
	screenedTests = 2

	// maxReplays is how many of those days are analysed in full, the likeliest first.
	maxReplays = 4

	// pastDays is for how many calendar days the end of an alarm is told in any window.
	pastDays = 60

	// recentDays are the active days, about a month's, that Holding must hold for by
	// themselves. In a long history a fall there would be lost in the second half.
	recentDays = 20
)

// What could have been seen.
const (
	// PowerScore is the normal score for a power of four in five.
	PowerScore = 0.8416

	// winsorizingLoss allows for winsorizing shrinking a shift a little more than it
	// does the noise. A test holds the promised power to it.
	winsorizingLoss = 1.08

	// narrowlyHeld is the part of a halving, in logs, that must be ruled out of a metric that
	// did fall: about 40%. A clear fall that is just short of half is no comfort.
	narrowlyHeld = 0.75

	// briefWindow is the length in days under which a window needs MinSide active days of its
	// own for Holding. It asks about those very days, of which the earlier ones say nothing.
	briefWindow = 14

	// roomToHold is how much narrower than the bound an interval must be expected to be
	// for more days to give Holding, as its centre moves too.
	roomToHold = 1.5

	// patience is the most further days that anyone is told to wait for.
	patience = 180
)

// Causes. Parts are of the whole change, in logs.
const (
	// minOverlap is the least part of the work that must have its like on the other side.
	minOverlap = 0.05

	// The work hardly changed if holding it fixed keeps sameMixKept of the change and
	// sameMixOverlap of the data, and no project's share rose by sameMixMoved.
	sameMixKept    = 0.75
	sameMixOverlap = 0.6
	sameMixMoved   = 0.3

	// movedShare is the rise in its share of the replies from which the work has moved to a
	// project, a model or an effort.
	movedShare = 0.15

	// NotablePart is the least part that is worth a word, or that keeps a cause from being
	// ruled out. A cause with MostPart needs no figure beside it.
	NotablePart = 0.25
	MostPart    = 0.75

	// With fewUpdates, and one in daysPerUpdate, some client update is near any date.
	fewUpdates    = 3
	daysPerUpdate = 5

	// ambiguousKept is the part that, left within the same work, keeps the mix from being
	// the whole story.
	ambiguousKept = 0.5

	// A change is confined to one of the confinedProjects busiest if the others have under
	// confinedElsewhere of it, and differ from it by confinedScore standard errors.
	confinedProjects  = 3
	confinedElsewhere = 0.25
	confinedScore     = 2.5

	// creditScore is how many standard errors holding a circumstance fixed must move the
	// change by for that to be its doing.
	creditScore = 2

	// Something is seldom if it happens at most twice, or on one day in seldomDays.
	seldomDays = 10

	// A model is compared if it has one reply in comparedReplies.
	comparedReplies = 50
)

// The timeline and the table.
const (
	// The rises in a share of the day's work that make an event. One or two days at an
	// end must be all but unanimous.
	loggingRise = 0.45
	servedRise  = 0.1
	edgeRise    = 0.8

	// kneeShare is the number of cases from which a day's share has most of its weight.
	kneeShare = 5

	// Thinking is visible, or hidden, if at most one block in strayBlocks is not.
	strayBlocks = 10

	// changedShare is the move in a share that the client sets from which it is yellow.
	changedShare = 0.2

	// fewEvents is too few, expected on the smaller side, to tell anything from.
	fewEvents = 2
)

// IsPrimary reports whether Holding has to rule out a large change in the metric.
func IsPrimary(m *metric.Metric) bool { return BudgetShare(m) >= primaryBudget }

// RoleOf returns what a change in the metric can lead to.
func RoleOf(m *metric.Metric) Role {
	switch {
	case !m.Scored():
		return Shown
	case m.Weak || m.Signal == metric.Volume:
		return Informs
	default:
		return Decides
	}
}

// LeastChange returns the least factor of change in the metric that matters.
func LeastChange(m *metric.Metric) float64 {
	if m.Worse == metric.Higher || m.Weak {
		return LargeChange
	}
	return SmallChange
}
