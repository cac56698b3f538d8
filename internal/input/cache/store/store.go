// Package store is the cache's layout on disk, which is a stored format:
//
//	v1/blobs/sha256/HEX        a file, named by its digest: a chart, an OCI manifest, a layer
//	v1/trees/sha256/HEX/       a folder, named by the digest of its listing
//	v1/refs/SOURCE/NAME.json   what a version, range, tag or branch last meant; both names are hashes
//	v1/tmp/                    unfinished work
//	v1/nodefit-cache           marks the folder, so that it is never searched for inputs
//
// Everything is written under tmp and then renamed, and checked against its name when it is read.
// So processes can share a store with no lock, and damage looks like absence.
package store

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"nodefit.dev/nodefit/internal/input/cache/failure"
)

const (
	layout = "v1"
	marker = "nodefit-cache"
	// abandonedAfter is far longer than any download may take.
	abandonedAfter = 24 * time.Hour
)

var digestPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// IsDigest reports whether the text is a SHA-256 digest as OCI writes it.
func IsDigest(text string) bool { return digestPattern.MatchString(text) }

// Store is a cache folder. The folder is made by the first write.
type Store struct {
	// dir is empty if the user has no cache folder.
	dir     string
	prepare sync.Once
	// intact holds the paths that this process has checked or written.
	intact sync.Map
}

// New returns the store in a folder. With no folder, it is empty and cannot be written.
func New(dir string) *Store {
	if dir == "" {
		return &Store{}
	}
	return &Store{dir: filepath.Join(dir, layout)}
}

func (s *Store) path(area, digest string) string {
	return filepath.Join(s.dir, area, "sha256", strings.TrimPrefix(digest, "sha256:"))
}

// find returns the path of a blob or tree whose content still has its digest.
func (s *Store) find(area, digest string, measure func(path string) (string, error)) (string, bool) {
	if s.dir == "" || !IsDigest(digest) {
		return "", false
	}
	path := s.path(area, digest)
	if _, checked := s.intact.Load(path); checked {
		return path, true
	}
	actual, err := measure(path)
	if err != nil || actual != digest {
		return "", false
	}
	s.intact.Store(path, true)
	return path, true
}

// TempDir makes a folder on the store's file system, which the caller removes.
func (s *Store) TempDir() (string, error) {
	if s.dir == "" {
		return "", failure.New(failure.Unwritable, "there is no cache folder, since neither HOME nor NODEFIT_CACHE is set")
	}
	tmp := filepath.Join(s.dir, "tmp")
	if err := os.MkdirAll(tmp, 0o755); err != nil {
		return "", err
	}
	s.prepare.Do(func() {
		removeAbandoned(tmp)
		s.mark()
	})
	return os.MkdirTemp(tmp, "")
}

// mark keeps nodefit and Git out of a cache in a checkout, the only place where some CI systems keep one.
// The cache works without these files.
func (s *Store) mark() {
	_ = os.WriteFile(filepath.Join(s.dir, marker), nil, 0o644)
	_ = os.WriteFile(filepath.Join(s.dir, ".gitignore"), []byte("*\n"), 0o644)
}

// IsAt reports whether a folder holds a store's files.
func IsAt(dir string) bool {
	if filepath.Base(dir) != layout {
		return false
	}
	_, err := os.Lstat(filepath.Join(dir, marker))
	return err == nil
}

// removeAbandoned removes what killed processes left. A failure only wastes room.
func removeAbandoned(tmp string) {
	entries, _ := os.ReadDir(tmp)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(tmp, entry.Name()))
		}
	}
}

// install renames finished work to its place, over whatever is there unless that is good.
func install(from, to string, isGood func() bool) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if err := os.Rename(from, to); err == nil || isGood() {
		return nil
	}
	// A folder cannot be renamed over. If this fails, another process has moved it, or the next step says why.
	_ = os.Rename(to, from+".damaged")
	err := os.Rename(from, to)
	if err != nil && isGood() {
		return nil
	}
	return err
}

// sum is half a SHA-256, so that paths stay short enough for Windows.
func sum(text string) string {
	digest := sha256.Sum256([]byte(text))
	return hex.EncodeToString(digest[:16])
}

func fileDigest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return "sha256:" + hex.EncodeToString(hash.Sum(nil)), nil
}

func writeFile(path string, content io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return copyAndClose(file, content)
}

func copyAndClose(file *os.File, content io.Reader) error {
	// The wrapper hides ReadFrom, which would report the reader's errors as the file's.
	if _, err := io.Copy(struct{ io.Writer }{file}, content); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}
