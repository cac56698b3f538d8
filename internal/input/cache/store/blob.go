package store

import (
	"io"
	"os"
	"path/filepath"

	"nodefit.dev/nodefit/internal/input/cache/failure"
)

// Blob returns the path of the file with that digest.
func (s *Store) Blob(digest string) (string, bool) { return s.find("blobs", digest, fileDigest) }

// Expected is what a download must be to be kept. Each field is optional.
type Expected struct {
	Digest string
	// Archive means a whole tar file, compressed with gzip.
	Archive bool
}

// AddBlob stores the content and returns its digest.
func (s *Store) AddBlob(content io.Reader, expected Expected) (string, error) {
	tmp, err := s.TempDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(tmp)

	file := filepath.Join(tmp, "blob")
	if err := writeFile(file, content); err != nil {
		return "", err
	}
	digest, err := fileDigest(file)
	if err != nil {
		return "", err
	}
	if expected.Digest != "" && digest != expected.Digest {
		return "", failure.New(failure.Corrupt, "the download is corrupt: its digest is %s, not %s", digest, expected.Digest)
	}
	if expected.Archive {
		if err := checkArchive(file); err != nil {
			return "", err
		}
	}
	isGood := func() bool {
		_, found := s.Blob(digest)
		return found
	}
	return digest, install(file, s.path("blobs", digest), isGood)
}

// DigestAt returns the digest of the blob at a path that Blob gave.
func DigestAt(path string) string { return "sha256:" + filepath.Base(path) }
