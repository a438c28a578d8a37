package main

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/metric"
	"cc-canary/internal/canary/scan"
	"cc-canary/internal/price"
	"cc-canary/internal/shell"
)

// scopeFlags says which logs, days and projects a command is about. Every
// command that reports on logs embeds it, so a flag means the same in all.
type scopeFlags struct {
	Sources logFlags `embed:""`

	Until   date     `placeholder:"YYYY-MM-DD" help:"The window's last day."`
	Zone    zone     `placeholder:"ZONE" name:"tz" help:"The time zone that days and hours are counted in. Default: local."`
	Project string   `placeholder:"TEXT" help:"Only projects whose folder's path contains this."`
	Exclude []string `placeholder:"TEXT" sep:"none" help:"Leave out projects whose folder's path contains this. Repeatable."`
	Prices  string   `placeholder:"FILE" type:"path" help:"Add to and override the price table. Columns, separated by tabs: model, input, output, cache_read."`

	langFlag `embed:""`
}

// A scope is what the scope flags and a window come to on one computer, today.
type scope struct {
	scan     scan.Options // From is 0 for the window "all"
	zoneName string       // as --tz accepts it
	today    metric.Date
	filtered bool // some projects are left out
}

// resolve returns the scope of the window that ends on --until, or today.
func (f *scopeFlags) resolve(e *env, w window) (scope, error) {
	location, zoneName := f.Zone.resolve(e)
	s := scope{
		scan:     f.Sources.options(e),
		zoneName: zoneName,
		today:    metric.DateOf(e.now.In(location)),
		filtered: f.Project != "" || len(f.Exclude) > 0,
	}
	s.scan.Zone = location
	s.scan.Project = f.Project
	s.scan.Exclude = f.Exclude
	s.scan.Until = cmp.Or(metric.Date(f.Until), s.today)
	s.scan.From = w.start(s.scan.Until)
	var err error
	s.scan.Prices, err = readPrices(e, f.Prices)
	return s, err
}

// selection returns the flags that keep another command to the same logs, projects
// and days, each after a space. They hold names, so no report may have them.
func (f *scopeFlags) selection() string {
	var flags strings.Builder
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags.WriteString(" --" + name + "=" + shell.Quote(value))
			}
		}
	}
	add("logs", f.Sources.Logs...)
	add("project", f.Project)
	add("exclude", f.Exclude...)
	if f.Zone.given != nil {
		add("tz", f.Zone.given.String())
	}
	return flags.String()
}

// days returns the window's first and last day. "All" is as long as the logs, so
// that it gives the same report tomorrow; until is the flag.
func (s *scope) days(scanned *scan.Result, until date) (first, last metric.Date) {
	days := scanned.Days
	switch {
	case s.scan.From != 0:
		return s.scan.From, s.scan.Until
	case len(days) == 0:
		return s.scan.Until, s.scan.Until
	default:
		return days[0].Date, cmp.Or(metric.Date(until), days[len(days)-1].Date)
	}
}

// readPrices returns the list prices, with those in the file at path if one is given.
func readPrices(e *env, path string) (price.Table, error) {
	if path == "" {
		return price.Table{}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return price.Table{}, fmt.Errorf("--prices: %w", err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	table, unused, err := price.Parse(file)
	if err != nil {
		return price.Table{}, fmt.Errorf("--prices %s: %w", path, err)
	}
	for _, column := range unused {
		e.warn("--prices %s: the column %q is not used: all prices follow from input, output and cache_read", path, column)
	}
	return table, nil
}

// langFlag is embedded by every command that writes for people.
type langFlag struct {
	Lang language `placeholder:"${languages}" help:"The language to write in, or a list to take the first known one from: fr,en. Default: that of your locale, else English."`
}

// A language is that of the locale unless another was given.
type language struct{ given *catalog.Language }

// UnmarshalText takes the first of the tags that has a catalogue. With "fr,en", a
// skill can ask for the user's language without knowing which there are.
func (l *language) UnmarshalText(tags []byte) (err error) {
	for tag := range strings.SplitSeq(string(tags), ",") {
		l.given, err = catalog.Load(tag)
		if err == nil {
			break
		}
	}
	return err
}

// resolve returns the given language, else the locale's, else English.
func (l language) resolve(e *env) *catalog.Language {
	if l.given != nil {
		return l.given
	}
	// POSIX gives the variables this order.
	local, err := catalog.Load(cmp.Or(e.getenv("LC_ALL"), e.getenv("LC_MESSAGES"), e.getenv("LANG")))
	if err == nil {
		return local
	}
	return catalog.English()
}

// A window is a number of days, or 0 for all.
type window int

// UnmarshalText implements encoding.TextUnmarshaler.
func (w *window) UnmarshalText(text []byte) error {
	s := strings.ToLower(strings.TrimSpace(string(text)))
	if s == "all" {
		*w = 0
		return nil
	}
	days, err := strconv.ParseInt(strings.TrimSuffix(s, "d"), 10, 32)
	if err != nil || days < 1 {
		return fmt.Errorf("%q is not a window: use 7d, 14d, 30d, 60d, 90d, 180d, any other number of days, or all", text)
	}
	*w = window(days)
	return nil
}

// start returns the first day of the window that ends on until, or 0 for all.
func (w window) start(until metric.Date) metric.Date {
	if w == 0 {
		return 0
	}
	return max(until-metric.Date(w)+1, 0)
}

// A date is 0 unless it was given.
type date metric.Date

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *date) UnmarshalText(text []byte) error {
	parsed, err := metric.ParseDate(strings.TrimSpace(string(text)))
	if err == nil && parsed <= 0 {
		return fmt.Errorf("%s is before any log: write a later date as YYYY-MM-DD", text)
	}
	*d = date(parsed)
	return err
}

// A zone is the local one unless another was given.
type zone struct{ given *time.Location }

// UnmarshalText implements encoding.TextUnmarshaler.
func (z *zone) UnmarshalText(text []byte) error {
	name := strings.TrimSpace(string(text))
	switch strings.ToLower(name) {
	case "local":
		z.given = nil
		return nil
	case "utc":
		name = "UTC"
	}
	location, err := time.LoadLocation(name)
	if err == nil && name != "" {
		z.given = location
		return nil
	}
	t, err := time.Parse("-07:00", strings.TrimPrefix(name, "UTC"))
	if err == nil {
		_, offset := t.Zone()
		z.given = time.FixedZone(offsetName(t), offset)
		return nil
	}
	return fmt.Errorf("%q is not a time zone: use an IANA name such as Europe/Madrid or Asia/Tokyo, UTC, local, or an offset such as UTC+09:00", text)
}

// resolve returns the zone, and a name for it that --tz accepts.
func (z zone) resolve(e *env) (*time.Location, string) {
	if z.given != nil {
		return z.given, z.given.String()
	}
	// Go calls the local zone "Local", so the name comes from where Go got the
	// zone: a variable or a link, either of which can be a path.
	name := strings.TrimPrefix(e.getenv("TZ"), ":")
	if name == "" {
		name, _ = os.Readlink("/etc/localtime")
	}
	_, short, ok := strings.Cut(name, "zoneinfo/")
	if ok {
		name = short
	}
	location, err := time.LoadLocation(name)
	if err == nil && name != "" && offsetName(e.now.In(location)) == offsetName(e.now) {
		return e.now.Location(), strings.Replace(name, "Etc/UTC", "UTC", 1)
	}
	return e.now.Location(), offsetName(e.now)
}

func offsetName(t time.Time) string { return strings.TrimSuffix(t.Format("UTC-07:00"), "+00:00") }
