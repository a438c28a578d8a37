package scan

import (
	"errors"
	"strconv"

	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/report/text"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/archive"
	"cc-canary/internal/transcript/logdir"
)

// add adds a file to the figures.
func (in *Input) add(f *file) {
	in.Files++
	if f.Err != nil {
		in.addUnreadable(f.Path(), f.Err)
		return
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
		in.Problems = append(in.Problems, Problem{f.Path(), describeFaults(faults)})
	}
}

func (in *Input) addUnreadable(path string, err error) {
	in.UnreadableFiles++
	in.Problems = append(in.Problems, Problem{path, describeError(err)})
}

// describeError says why a file or folder was not read.
func describeError(err error) text.Message {
	_, packed := errors.AsType[unpackError](err)
	switch {
	case errors.Is(err, logdir.ErrBrokenLink):
		return text.New("scan.broken_link")
	case errors.Is(err, logdir.ErrNotRegular):
		return text.New("scan.not_regular")
	case errors.Is(err, transcript.ErrUTF16):
		return text.New("scan.utf16")
	case errors.Is(err, archive.ErrTooLarge):
		return text.New("scan.too_large", "megabytes", archive.MinLimit>>20, "ratio", archive.MaxRatio)
	case packed:
		return text.New("scan.not_unpacked", "reason", history.Reason(err))
	}
	return text.Plain(history.Reason(err))
}

// describeFaults says which of a file's lines were skipped, and why.
func describeFaults(f *transcript.Faults) text.Message {
	const (
		megabytes = transcript.MaxLine >> 20
		depth     = transcript.MaxDepth
		blocks    = transcript.MaxBlocks
	)
	line := text.Plain(strconv.FormatInt(f.FirstBad, 10)) // As an editor takes it, without separators.
	switch {
	case f.Damaged+f.Oversized > 1:
	case f.Damaged == 1:
		return text.New("scan.damaged_line", "line", line)
	default:
		return text.New("scan.oversized_line", "line", line, "megabytes", megabytes, "depth", depth, "blocks", blocks)
	}
	var kinds []text.Message
	if f.Damaged > 0 {
		kinds = append(kinds, text.New("scan.damaged_lines", "lines", f.Damaged))
	}
	if f.Oversized > 0 {
		kinds = append(kinds, text.New("scan.oversized_lines", "lines", f.Oversized, "megabytes", megabytes, "depth", depth, "blocks", blocks))
	}
	return text.New("scan.skipped_lines", "line", line, "kinds", kinds)
}
