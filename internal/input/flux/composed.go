package flux

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"nodefit.dev/nodefit/internal/input/tree"
)

// composed is an artifact that is put together from parts of other trees. Nothing is copied, so a file still shows
// as the user's own and only what is applied is read.
type composed struct {
	// root shows the names that no mount covers.
	root tree.Tree
	// mounts are in the order of copying: a later file replaces an earlier one, and folders merge.
	mounts []mount
}

// mount shows a file or folder of a source under another name.
type mount struct {
	source   tree.Tree
	from, to string
	// excludes may be nil. It is asked of names in the source.
	excludes func(name string) bool
}

func (c *composed) add(m mount) { c.mounts = append(c.mounts, m) }

// sourceName returns the name in the source, if the mount covers a name of the artifact.
func (m mount) sourceName(name string) (string, bool) {
	relative, covered := below(m.to, name)
	if !covered {
		return "", false
	}
	if m.excludes != nil {
		for step := relative; step != "."; step = path.Dir(step) {
			if m.excludes(path.Join(m.from, step)) {
				return "", false
			}
		}
	}
	return path.Join(m.from, relative), true
}

// find returns the last source that has a name.
func (c *composed) find(name string) (tree.Tree, string, fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, "", nil, &fs.PathError{Op: "open", Path: name, Err: tree.ErrOutside}
	}
	for _, m := range slices.Backward(c.mounts) {
		inSource, covered := m.sourceName(name)
		if !covered {
			continue
		}
		info, err := m.source.Stat(inSource)
		if !errors.Is(err, fs.ErrNotExist) {
			return m.source, inSource, info, err
		}
	}
	return nil, "", nil, notExist(c, name)
}

// File implements tree.Tree.
func (c *composed) File(name string) tree.File {
	var missing []tree.File
	for _, m := range slices.Backward(c.mounts) {
		inSource, covered := m.sourceName(name)
		if !covered {
			continue
		}
		if tree.Exists(m.source, inSource) {
			return m.source.File(inSource)
		}
		missing = append(missing, m.source.File(inSource))
	}
	if len(missing) > 0 {
		return missing[0]
	}
	return c.root.File(name)
}

// Stat implements fs.StatFS.
func (c *composed) Stat(name string) (fs.FileInfo, error) {
	_, _, info, err := c.find(name)
	if err == nil {
		return renamed{FileInfo: info, name: path.Base(name)}, nil
	}
	holdsMount := slices.ContainsFunc(c.mounts, func(m mount) bool { return strings.HasPrefix(m.to, name+"/") })
	if name == "." || holdsMount {
		return madeDir(path.Base(name)), nil
	}
	return nil, err
}

// Open implements fs.FS.
func (c *composed) Open(name string) (fs.File, error) {
	if info, err := c.Stat(name); err == nil && info.IsDir() {
		return openDir(c, name, info)
	}
	source, inSource, _, err := c.find(name)
	if err != nil {
		return nil, err
	}
	return source.Open(inSource)
}

// ReadFile implements fs.ReadFileFS.
func (c *composed) ReadFile(name string) ([]byte, error) {
	source, inSource, _, err := c.find(name)
	if err != nil {
		return nil, err
	}
	return source.ReadFile(inSource)
}

// ReadDir implements fs.ReadDirFS.
func (c *composed) ReadDir(dir string) ([]fs.DirEntry, error) {
	if _, err := c.Stat(dir); err != nil {
		return nil, err
	}
	byName := map[string]fs.DirEntry{}
	for _, m := range c.mounts {
		entries, err := m.entriesIn(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			byName[entry.Name()] = entry
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b fs.DirEntry) int {
		return strings.Compare(a.Name(), b.Name())
	}), nil
}

// entriesIn returns what the mount puts in a folder of the artifact.
func (m mount) entriesIn(dir string) ([]fs.DirEntry, error) {
	if inSource, covered := m.sourceName(dir); covered {
		if !isDir(m.source, inSource) {
			return nil, nil
		}
		entries, err := m.source.ReadDir(inSource)
		return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
			return m.excludes != nil && m.excludes(path.Join(inSource, entry.Name()))
		}), err
	}
	relative, leadsToMount := below(dir, m.to)
	if !leadsToMount {
		return nil, nil
	}
	if step, _, isDeeper := strings.Cut(relative, "/"); isDeeper {
		return []fs.DirEntry{fs.FileInfoToDirEntry(madeDir(step))}, nil
	}
	info, err := m.source.Stat(m.from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return []fs.DirEntry{fs.FileInfoToDirEntry(renamed{FileInfo: info, name: relative})}, nil
}

func notExist(files tree.Tree, name string) error {
	return &fs.PathError{Op: "open", Path: files.File(name).Path, Err: fs.ErrNotExist}
}

// renamed is a file under the name of its copy.
type renamed struct {
	fs.FileInfo
	name string
}

func (r renamed) Name() string { return r.name }

// madeDir is a folder that exists only because something is mounted below it.
type madeDir string

func (d madeDir) Name() string     { return string(d) }
func (madeDir) Size() int64        { return 0 }
func (madeDir) Mode() fs.FileMode  { return fs.ModeDir | 0o755 }
func (madeDir) ModTime() time.Time { return time.Time{} }
func (madeDir) IsDir() bool        { return true }
func (madeDir) Sys() any           { return nil }

// dirFile is an open folder whose entries are not those on disk.
type dirFile struct {
	info    fs.FileInfo
	entries []fs.DirEntry
}

func openDir(files tree.Tree, name string, info fs.FileInfo) (fs.File, error) {
	entries, err := files.ReadDir(name)
	if err != nil {
		return nil, err
	}
	return &dirFile{info: info, entries: entries}, nil
}

func (d *dirFile) Stat() (fs.FileInfo, error) { return d.info, nil }
func (d *dirFile) Read([]byte) (int, error)   { return 0, fs.ErrInvalid }
func (d *dirFile) Close() error               { return nil }

// ReadDir implements fs.ReadDirFile.
func (d *dirFile) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(d.entries) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.entries) {
		n = len(d.entries)
	}
	entries := d.entries[:n]
	d.entries = d.entries[n:]
	return entries, nil
}
