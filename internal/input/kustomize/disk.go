package kustomize

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/render"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/object"
)

// virtual is in every path that is not on the real disk. No input can guess it, so none gets from one tree to another.
var virtual = "nodefit" + rand.Text()

// disk is the files of one build, under the absolute paths that Kustomize needs.
type disk struct {
	// confined keeps the build off the real disk, but for what Kustomize clones under allowRemote.
	confined    bool
	allowRemote bool
	drafts      install.Drafts
	// volume is the drive of the virtual paths on Windows, where a relative path cannot lead to another.
	volume string

	// A build that passes its time limit goes on in the background, so all below is locked.
	mutex    sync.Mutex
	mounts   []mount
	attached map[string]attachment
	texts    map[string]decode.Text
	read     []string
}

// mount is a tree under a virtual path.
type mount struct {
	root string
	tree tree.Tree
}

// attachment is a file that lies in a kustomization's folder for Kustomize alone, such as a download.
type attachment struct {
	shown string
	data  []byte
}

// mount returns the path of a tree's root.
func (d *disk) mount(t tree.Tree) string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	root := filepath.Join(d.volume+string(filepath.Separator), virtual, strconv.Itoa(len(d.mounts)))
	d.mounts = append(d.mounts, mount{root: root, tree: t})
	return root
}

// attach returns the name by which a kustomization in dir can load the data. The name ends in base.
func (d *disk) attach(dir, base string, a attachment) string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.attached == nil {
		d.attached = map[string]attachment{}
	}
	name := filepath.Join(virtual+"-"+strconv.Itoa(len(d.attached)), base)
	d.attached[filepath.Join(dir, name)] = a
	return name
}

func (d *disk) attachmentAt(path string) (attachment, bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	a, found := d.attached[path]
	return a, found
}

// mountOf returns the mount that holds a path, and the path's name in its tree.
func (d *disk) mountOf(path string) (m mount, name string, found bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, m := range d.mounts {
		if relative, inside := files.Within(path, m.root); inside {
			return m, filepath.ToSlash(relative), true
		}
	}
	return mount{}, "", false
}

// isReal reports whether a path that is in no mount may be looked up on the real disk.
func (d *disk) isReal(path string) bool { return !d.confined || d.isClone(path) }

// isClone is true of the temporary folders into which Kustomize clones.
func (d *disk) isClone(path string) bool {
	return d.allowRemote && strings.HasPrefix(path, filepath.Join(files.Identity(os.TempDir()), "kustomize-"))
}

func outside(path string) error { return &fs.PathError{Op: "open", Path: path, Err: tree.ErrOutside} }

// isDir fails if there is nothing at the path.
func (d *disk) isDir(path string) (bool, error) {
	if _, found := d.attachmentAt(path); found {
		return false, nil
	}
	info, err := d.stat(path)
	if err != nil {
		return false, err
	}
	return info.IsDir(), nil
}

func (d *disk) stat(path string) (fs.FileInfo, error) {
	if m, name, found := d.mountOf(path); found {
		return m.tree.Stat(name)
	}
	if !d.isReal(path) {
		return nil, outside(path)
	}
	return os.Stat(path)
}

func (d *disk) exists(path string) bool {
	_, err := d.isDir(path)
	return err == nil
}

// followLinks returns the path that Kustomize takes a file or folder to have, from which .. leads on.
func (d *disk) followLinks(path string) string {
	m, name, found := d.mountOf(path)
	if !found {
		return files.Identity(path)
	}
	link := m.tree.File(name)
	if link.Fetched {
		return path
	}
	target := files.Identity(link.Path)
	relative, inside := files.Within(target, files.Identity(m.tree.File(".").Path))
	if !inside || filepath.ToSlash(relative) == name {
		return path
	}
	// A tree that is put together from others has its files under other names.
	if files.Identity(m.tree.File(filepath.ToSlash(relative)).Path) != target {
		return path
	}
	return filepath.Join(m.root, relative)
}

// shown returns a path as the user knows it.
func (d *disk) shown(path string) tree.File {
	if a, found := d.attachmentAt(path); found {
		return tree.File{Path: a.shown, Fetched: true}
	}
	if m, name, found := d.mountOf(path); found {
		return m.tree.File(name)
	}
	return tree.File{Path: shownPath(path), Fetched: d.isClone(path)}
}

// bytes returns a file as it is.
func (d *disk) bytes(path string) ([]byte, error) {
	if a, found := d.attachmentAt(path); found {
		return a.data, nil
	}
	if file := d.shown(path); !file.Fetched {
		d.noteRead(files.Identity(file.Path))
	}
	if m, name, found := d.mountOf(path); found {
		return m.tree.ReadFile(name)
	}
	if !d.isReal(path) {
		return nil, outside(path)
	}
	if draft, found := d.drafts.Of(path); found {
		return draft.After, nil
	}
	return decode.InputBytes(shownPath(path), nil)
}

// readText decodes a YAML file, and refuses one whose aliases explode.
func (d *disk) readText(path string) (decode.Text, error) {
	shown := d.shown(path).Path
	data, err := d.bytes(path)
	if _, unnamed := errors.AsType[*fs.PathError](err); unnamed {
		err = object.FileError(shown, err)
	}
	if err != nil {
		return decode.Text{}, err
	}
	text, err := decode.TextOf(shown, data)
	if err != nil {
		return decode.Text{}, err
	}
	if err := render.CheckAliases(shown, text.UTF8); err != nil {
		return decode.Text{}, err
	}
	return text, nil
}

// text is readText for a file that is needed again. Resources are not, unless one has a finding.
func (d *disk) text(path string) (decode.Text, error) {
	d.mutex.Lock()
	text, known := d.texts[path]
	d.mutex.Unlock()
	if known {
		return text, nil
	}
	text, err := d.readText(path)
	if err != nil {
		return decode.Text{}, err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.texts == nil {
		d.texts = map[string]decode.Text{}
	}
	d.texts[path] = text
	return text, nil
}

func (d *disk) noteRead(identities ...string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.read = append(d.read, identities...)
}

// reads returns the identities of the user's files that have been read.
func (d *disk) reads() []string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Clone(d.read)
}

// virtualPath matches a word of a message that holds a virtual path, whole or relative.
var virtualPath = regexp.MustCompile(`[^\s'"\x60=\[(]*` + virtual + `[^\s'"\x60:,\])]*`)

// withShownPaths takes the virtual paths out of one of Kustomize's messages.
func (d *disk) withShownPaths(message string) string {
	return virtualPath.ReplaceAllStringFunc(message, func(word string) string {
		// Quoting a message puts a backslash before the quotes in it.
		path := strings.TrimRight(word, `\`)
		return d.shownVirtual(path) + word[len(path):]
	})
}

func (d *disk) shownVirtual(path string) string {
	fromToken := path[strings.LastIndex(path, virtual):]
	if shown, found := d.shownAttachment(fromToken); found {
		return shown
	}
	if m, name, found := d.mountOf(filepath.Join(d.volume+string(filepath.Separator), fromToken)); found {
		return m.tree.File(name).Path
	}
	return ".." + strings.TrimPrefix(fromToken, virtual)
}

func (d *disk) shownAttachment(name string) (string, bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for path, a := range d.attached {
		if strings.HasSuffix(path, name) {
			return a.shown, true
		}
	}
	return "", false
}

// shownPath shortens one of Kustomize's absolute paths for a message.
func shownPath(path string) string {
	short, err := filepath.Rel(files.Identity("."), path)
	if err != nil || len(short) >= len(path) {
		return path
	}
	return short
}
