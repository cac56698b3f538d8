package input

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"nodefit.dev/nodefit/internal/input/files"
)

// CheckExclude refuses a malformed pattern, which would leave out nothing.
func CheckExclude(pattern string) error {
	if !doublestar.ValidatePattern(filepath.ToSlash(pattern)) {
		return fmt.Errorf("%q is not a valid exclude pattern", pattern)
	}
	return nil
}

// excluder matches the patterns of --exclude against the paths below one named folder.
type excluder struct {
	patterns []string
	folder   string
	// folderInProject is the folder's path from the root of its repository, or else from the working directory.
	folderInProject string
}

func newExcluder(patterns []string, folder string) excluder {
	e := excluder{patterns: patterns, folder: folder}
	if len(patterns) == 0 {
		return e
	}
	identity := files.Identity(folder)
	e.folderInProject = filepath.Base(identity)
	for _, root := range []string{files.RepositoryRoot(folder), files.Identity(".")} {
		if relative, inside := files.Within(identity, root); root != "" && inside {
			e.folderInProject = relative
			break
		}
	}
	return e
}

func (e excluder) excludes(path string) bool {
	if len(e.patterns) == 0 {
		return false
	}
	below, _ := filepath.Rel(e.folder, path) // the walk made the path from the folder
	inProject := filepath.Join(e.folderInProject, below)
	for _, pattern := range e.patterns {
		if isAbsolute(pattern) {
			if matchesWhole(pattern, path) {
				return true
			}
			continue
		}
		if matchesEnd(pattern, inProject) {
			return true
		}
		// With **, the path as it was typed could match by a folder far above the project, as /ci/test/repo does test/**.
		mayMatchAbove := strings.Contains(pattern, "**") && filepath.IsLocal(pattern)
		if !mayMatchAbove && matchesEnd(pattern, path) {
			return true
		}
	}
	return false
}

// excludesWithin also asks about the folders that hold the path, as a walk would have. The path need not lie in the named folder.
func (e excluder) excludesWithin(path string) bool {
	if len(e.patterns) == 0 || !files.Exists(path) {
		return false
	}
	named := files.Identity(e.folder)
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, holdsNamed := files.Within(named, files.Identity(path)); holdsNamed {
			return false
		}
		if e.excludes(path) {
			return true
		}
	}
	return false
}

func isAbsolute(pattern string) bool {
	return strings.HasPrefix(filepath.ToSlash(pattern), "/")
}

func matchesWhole(pattern, path string) bool {
	absolute, _ := filepath.Abs(path) // with no working directory, nothing matches
	return doublestar.MatchUnvalidated(filepath.ToSlash(filepath.Clean(pattern)), filepath.ToSlash(absolute))
}

// matchesEnd matches a pattern against the end of a path, a whole name at a time.
func matchesEnd(pattern, path string) bool {
	pattern = filepath.ToSlash(filepath.Clean(pattern))
	path = strings.TrimPrefix(filepath.ToSlash(path), "/")
	return doublestar.MatchUnvalidated("**/"+pattern, path)
}
