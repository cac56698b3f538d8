package flux

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/tree"
)

var (
	versionControlFiles = gitignore.NewMatcher(sourceignore.VCSPatterns(nil))
	ignoredByDefault    = gitignore.NewMatcher(sourceignore.DefaultPatterns(nil))
)

// ignoring is a tree less what source-controller leaves out of an artifact.
// It reads only the .sourceignore files above the names that it is asked for.
type ignoring struct {
	tree.Tree
	// own are the patterns of the source's ignore field, which come last.
	own []gitignore.Pattern
	// usesDefaults is false if the source has any pattern, in whatever folder.
	usesDefaults func() bool

	mutex sync.Mutex
	// patterns holds, for each folder, those of its .sourceignore after those of the folders above.
	patterns map[string][]gitignore.Pattern
}

func withoutIgnored(files tree.Tree, ignore string) *ignoring {
	t := &ignoring{
		Tree:     files,
		own:      sourceignore.ReadPatterns(strings.NewReader(ignore), nil),
		patterns: map[string][]gitignore.Pattern{},
	}
	t.usesDefaults = sync.OnceValue(func() bool { return !t.hasPatterns(".") })
	return t
}

// withoutDefaults leaves out only what Flux does by default, as for a generated artifact.
func withoutDefaults(files tree.Tree) *ignoring {
	return &ignoring{Tree: files, usesDefaults: func() bool { return true }}
}

// Stat implements fs.StatFS.
func (t *ignoring) Stat(name string) (fs.FileInfo, error) {
	info, err := t.Tree.Stat(name)
	if err != nil {
		return nil, err
	}
	if !t.keeps(name, info.IsDir()) {
		return nil, notExist(t, name)
	}
	return info, nil
}

// Open implements fs.FS.
func (t *ignoring) Open(name string) (fs.File, error) {
	info, err := t.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return openDir(t, name, info)
	}
	return t.Tree.Open(name)
}

// ReadFile implements fs.ReadFileFS.
func (t *ignoring) ReadFile(name string) ([]byte, error) {
	if _, err := t.Stat(name); err != nil {
		return nil, err
	}
	return t.Tree.ReadFile(name)
}

// ReadDir implements fs.ReadDirFS.
func (t *ignoring) ReadDir(name string) ([]fs.DirEntry, error) {
	if _, err := t.Stat(name); err != nil {
		return nil, err
	}
	entries, err := t.Tree.ReadDir(name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return !t.keeps(path.Join(name, entry.Name()), entry.IsDir())
	}), err
}

// keeps reports whether a file or folder is in the artifact.
func (t *ignoring) keeps(name string, isDir bool) bool {
	if name == "." || !t.matches(name, isDir) {
		return true
	}
	if !isDir {
		return false
	}
	// Unlike Git, Flux lets a pattern bring back a file whose folder is ignored.
	entries, _ := t.Tree.ReadDir(name) // a folder that is ignored need not be readable
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return t.keeps(path.Join(name, entry.Name()), entry.IsDir())
	})
}

func (t *ignoring) matches(name string, isDir bool) bool {
	steps := strings.Split(name, "/")
	patterns := slices.Concat(t.patternsIn(path.Dir(name)), t.own)
	for _, pattern := range slices.Backward(patterns) {
		if result := pattern.Match(steps, isDir); result != gitignore.NoMatch {
			return result == gitignore.Exclude
		}
	}
	if versionControlFiles.Match(steps, isDir) {
		return true
	}
	return len(patterns) == 0 && ignoredByDefault.Match(steps, isDir) && t.usesDefaults()
}

func (t *ignoring) patternsIn(dir string) []gitignore.Pattern {
	if t.patterns == nil {
		return nil
	}
	t.mutex.Lock()
	patterns, known := t.patterns[dir]
	t.mutex.Unlock()
	if known {
		return patterns
	}

	patterns = t.readPatterns(dir)
	if dir != "." {
		patterns = slices.Concat(t.patternsIn(path.Dir(dir)), patterns)
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.patterns[dir] = patterns
	return patterns
}

func (t *ignoring) readPatterns(dir string) []gitignore.Pattern {
	data, err := t.Tree.ReadFile(path.Join(dir, sourceignore.IgnoreFile))
	if err != nil {
		return nil
	}
	if text, err := decode.TextOf(sourceignore.IgnoreFile, data); err == nil {
		data = text.UTF8
	}
	var domain []string
	if dir != "." {
		domain = strings.Split(dir, "/")
	}
	return sourceignore.ReadPatterns(bytes.NewReader(data), domain)
}

// hasPatterns searches a folder and all below it.
func (t *ignoring) hasPatterns(dir string) bool {
	entries, _ := t.Tree.ReadDir(dir) // what cannot be listed is reported if it is ever read
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if entry.IsDir() {
			return t.hasPatterns(path.Join(dir, entry.Name()))
		}
		return entry.Name() == sourceignore.IgnoreFile && len(t.readPatterns(dir)) > 0
	})
}
