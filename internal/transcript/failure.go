package transcript

import (
	"slices"
	"strings"
)

// The client logs a request that failed in two ways: a system line for each time
// that it tries again, and a reply of its own making when it gives up. Either is
// an APIError only if the fault may be the service's. A status of 4xx is not: that
// is the user's limit, login or prompt.

func isUsersFault(status int64) bool { return status >= 400 && status < 500 }

// retry visits the system line "api_error".
func (d *decoder) retry() bool {
	failure := decodeRaw[struct {
		Status        int64 `json:"status"`
		IsNetworkDown bool  `json:"isNetworkDown"`
	}](d.wire.Error)
	if failure.IsNetworkDown || isUsersFault(failure.Status) {
		return true
	}
	return d.emit(APIError, "")
}

// syntheticReply visits the client's own notice, if it is of a failed request.
func (d *decoder) syntheticReply() {
	w := &d.wire
	if !w.IsAPIErrorMessage || isUsersFault(w.APIErrorStatus) {
		return
	}
	// Older clients give neither a status nor a kind, only the text.
	kind := decodeRaw[string](w.Error)
	text := textOf(w.Message.Content)
	unexplained := slices.Contains([]string{"", "unknown"}, kind) &&
		startsWithAny(text, []string{"API Error", "Request timed out"}) &&
		!strings.HasPrefix(text, "API Error: 4") && !strings.Contains(text, "aborted")
	if kind == "server_error" || unexplained {
		d.emit(APIError, "")
	}
}
