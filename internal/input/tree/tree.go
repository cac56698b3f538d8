// Package tree gives the files of a source as a GitOps controller sees them: from a root that no path or link can leave.
package tree

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// Tree is the files of a checkout, of a download, or of an artifact that is put together from others.
// Names are those of io/fs. Links are followed, and ReadDir lists what they lead to.
type Tree interface {
	fs.StatFS
	fs.ReadDirFS
	fs.ReadFileFS
	// File says how a name is shown. The file need not exist.
	File(name string) File
}

// File is a file or folder of a tree, as the user knows it.
type File struct {
	// Path is the path that the user would open, or an address.
	Path string
	// Fetched means that Path is an address. Such a file is never edited.
	Fetched bool
}

// ErrOutside is the error of a path or link that leads out of its tree.
var ErrOutside = errors.New("it leads outside the repository")

// Join cleans a path as an object writes it, such as ./apps/ or /apps, into a name in a tree.
func Join(elements ...string) (string, error) {
	name := path.Join(elements...)
	if len(elements) > 0 && strings.HasPrefix(elements[0], "/") {
		// Joining would swallow any .. at the root.
		name = path.Join(append([]string{"."}, elements...)...)
	}
	name = path.Clean(name)
	if !fs.ValidPath(name) {
		return "", &fs.PathError{Op: "open", Path: path.Join(elements...), Err: ErrOutside}
	}
	return name, nil
}

// Exists reports whether the tree has a file or folder of the name.
func Exists(files Tree, name string) bool {
	_, err := files.Stat(name)
	return err == nil
}
