package tree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
)

// Folder is a tree on disk.
type Folder struct {
	// dir is the root as the user would write it, and root its identity.
	dir  string
	root string
	// address stands for dir in a download.
	address string
	drafts  install.Drafts
	onRead  func(identity string)
}

// Own returns a folder of the user's. OnRead, which may be nil, is told of each file that is read.
func Own(dir string, drafts install.Drafts, onRead func(identity string)) *Folder {
	return &Folder{dir: dir, root: files.Identity(dir), drafts: drafts, onRead: onRead}
}

// Fetched returns a folder of the cache, whose files are shown below an address.
func Fetched(dir, address string) *Folder {
	return &Folder{dir: dir, root: files.Identity(dir), address: address}
}

// File implements Tree.
func (f *Folder) File(name string) File {
	switch {
	case f.address == "":
		return File{Path: filepath.Join(f.dir, filepath.FromSlash(name))}
	case name == ".":
		return File{Path: f.address, Fetched: true}
	}
	return File{Path: f.address + "//" + name, Fetched: true}
}

// resolve follows links, and refuses what lies outside the root.
func (f *Folder) resolve(name string) (string, error) {
	if !fs.ValidPath(name) {
		return "", f.failure(name, ErrOutside)
	}
	target, err := filepath.EvalSymlinks(filepath.Join(f.root, filepath.FromSlash(name)))
	if err != nil {
		return "", f.failure(name, err)
	}
	relative, inside := files.Within(target, f.root)
	// CI systems keep their token in .git/config.
	if !inside || slices.Contains(strings.Split(filepath.ToSlash(relative), "/"), ".git") {
		return "", f.failure(name, ErrOutside)
	}
	return target, nil
}

// failure names the file as the user knows it.
func (f *Folder) failure(name string, err error) error {
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		err = onDisk.Err
	}
	if located, ok := errors.AsType[*object.Error](err); ok {
		err = errors.New(located.Cause)
	}
	return &fs.PathError{Op: "open", Path: f.File(name).Path, Err: err}
}

// Stat implements fs.StatFS.
func (f *Folder) Stat(name string) (fs.FileInfo, error) {
	target, err := f.resolve(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return nil, f.failure(name, err)
	}
	return renamed{FileInfo: info, name: path.Base(name)}, nil
}

// renamed is a link's target under the link's name.
type renamed struct {
	fs.FileInfo
	name string
}

func (r renamed) Name() string { return r.name }

// Open implements fs.FS. It gives the file as it is on disk; ReadFile also knows the drafts.
func (f *Folder) Open(name string) (fs.File, error) {
	target, err := f.resolve(name)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(target)
	if err != nil {
		return nil, f.failure(name, err)
	}
	return file, nil
}

// ReadDir implements fs.ReadDirFS. A link that cannot be followed stays a link, and reading it says why.
func (f *Folder) ReadDir(name string) ([]fs.DirEntry, error) {
	target, err := f.resolve(name)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(target)
	if err != nil {
		return nil, f.failure(name, err)
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" })
	for i, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			entries[i] = f.followLink(name, entry)
		}
	}
	return entries, nil
}

func (f *Folder) followLink(dir string, link fs.DirEntry) fs.DirEntry {
	name := path.Join(dir, link.Name())
	info, err := f.Stat(name)
	if err != nil {
		return link
	}
	// A walk would never end if the link led to a folder through which it came.
	target, _ := f.resolve(name) // Stat has resolved it
	for above := dir; ; above = path.Dir(above) {
		passed, _ := f.resolve(above)
		if _, loops := files.Within(passed, target); loops {
			return link
		}
		if above == "." {
			return fs.FileInfoToDirEntry(info)
		}
	}
}

// ReadFile implements fs.ReadFileFS. The bytes are not decoded.
func (f *Folder) ReadFile(name string) ([]byte, error) {
	info, err := f.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, f.failure(name, errors.New("not a regular file"))
	}
	target, _ := f.resolve(name) // Stat has resolved it
	if f.onRead != nil {
		f.onRead(target)
	}
	if draft, found := f.drafts.Of(target); found {
		return draft.After, nil
	}
	data, err := decode.InputBytes(target, nil)
	if err != nil {
		return nil, f.failure(name, err)
	}
	return data, nil
}
