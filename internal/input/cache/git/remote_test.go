package git

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"

	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/input/cache/failure"
	"nodefit.dev/nodefit/test/remote"
)

func TestOversizedRepository(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	server := remote.Start(t.TempDir())
	defer server.Close()
	files := t.TempDir()
	noise := make([]byte, 2<<20)
	rand.Read(noise)
	if err := os.WriteFile(filepath.Join(files, "noise"), noise, 0o644); err != nil {
		t.Fatal(err)
	}
	commit, err := server.AddCommit("org/repo", "refs/heads/main", files)
	if err != nil {
		t.Fatal(err)
	}
	address, err := ParseURL(server.URL + "/org/repo")
	if err != nil {
		t.Fatal(err)
	}
	task := download.Task{URL: address.URL, Limit: 1 << 20}
	err = download.NewClient(download.Options{}).Run(task, func(attempt *download.Attempt) error {
		_, err := NewRemote(address, nil, attempt, t.TempDir()).Fetch(commit, "")
		return err
	})
	if !failure.Is(err, failure.TooLarge) {
		t.Errorf("got %v, want the limit", err)
	}
}
