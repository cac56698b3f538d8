// Package files reads and writes plain manifest files, and answers questions about paths.
package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"nodefit.dev/nodefit/internal/model/object"
)

// Identity is the same for every way of naming one file.
func Identity(path string) string {
	// The working directory may itself lie behind a link, so the path is made absolute first.
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return absolute // a pipe, or a file that does not exist yet
	}
	return resolved
}

// Exists reports whether there is a file or folder at the path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsYAML reports whether a name is that of a YAML or JSON file.
func IsYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// Within returns the path as seen from dir, if it is dir or lies below it. Both must be identities.
func Within(path, dir string) (relative string, inside bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// RepositoryRoot returns the root of the Git checkout that holds the path, or "" if there is none.
func RepositoryRoot(path string) string {
	for dir := Identity(path); ; dir = filepath.Dir(dir) {
		if Exists(filepath.Join(dir, ".git")) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// FromRepositoryRoot names a file as GitHub and GitLab do. A file in no checkout keeps its name.
func FromRepositoryRoot(path string) string {
	if !Exists(path) {
		return path
	}
	// The working directory's checkout comes first, because the file's own may be a submodule of it.
	for _, start := range []string{".", path} {
		root := RepositoryRoot(start)
		if relative, inside := Within(Identity(path), root); root != "" && inside {
			return relative
		}
	}
	return path
}

// IsGlob reports whether the path is a pattern. A file whose name merely looks like one is not.
func IsGlob(path string) bool {
	return strings.ContainsAny(path, "*?[{") && !Exists(path)
}

// Glob returns the sorted matches of a pattern, in which ** crosses folders. No match is an error.
func Glob(pattern string) ([]string, error) {
	matches, err := doublestar.FilepathGlob(pattern, doublestar.WithNoFollow())
	if err != nil {
		return nil, &object.Error{File: pattern, Cause: "not a valid pattern"}
	}
	if len(matches) == 0 {
		return nil, &object.Error{File: pattern, Cause: "the pattern matches nothing"}
	}
	slices.Sort(matches)
	return matches, nil
}
