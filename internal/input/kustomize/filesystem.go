package kustomize

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// fileSystem is what one run of Kustomize sees: the plan's kustomizations, and other files once they are checked.
type fileSystem struct {
	// FileSystem is empty. It has the methods that a build does not call.
	filesys.FileSystem
	plan *plan
	// rendered holds the output of each chart, by path.
	rendered map[string][]byte

	// A build that passes its time limit goes on in the background, so all below is locked.
	mutex sync.Mutex
	// served counts how often each kustomization file has been read.
	served  map[string]int
	refusal error
}

// CleanedAbs implements filesys.FileSystem.
func (f *fileSystem) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	path = filepath.Clean(path)
	if f.plan.inMemory[path] {
		return filesys.ConfirmedDir(path), "", nil
	}
	if f.plan.layers[path] != nil {
		return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
	}
	isDir, err := f.plan.disk.isDir(path)
	if err != nil {
		return "", "", err
	}
	if _, isAttached := f.plan.disk.attachmentAt(path); !isAttached {
		path = f.plan.disk.followLinks(path)
	}
	if isDir {
		return filesys.ConfirmedDir(path), "", nil
	}
	return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
}

// RemoveAll implements filesys.FileSystem. Kustomize removes what it has cloned.
func (f *fileSystem) RemoveAll(path string) error {
	if !f.plan.disk.isClone(path) {
		return nil
	}
	return os.RemoveAll(path)
}

// ReadFile implements filesys.FileSystem.
func (f *fileSystem) ReadFile(path string) ([]byte, error) {
	path = filepath.Clean(path)
	if data, found := f.rendered[path]; found {
		return data, nil
	}
	if l := f.nextLayer(path); l != nil {
		return l.served, nil
	}
	isDir, err := f.plan.disk.isDir(path)
	if err != nil {
		return nil, err
	}
	if isDir {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("is a directory")}
	}
	if !hasFileName(path) && !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)) {
		return f.plan.disk.bytes(path)
	}
	data, err := f.plan.checkedYAML(path)
	if err != nil {
		f.refuse(err)
	}
	return data, err
}

// nextLayer follows Kustomize through the plan. A base that is used twice may be rendered differently each time.
func (f *fileSystem) nextLayer(path string) *layer {
	layers := f.plan.layers[path]
	if layers == nil {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	next := min(f.served[path], len(layers)-1)
	f.served[path]++
	return layers[next]
}

func (f *fileSystem) refuse(err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.refusal == nil {
		f.refusal = err
	}
}

// firstRefusal is needed because Kustomize drops some errors of the file system, and buries the others.
func (f *fileSystem) firstRefusal() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.refusal
}
