package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func pack(t *testing.T, name string, size int64, content []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	files := tar.NewWriter(zipped)
	if err := files.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o644}); err != nil {
		t.Fatal(err)
	}
	if _, err := files.Write(content); err != nil {
		t.Fatal(err)
	}
	_ = files.Close() // a bomb's header promises more than it is given
	if err := zipped.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func TestArchiveBombsAreRefused(t *testing.T) {
	nested := pack(t, "a/Chart.yaml", 0, nil)
	for range maxChartDepth + 2 {
		nested = pack(t, "a/charts/a.tgz", int64(len(nested)), nested)
	}
	for want, archive := range map[string][]byte{
		"more than the limit of 100 MiB": pack(t, "a/values.yaml", 1<<40, nil),
		"nested more than 16 deep":       nested,
		"not a readable chart archive":   []byte("text"),
	} {
		file := filepath.Join(t.TempDir(), "chart.tgz")
		if err := os.WriteFile(file, archive, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := readChart(file, "", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
