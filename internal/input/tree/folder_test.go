package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// repository has a file beside it, and links that lead in, out and round.
func repository(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	root := filepath.Join(dir, "repo")
	for _, name := range []string{"outside.yaml", "repo/.git/config", "repo/a/one.yaml", "repo/b/two.yaml"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{
		"out.yaml": "../outside.yaml", "token.yaml": ".git/config", "a/b": "../b", "b/a": "../a", "a/up": "..",
	} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip(err)
		}
	}
	return root
}

func TestNothingOutsideTheRepositoryIsRead(t *testing.T) {
	folder := Own(repository(t), nil, nil)
	for _, name := range []string{"out.yaml", "token.yaml", ".git/config", "../outside.yaml"} {
		if _, err := folder.ReadFile(name); !errors.Is(err, ErrOutside) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAWalkFollowsLinksAndEnds(t *testing.T) {
	var found []string
	visit := func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			found = append(found, name)
		}
		return err
	}
	if err := fs.WalkDir(Own(repository(t), nil, nil), ".", visit); err != nil {
		t.Fatal(err)
	}
	want := []string{"a/b/two.yaml", "a/one.yaml", "b/a/one.yaml", "b/two.yaml"}
	if !slices.Equal(found, want) {
		t.Errorf("got %v, want %v", found, want)
	}
}

func TestADownloadIsNamedByItsAddress(t *testing.T) {
	root := repository(t)
	_, err := Fetched(root, "https://example.com/fleet").ReadFile("a/missing.yaml")
	if !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("got %v", err)
	}
	if message := err.Error(); strings.Contains(message, root) || !strings.Contains(message, "https://example.com/fleet//a/missing.yaml") {
		t.Errorf("got %s", message)
	}
}

func TestJoin(t *testing.T) {
	for path, want := range map[string]string{"": ".", "./": ".", "/": ".", "./apps/": "apps", "/apps": "apps", "a/../b": "b"} {
		if got, err := Join(path); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", path, got, err, want)
		}
	}
	for _, path := range []string{"..", "/../etc", "a/../../b"} {
		if _, err := Join(path); !errors.Is(err, ErrOutside) {
			t.Errorf("%q: got %v", path, err)
		}
	}
}
