package quota

import (
	"time"

	"github.com/goccy/go-json"

	"cc-canary/internal/canary/history"
)

// A Status is what the client gives a status line, as far as it bears on limits.
type Status struct {
	Transcript string `json:"transcript_path"`
	// Each meter is decoded apart, so that a damaged one spoils no other.
	Meters map[string]json.RawMessage `json:"rate_limits"`
}

// Readings returns the meters that are there and whole. They are dated by the session's
// last reply, as the status line runs again with the same figures while nothing happens.
func (s *Status) Readings(lastReply time.Time) []history.Reading {
	var readings []history.Reading
	for _, limit := range []string{FiveHour, SevenDay} {
		meter := struct {
			Percent float64 `json:"used_percentage"`
			Resets  float64 `json:"resets_at"`
		}{Percent: -1}
		err := json.Unmarshal(s.Meters[limit], &meter)
		if err == nil && 0 <= meter.Percent && meter.Percent <= 100 {
			readings = append(readings, history.Reading{Seconds: lastReply.Unix(), Limit: limit, Percent: meter.Percent, Resets: int64(meter.Resets)})
		}
	}
	return readings
}

// Dated reports whether a reading's time falls in the window that it is of. An hour is
// allowed for a reset that was rounded up.
func Dated(r history.Reading) bool {
	return r.Seconds < r.Resets && r.Resets-r.Seconds <= windowSeconds(r.Limit)+hour
}

// Full returns when a meter will reach its limit at the present pace, unless it resets first.
// The five-hour pace is that of the last hour's readings. The weekly one is that of the whole
// week so far, nights included, and so is the five-hour one without such readings.
func Full(now history.Reading, earlier []history.Reading) (at time.Time, ok bool) {
	length := windowSeconds(now.Limit)
	shortest := length / 30 // 10 minutes, or 5.6 hours: less is a burst and no pace
	from := history.Reading{Seconds: now.Resets - length}
	for _, r := range history.MergeReadings(earlier) {
		age := now.Seconds - r.Seconds
		if r.Limit == now.Limit && r.Resets == now.Resets && shortest <= age && age <= hour {
			from = r
			break
		}
	}
	elapsed, rise := now.Seconds-from.Seconds, now.Percent-from.Percent
	if !Dated(now) || elapsed < shortest || rise <= 0 || now.Percent >= 100 {
		return time.Time{}, false
	}
	left := (100 - now.Percent) / rise * float64(elapsed)
	return time.Unix(now.Seconds+int64(left), 0), left < float64(now.Resets-now.Seconds)
}
