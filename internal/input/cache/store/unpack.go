package store

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache/failure"
)

const (
	maxUnpackedSize = 1 << 30
	maxFiles        = 200_000
	maxDepth        = 64
)

// archive reads a tar file within the limits.
type archive struct {
	files *tar.Reader
	// stream is what the tar file is read from.
	stream *io.LimitedReader
	count  int
	size   int64
}

func openArchive(content io.Reader) (*archive, error) {
	buffered := bufio.NewReader(content)
	magic, _ := buffered.Peek(2) // an error comes again with the next read
	var plain io.Reader = buffered
	if string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, notAnArchive(err)
		}
		plain = unzipped
	}
	stream := &io.LimitedReader{R: plain, N: maxUnpackedSize}
	return &archive{files: tar.NewReader(stream), stream: stream}, nil
}

func notAnArchive(err error) error {
	return failure.New(failure.Corrupt, "the download is corrupt, or is no tar.gz archive: %v", err)
}

func unpacksTooLarge() error {
	return failure.New(failure.TooLarge, "it unpacks to more than the limit of %d MiB", maxUnpackedSize>>20)
}

// each visits the entries, and then reads to the end, where gzip has its checksum.
func (a *archive) each(visit func(*tar.Header) error) error {
	for {
		header, err := a.files.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return a.explain(err)
		}
		a.count++
		if a.count > maxFiles {
			return failure.New(failure.TooLarge, "it has more than the limit of %d files", maxFiles)
		}
		// A sparse file is larger than its part of the stream.
		if header.Size > maxUnpackedSize-a.size {
			return unpacksTooLarge()
		}
		a.size += header.Size
		if err := visit(header); err != nil {
			return err
		}
	}
	// Some tools pad the compressed stream, which gzip takes for a second one with a bad header.
	_, err := io.Copy(io.Discard, a.stream)
	if err != nil && !errors.Is(err, gzip.ErrHeader) {
		return a.explain(err)
	}
	return nil
}

// Read gives the current entry's content.
func (a *archive) Read(p []byte) (int, error) {
	n, err := a.files.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, a.explain(err)
	}
	return n, err
}

func (a *archive) explain(err error) error {
	if a.stream.N <= 0 {
		return unpacksTooLarge()
	}
	return notAnArchive(err)
}

// checkArchive keeps a login page or a cut-off file from being cached as a chart for good.
func checkArchive(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	a, err := openArchive(file)
	if err != nil {
		return err
	}
	if err := a.each(func(*tar.Header) error { return nil }); err != nil {
		return err
	}
	if a.count == 0 {
		return notAnArchive(errors.New("it is empty"))
	}
	return nil
}

// unpack writes the folders, files and links of an archive into a new folder. It makes nothing executable.
func unpack(content io.Reader, dir string) error {
	a, err := openArchive(content)
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	var links []link
	err = a.each(func(header *tar.Header) error {
		name, err := entryName(header.Name)
		if err != nil || isInGitFolder(name) {
			return err
		}
		switch header.Typeflag {
		case tar.TypeReg, tar.TypeGNUSparse:
			return unpackFile(root, name, a)
		case tar.TypeDir:
			// An empty one stands for a submodule.
			return makeFolder(root, name)
		case tar.TypeSymlink:
			links = append(links, link{name: name, target: header.Linkname})
		case tar.TypeLink:
			toRoot := strings.Repeat("../", strings.Count(name, "/"))
			links = append(links, link{name: name, target: toRoot + header.Linkname})
		}
		return nil
	})
	if err != nil {
		return err
	}
	return addLinks(root, links)
}

func entryName(written string) (string, error) {
	name := path.Clean(written)
	if !filepath.IsLocal(name) {
		return "", failure.New(failure.Corrupt, "the archive has a path that leads outside it: %.100q", written)
	}
	if strings.Count(name, "/") > maxDepth {
		return "", failure.New(failure.TooLarge, "its folders are deeper than the limit of %d", maxDepth)
	}
	return name, nil
}

// isInGitFolder finds what git would take for a repository's settings, which can name programs.
func isInGitFolder(name string) bool {
	return slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

func makeFolder(root *os.Root, name string) error {
	if err := root.MkdirAll(name, 0o755); err != nil {
		return cannotUnpack(name, err)
	}
	return nil
}

func unpackFile(root *os.Root, name string, content io.Reader) error {
	if err := makeFolder(root, path.Dir(name)); err != nil {
		return err
	}
	file, err := root.Create(name)
	if err != nil {
		return cannotUnpack(name, err)
	}
	return copyAndClose(file, content)
}

// cannotUnpack blames the archive, as for a name that is too long, or is both a file and a folder.
func cannotUnpack(name string, err error) error {
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		err = onDisk.Err
	}
	return failure.New(failure.Corrupt, "%.100q cannot be unpacked: %v", name, err)
}

type link struct{ name, target string }

// addLinks runs after the files, so that nothing is written through a link.
// It keeps only the links that lead to something in the folder.
func addLinks(root *os.Root, links []link) error {
	for _, each := range links {
		if err := makeFolder(root, path.Dir(each.name)); err != nil {
			return err
		}
	}
	var made []string
	for _, each := range links {
		// The name may be taken, and Windows lets few users make links. Whoever reads that name is told.
		if err := root.Symlink(each.target, each.name); err == nil {
			made = append(made, each.name)
		}
	}
	for _, name := range made {
		if _, err := root.Stat(name); err == nil {
			continue
		}
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	return nil
}
