package flux

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"testing/fstest"

	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/text/words"
)

// Limits on one tarball. Flux's own is 100 MiB too.
const (
	maxExtractedBytes = 100 << 20
	maxExtractedFiles = 10_000
)

// inMemory is files that a controller makes. They are never edited.
type inMemory struct {
	fstest.MapFS
	shownAs string
}

func newInMemory(shownAs string) inMemory { return inMemory{MapFS: fstest.MapFS{}, shownAs: shownAs} }

func (m inMemory) add(name string, data []byte) {
	m.MapFS[name] = &fstest.MapFile{Data: data, Mode: 0o644}
}

// File implements tree.Tree.
func (m inMemory) File(name string) tree.File {
	if name == "." {
		return tree.File{Path: m.shownAs, Fetched: true}
	}
	return tree.File{Path: m.shownAs + "/" + name, Fetched: true}
}

func isTarball(name string) bool {
	lower := strings.ToLower(name)
	return strings.HasSuffix(lower, ".tgz") || strings.HasSuffix(lower, ".tar.gz")
}

// extract adds the content of the tarball that a mount names.
func extract(artifact *composed, m mount) error {
	shown := m.source.File(m.from).Path
	data, err := m.source.ReadFile(m.from)
	if err != nil {
		return err
	}
	files, err := untar(data, shown)
	if err != nil {
		return err
	}
	artifact.add(mount{source: files, from: ".", to: m.to})
	return nil
}

// untar reads the regular files of a gzipped tarball.
func untar(data []byte, shownAs string) (inMemory, error) {
	files := newInMemory(shownAs)
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return files, fmt.Errorf("extract %s: %w", shownAs, err)
	}
	limited := &io.LimitedReader{R: unzipped, N: maxExtractedBytes}
	err = files.addAll(tar.NewReader(limited))
	if limited.N == 0 {
		err = fmt.Errorf("it holds more than %s", words.Bytes(maxExtractedBytes))
	}
	if err != nil {
		return files, fmt.Errorf("extract %s: %w", shownAs, err)
	}
	return files, nil
}

func (m inMemory) addAll(archive *tar.Reader) error {
	var total int64
	for len(m.MapFS) < maxExtractedFiles {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		name, err := tree.Join(path.Clean(header.Name))
		if err != nil {
			return err
		}
		// A sparse file is larger than its bytes in the archive.
		if header.Size > maxExtractedBytes-total {
			return fmt.Errorf("it holds more than %s", words.Bytes(maxExtractedBytes))
		}
		total += header.Size
		data, err := io.ReadAll(archive)
		if err != nil {
			return err
		}
		m.add(name, data)
	}
	return fmt.Errorf("it holds more than %d files", maxExtractedFiles)
}
