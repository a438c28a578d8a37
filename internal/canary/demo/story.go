package demo

// A Scenario is what happens in a history. In all of them the logging changes
// too: thinking goes hidden, and later file work moves to the shell.
type Scenario uint8

// The scenarios.
const (
	Regression   Scenario = iota // less thinking, less reading and worse outcomes, with a new client
	Steady                       // nothing but the logging changes
	Improvement                  // Regression in reverse
	Dip                          // Regression, and a recovery with the next client
	ProjectShift                 // work moves to a project that always took less reading
)

// habits are how the model works, and how its user takes it.
type habits struct {
	readsPerEdit float64
	thinking     float64 // characters in a block

	writes, blind                         float64 // shares of changes
	loops, admissions, errors, interrupts float64 // for each tool call
	shortcuts                             float64 // for each change
	stops, frustration                    float64 // for each turn
}

// Where the public report anthropics/claude-code#42796 gives a figure, these follow it.
var (
	careful = habits{
		readsPerEdit: 6.6, thinking: 1500, writes: 0.049, blind: 0.06,
		loops: 0.008, admissions: 0.001, errors: 0.03, interrupts: 0.0009,
		shortcuts: 0.03, stops: 0.005, frustration: 0.04,
	}
	careless = habits{
		readsPerEdit: 2, thinking: 450, writes: 0.10, blind: 0.34,
		loops: 0.021, admissions: 0.005, errors: 0.06, interrupts: 0.0059,
		shortcuts: 0.07, stops: 0.07, frustration: 0.13,
	}
)

// When things happen, as fractions of the history.
const (
	instructionsAt = 0.27 // the user edits CLAUDE.md, to no effect
	changeAt       = 0.56
	recoveryAt     = 0.8
)

// A client is a version of Claude Code, and how it logs.
type client struct {
	from    float64
	version string
	hidden  float64 // the share of sessions whose thinking is hidden
	shell   bool    // it has no search tools
}

var clients = [...]client{
	{0, "2.1.63", 0, false},
	{0.12, "2.1.69", 0.5, false},
	{0.22, "2.1.81", 1, false},
	{changeAt, "2.1.98", 1, false},
	{recoveryAt, "2.1.117", 1, true},
}

// A project has its own files, and takes more or less reading than the others.
type project struct {
	dir, extension, test string
	reading              float64
}

var (
	api     = project{"/home/dev/orders-api", ".go", "go test ./... 2>&1 | tail -20", 1.1}
	web     = project{"/home/dev/storefront", ".ts", "npm test 2>&1 | tail -20", 0.95}
	jobs    = project{"/home/dev/nightly-jobs", ".py", "pytest -q | tail -20", 0.85}
	content = project{"/home/dev/handbook", ".md", "npm run build > /tmp/build.log", 0.3}
)

// A day is all that holds for one day's sessions.
type day struct {
	habits
	client       client
	instructions string    // what CLAUDE.md says
	projects     []project // each as often as it is worked on

	// How the day's work differs from the usual, in logarithms. Each is an AR(1)
	// process: it carries over in part to the next day, as real work does.
	readingNoise, thinkingNoise float64
}

// reached reports whether the day with an index is a fraction of the way through.
func (o Options) reached(fraction float64, i int) bool { return i >= int(fraction*float64(o.Days)) }

// advance turns a day into the next, which has the given index.
func (o Options) advance(d *day, i int, dice dice) {
	d.readingNoise = 0.25*d.readingNoise + 0.13*dice.NormFloat64()
	d.thinkingNoise = 0.25*d.thinkingNoise + 0.13*dice.NormFloat64()
	for _, c := range clients {
		if o.reached(c.from, i) {
			d.client = c
		}
	}
	d.instructions = "Run the tests before you commit."
	if o.reached(instructionsAt, i) {
		d.instructions += " Keep commit subjects short."
	}
	d.habits = careful
	d.projects = []project{api, api, api, web, web, jobs}
	s, changed := o.Scenario, o.reached(changeAt, i)
	switch {
	case s == Regression && changed, s == Improvement && !changed, s == Dip && changed && !o.reached(recoveryAt, i):
		d.habits = careless
	case s == ProjectShift && changed:
		d.projects = []project{api, content, content, content, content, content}
	case s == ProjectShift:
		d.projects = []project{api, api, api, api, api, content}
	}
}
