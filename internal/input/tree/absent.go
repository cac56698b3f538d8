package tree

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"nodefit.dev/nodefit/internal/model/gap"
)

const lfsPointer = "version https://git-lfs.github.com/spec/"

var (
	submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=\s*"?([^"\r\n]*[^"\s])`)
	// lfsExtensions leaves out pictures and data, whose pointers change no workload.
	lfsExtensions = []string{".yaml", ".yml", ".tgz"}
)

// gitFiles is the files of a Git commit, which lack what Git keeps elsewhere.
type gitFiles struct {
	Tree
	// absent returns the submodules that have no files.
	absent func() []string
}

// Repository fails with a *gap.Error on a submodule that has no files, and on a Git LFS pointer.
// That is no fs.ErrNotExist, since the file may well be there when a controller reads it.
func Repository(files Tree) Tree {
	return &gitFiles{Tree: files, absent: sync.OnceValue(func() []string { return absentSubmodules(files) })}
}

func absentSubmodules(files Tree) []string {
	settings, _ := files.ReadFile(".gitmodules") // most repositories have none
	var absent []string
	for _, match := range submodulePath.FindAllSubmatch(settings, -1) {
		dir := path.Clean(string(match[1]))
		if entries, _ := files.ReadDir(dir); len(entries) == 0 {
			absent = append(absent, dir)
		}
	}
	return absent
}

// Stat implements fs.StatFS.
func (g *gitFiles) Stat(name string) (fs.FileInfo, error) {
	info, err := g.Tree.Stat(name)
	if err != nil {
		return nil, g.explain(name, err)
	}
	return info, nil
}

// ReadDir implements fs.ReadDirFS.
func (g *gitFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := g.Tree.ReadDir(name)
	if len(entries) == 0 {
		return nil, g.explain(name, err)
	}
	return entries, err
}

// ReadFile implements fs.ReadFileFS.
func (g *gitFiles) ReadFile(name string) ([]byte, error) {
	data, err := g.Tree.ReadFile(name)
	if err != nil {
		return nil, g.explain(name, err)
	}
	if bytes.HasPrefix(data, []byte(lfsPointer)) && slices.Contains(lfsExtensions, path.Ext(name)) {
		return nil, g.notHere(name, "is in Git LFS", "git lfs pull")
	}
	return data, nil
}

// explain replaces the error, which may be nil, if the name is in an absent submodule.
func (g *gitFiles) explain(name string, err error) error {
	for _, dir := range g.absent() {
		if strings.HasPrefix(name+"/", dir+"/") {
			return g.notHere(dir, "is a Git submodule", "git submodule update --init")
		}
	}
	return err
}

func (g *gitFiles) notHere(name, what, command string) error {
	file := g.File(name)
	if file.Fetched {
		return &gap.Error{
			Kind:    gap.NotFetched,
			Message: file.Path + " " + what + ", which nodefit does not download",
			Help:    "clone that repository, run " + command + " in it, and check it there",
		}
	}
	return &gap.Error{
		Kind:    gap.NotFetched,
		Message: file.Path + " " + what + ", and is not checked out",
		Help:    "run " + command,
	}
}

// watched is a tree whose reader may drop or reword its errors, as Helm and Kustomize do.
type watched struct {
	Tree
	onAbsent func(error)
}

// Watch tells a function of each *gap.Error of the tree. A folder that is absent is then listed as empty,
// so that the rest is still read.
func Watch(files Tree, onAbsent func(error)) Tree { return &watched{Tree: files, onAbsent: onAbsent} }

// Stat implements fs.StatFS.
func (w *watched) Stat(name string) (fs.FileInfo, error) {
	info, err := w.Tree.Stat(name)
	w.note(err)
	return info, err
}

// ReadDir implements fs.ReadDirFS.
func (w *watched) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := w.Tree.ReadDir(name)
	if _, isAbsent := errors.AsType[*gap.Error](err); isAbsent {
		w.note(err)
		return entries, nil
	}
	return entries, err
}

// ReadFile implements fs.ReadFileFS.
func (w *watched) ReadFile(name string) ([]byte, error) {
	data, err := w.Tree.ReadFile(name)
	w.note(err)
	return data, err
}

func (w *watched) note(err error) {
	if absent, isAbsent := errors.AsType[*gap.Error](err); isAbsent {
		w.onAbsent(absent)
	}
}
