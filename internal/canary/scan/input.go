package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/transcript"
)

// account adds files to the figures, and returns their logs.
func (in *Input) account(files []*file) []*history.Log {
	logs := make([]*history.Log, 0, len(files))
	for _, f := range files {
		if errors.Is(f.err, fs.ErrNotExist) {
			continue // The client's cleanup took it since it was listed.
		}
		in.Files++
		if f.log != nil {
			logs = append(logs, f.log)
		}
		if f.err != nil {
			in.UnreadableFiles++
			in.Problems = append(in.Problems, Problem{f.path, reason(f.err)})
			continue
		}
		faults := &f.log.Faults
		in.Bytes += f.Size
		in.Lines += faults.Lines
		in.DamagedLines += faults.Damaged
		in.OversizedLines += faults.Oversized
		for name, n := range faults.Unknown {
			if in.Unknown == nil {
				in.Unknown = map[string]int64{}
			}
			in.Unknown[name] += n
		}
		if faults.FirstBad != 0 {
			in.Problems = append(in.Problems, Problem{f.path, describe(faults)})
		}
	}
	return logs
}

// describe says which of a file's lines were skipped, and why.
func describe(f *transcript.Faults) string {
	const damaged = "damaged (cut off, not JSON, or without a valid time or token count)"
	oversized := fmt.Sprintf("over %d MB, %d levels deep or %d blocks long", transcript.MaxLine>>20, transcript.MaxDepth, transcript.MaxBlocks)
	switch {
	case f.Damaged+f.Oversized > 1:
	case f.Damaged == 1:
		return fmt.Sprintf("line %d is %s", f.FirstBad, damaged)
	default:
		return fmt.Sprintf("line %d is %s", f.FirstBad, oversized)
	}
	var kinds []string
	if f.Damaged > 0 {
		kinds = append(kinds, fmt.Sprintf("%d %s", f.Damaged, damaged))
	}
	if f.Oversized > 0 {
		kinds = append(kinds, fmt.Sprintf("%d %s", f.Oversized, oversized))
	}
	return fmt.Sprintf("lines skipped, the first being line %d: %s", f.FirstBad, strings.Join(kinds, ", "))
}
