package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"cc-canary/internal/plaintext"
	"cc-canary/internal/shell"
	"cc-canary/internal/transcript"
	"cc-canary/internal/transcript/archive"
	"cc-canary/internal/transcript/logdir"

	"cc-canary/internal/canary/catalog"
	"cc-canary/internal/canary/history"
	"cc-canary/internal/canary/scan"
)

// The most lines of one kind that a command prints beside its result.
const troublesShown = 4

// troubles words the first few things that went wrong in a scan. They name files,
// so they are for the terminal and the brief, never for a report.
func troubles(in *scan.Input) []catalog.Message {
	lines := describeAll(in.Problems[:min(len(in.Problems), troublesShown)])
	rest := len(in.Problems) - troublesShown
	if rest > 0 {
		lines = append(lines, catalog.New("scan.more_faults", "n", rest))
	}
	return append(lines, describeAll(in.Warnings[:min(len(in.Warnings), troublesShown)])...)
}

// warnOfTroubles prints a scan's troubles on stderr.
func (e *env) warnOfTroubles(lang *catalog.Language, in *scan.Input) {
	for _, trouble := range troubles(in) {
		e.warn("%s", plaintext.Printable(lang.Say(trouble)))
	}
}

func describeAll[E error](errs []E) []catalog.Message {
	return catalog.Each(errs, func(err E) catalog.Message { return describe(err) })
}

// describe words a scan's problem or warning. What only the system words stays English.
func describe(err error) catalog.Message {
	switch err := err.(type) { //nolint:errorlint // Each is worded with its own cause.
	case history.Warning:
		return catalog.New("history.warning."+catalog.Slug(err.Kind),
			"path", err.Path, "quoted", shell.Quote(err.Path), "folder", err.Folder, "reason", describe(err.Err))
	case scan.Problem:
		return catalog.New("doctor.item", "name", err.Path, "value", describe(err.Err))
	case scan.SkippedLinesError:
		return describeFaults(&err.Faults)
	case archive.UnpackError:
		return catalog.New("scan.not_unpacked", "reason", describe(err.Err))
	}
	switch {
	case err == nil:
		return catalog.Message{}
	case errors.Is(err, fs.ErrNotExist):
		return catalog.New("doctor.folder.absent")
	case errors.Is(err, logdir.ErrBrokenLink):
		return catalog.New("scan.broken_link")
	case errors.Is(err, logdir.ErrNotRegular):
		return catalog.New("scan.not_regular")
	case errors.Is(err, transcript.ErrUTF16):
		return catalog.New("scan.utf16")
	case errors.Is(err, archive.ErrTooLarge):
		return catalog.New("scan.too_large", "megabytes", archive.MinLimit>>20, "ratio", archive.MaxRatio)
	case errors.Is(err, scan.ErrPostponed):
		return catalog.New("scan.postponed")
	}
	return catalog.Plain(cause(err).Error())
}

// describeFaults says which of a file's lines were skipped, and why.
func describeFaults(f *transcript.Faults) catalog.Message {
	const (
		megabytes = transcript.MaxLine >> 20
		depth     = transcript.MaxDepth
		blocks    = transcript.MaxBlocks
	)
	line := catalog.Plain(strconv.FormatInt(f.FirstBad, 10)) // As an editor takes it, without separators.
	switch {
	case f.Damaged+f.Oversized > 1:
		return catalog.New("scan.skipped_lines", "line", line, "kinds", catalog.And(
			catalog.New("scan.damaged_lines", "lines", catalog.Some(f.Damaged)),
			catalog.New("scan.oversized_lines", "lines", catalog.Some(f.Oversized), "megabytes", megabytes, "depth", depth, "blocks", blocks)))
	case f.Damaged == 1:
		return catalog.New("scan.damaged_line", "line", line)
	}
	return catalog.New("scan.oversized_line", "line", line, "megabytes", megabytes, "depth", depth, "blocks", blocks)
}

// explainNoLogs adds what went wrong in a scan that found nothing to its error.
func explainNoLogs(err error) error {
	none, ok := errors.AsType[*scan.NoLogsError](err)
	if ok {
		for _, trouble := range troubles(&none.Input) {
			err = fmt.Errorf("%w\n%s", err, trouble)
		}
	}
	return err
}
