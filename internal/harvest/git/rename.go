package git

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"
)

// maxRenames is how many renames in a row Renamed follows.
const maxRenames = 10

// Renamed returns the latest name of each of paths that was renamed in the
// history of tips, or is renamed in the index. A path may be a folder. The file
// may have been deleted under its new name since.
func (r *Repo) Renamed(ctx context.Context, paths []string, tips ...ID) (map[string]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	staged, err := r.run(ctx, "diff", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", "--no-relative")
	if err != nil {
		return nil, err
	}
	renamed := map[string]string{}
	following := map[string]string{} // the name so far, by the name that was asked for
	for _, path := range paths {
		following[path] = path
	}
	for round := 0; round < maxRenames && len(following) > 0; round++ {
		// The paths pick the commits, and the whole of each shows where they went.
		span := Span{Tips: tips, Paths: slices.Collect(maps.Values(following))}
		committed, err := r.log(ctx, span, "--format=", "--full-diff", "-M", "--diff-filter=R", "--name-status", "-z")
		if err != nil {
			return nil, err
		}
		moves := fields(staged + committed)
		for path, name := range following {
			next := destination(moves, name)
			if next == "" || next == path {
				delete(following, path)
				continue
			}
			renamed[path] = next
			following[path] = next
		}
	}
	return renamed, nil
}

// FormerNames returns the names from which HEAD's commits since the given time
// have renamed the file at path.
func (r *Repo) FormerNames(ctx context.Context, path string, since time.Time) ([]string, error) {
	out, err := r.log(ctx, Span{Tips: []ID{"HEAD"}, Since: since, Paths: []string{path}}, "--format=", "--follow", "-M", "--diff-filter=R", "--name-status", "-z")
	var names []string
	for moves := fields(out); len(moves) >= 3; moves = moves[3:] {
		names = append(names, moves[1])
	}
	return names, err
}

// destination returns where the first of moves that concerns path took it, or
// "". Each move is three fields: a status, the old name and the new.
func destination(moves []string, path string) string {
	for ; len(moves) >= 3; moves = moves[3:] {
		from, to := moves[1], moves[2]
		if from == path {
			return to
		}
		inside, ok := strings.CutPrefix(from, path+"/")
		if folder, kept := strings.CutSuffix(to, "/"+inside); ok && kept {
			return folder
		}
	}
	return ""
}
