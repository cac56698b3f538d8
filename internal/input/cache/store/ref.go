package store

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
)

// Ref says what a name meant when it was last fetched.
type Ref struct {
	// Name is what was asked for, such as a version, a range or a branch.
	Name string `json:"name"`
	// Version is the version, tag or branch that was picked.
	Version string `json:"version,omitempty"`
	// Commit is set for Git.
	Commit string `json:"commit,omitempty"`
	// Digest names a blob or a tree.
	Digest string `json:"digest"`
}

// The source is stored only as a digest, since the query of a URL may hold a token.
func (s *Store) refsOf(source string) string { return filepath.Join(s.dir, "refs", sum(source)) }

// Ref returns what a name of a source last meant.
func (s *Store) Ref(source, name string) (Ref, bool) {
	if s.dir == "" {
		return Ref{}, false
	}
	return readRef(filepath.Join(s.refsOf(source), sum(name)+".json"))
}

// Refs returns all that is known of a source, in an order that does not change.
func (s *Store) Refs(source string) []Ref {
	if s.dir == "" {
		return nil
	}
	dir := s.refsOf(source)
	entries, _ := os.ReadDir(dir) // a source that was never fetched has no folder
	var refs []Ref
	for _, entry := range entries {
		if ref, ok := readRef(filepath.Join(dir, entry.Name())); ok {
			refs = append(refs, ref)
		}
	}
	return refs
}

func readRef(path string) (Ref, bool) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Ref{}, false
	}
	var ref Ref
	if err := json.Unmarshal(data, &ref); err != nil {
		return Ref{}, false
	}
	return ref, filepath.Base(path) == sum(ref.Name)+".json"
}

// SetRef records what a name means now. It writes nothing if that is known, so a warm cache can be read-only.
func (s *Store) SetRef(source string, ref Ref) error {
	isKnown := func() bool {
		known, found := s.Ref(source, ref.Name)
		return found && known == ref
	}
	if isKnown() {
		return nil
	}
	data, err := json.Marshal(ref)
	if err != nil {
		return err
	}
	tmp, err := s.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(tmp)

	file := filepath.Join(tmp, "ref")
	if err := writeFile(file, bytes.NewReader(append(data, '\n'))); err != nil {
		return err
	}
	return install(file, filepath.Join(s.refsOf(source), sum(ref.Name)+".json"), isKnown)
}
