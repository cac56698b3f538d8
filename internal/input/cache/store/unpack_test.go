package store

import (
	"archive/tar"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nodefit.dev/nodefit/internal/input/cache/failure"
)

// tarOf gives each file its name as content.
func tarOf(t rapid.TB, headers ...tar.Header) *bytes.Buffer {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	for _, header := range headers {
		content := ""
		if header.Typeflag == tar.TypeReg {
			content = header.Name
		}
		header.Size = int64(len(content))
		if err := writer.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
		if _, err := writer.Write([]byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return &packed
}

func regular(name string) tar.Header {
	return tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o4777}
}

func symlink(name, target string) tar.Header {
	return tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target}
}

func TestUnpackKeepsFilesAndInnerLinks(t *testing.T) {
	s := New(t.TempDir())
	digest, err := s.AddTree(tarOf(t,
		symlink("b/early", "../a/f"),
		regular("./a/f"),
		tar.Header{Typeflag: tar.TypeLink, Name: "b/hard", Linkname: "a/f"},
		symlink("up", ".."),
		symlink("absolute", t.TempDir()),
		symlink("dangling", "gone"),
		regular(".git/config"),
		tar.Header{Typeflag: tar.TypeFifo, Name: "pipe"},
		tar.Header{Typeflag: tar.TypeDir, Name: "empty/"},
	))
	if err != nil {
		t.Fatal(err)
	}
	dir, _ := s.Tree(digest)
	for _, name := range []string{"a/f", "b/early", "b/hard"} {
		if content, err := os.ReadFile(filepath.Join(dir, name)); string(content) != "./a/f" {
			t.Errorf("%s: got %q, %v", name, content, err)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 3 {
		t.Errorf("got %v, want only a, b and empty", entries)
	}
	if info, _ := os.Stat(filepath.Join(dir, "a/f")); info.Mode()&^0o666 != 0 {
		t.Errorf("the file has the mode %v", info.Mode())
	}
}

func TestUnpackRefuses(t *testing.T) {
	var huge bytes.Buffer
	if err := tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "huge", Size: maxUnpackedSize + 1}); err != nil {
		t.Fatal(err)
	}
	for want, archive := range map[string]*bytes.Buffer{
		"leads outside":      tarOf(t, regular("a/../../f")),
		"cannot be unpacked": tarOf(t, regular("a"), regular("a/f")),
		"deeper":             tarOf(t, regular(strings.Repeat("a/", 100)+"f")),
		"unpacks to more":    &huge,
		"no tar.gz":          bytes.NewBufferString("\x1f\x8b and no more"),
	} {
		dir := t.TempDir()
		_, err := New(dir).AddTree(archive)
		if err == nil || !strings.Contains(failure.Of(err).Reason, want) || strings.Contains(err.Error(), dir) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNothingLeadsOutOfAnUnpackedFolder(t *testing.T) {
	parts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "..", "."}), 1, 3)
	entry := rapid.Custom(func(t *rapid.T) tar.Header {
		name := rapid.SampledFrom([]string{"a", "b", "c", "a/b", "b/c", "a/b/c", "c/../a"}).Draw(t, "name")
		if rapid.Bool().Draw(t, "is a file") {
			return regular(name)
		}
		return symlink(name, strings.Join(parts.Draw(t, "target"), "/"))
	})
	rapid.Check(t, func(r *rapid.T) {
		parent, err := filepath.EvalSymlinks(t.TempDir())
		if err != nil {
			r.Fatal(err)
		}
		dir := filepath.Join(parent, "a")
		err = unpack(tarOf(r, rapid.SliceOfN(entry, 1, 6).Draw(r, "entries")...), dir)
		if entries, _ := os.ReadDir(parent); len(entries) != 1 {
			r.Fatalf("written beside the folder: %v", entries)
		}
		if err != nil {
			return
		}
		err = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			target, dangling := filepath.EvalSymlinks(path)
			if dangling == nil && !strings.HasPrefix(target+"/", dir+"/") {
				r.Fatalf("%s leads to %s", path, target)
			}
			return err
		})
		if err != nil {
			r.Fatal(err)
		}
	})
}

func TestAbandonedWorkIsRemoved(t *testing.T) {
	dir := t.TempDir()
	first := New(dir)
	old, _ := first.TempDir()
	recent, _ := first.TempDir()
	if err := os.Chtimes(old, time.Time{}, time.Now().Add(-2*abandonedAfter)); err != nil {
		t.Fatal(err)
	}
	if _, err := New(dir).TempDir(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(old); err == nil {
		t.Error("old work is still there")
	}
	if _, err := os.Stat(recent); err != nil {
		t.Errorf("another run's work is gone: %v", err)
	}
}
