package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Tree returns the path of the folder with that digest.
func (s *Store) Tree(digest string) (string, bool) { return s.find("trees", digest, treeDigest) }

// AddTree unpacks a tar file, which may be compressed with gzip, and returns the folder's digest.
func (s *Store) AddTree(archive io.Reader) (string, error) {
	tmp, err := s.TempDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(tmp)

	dir := filepath.Join(tmp, "tree")
	if err := unpack(archive, dir); err != nil {
		return "", err
	}
	digest, err := treeDigest(dir)
	if err != nil {
		return "", err
	}
	isGood := func() bool {
		_, found := s.Tree(digest)
		return found
	}
	if err := install(dir, s.path("trees", digest), isGood); err != nil {
		return "", err
	}
	s.intact.Store(s.path("trees", digest), true)
	return digest, nil
}

// treeDigest covers the name and content of each file and link. It leaves out modes, times and empty folders,
// which the caches of CI systems do not all keep.
func treeDigest(dir string) (string, error) {
	hash := sha256.New()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := describe(filepath.Join(dir, name), entry.Type())
		fmt.Fprintf(hash, "%s\x00%s\x00", name, content)
		return err
	})
	return "sha256:" + hex.EncodeToString(hash.Sum(nil)), err
}

func describe(path string, mode fs.FileMode) (string, error) {
	switch {
	case mode.IsRegular():
		return fileDigest(path)
	case mode&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return "link:" + filepath.ToSlash(target), err
	}
	return "", errors.New("neither a file nor a link")
}
