package input_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"nodefit.dev/nodefit/internal/input"
	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/test/remote"
)

func writeChart(t *testing.T, dir, rest string) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	metadata := "apiVersion: v2\nversion: 1.0.0\nname: " + filepath.Base(dir) + "\n" + rest
	if err := os.WriteFile(filepath.Join(dir, "Chart.yaml"), []byte(metadata), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestDependenciesOfSeveralChartsAreDownloadedAtOnce(t *testing.T) {
	const wrappers = 4
	server := remote.Start(t.TempDir())
	defer server.Close()
	web := filepath.Join(t.TempDir(), "web")
	writeChart(t, web, "")
	if err := server.AddChart(web); err != nil {
		t.Fatal(err)
	}
	// No request is answered until there is one for each chart.
	var arrived atomic.Int32
	all := make(chan struct{})
	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if arrived.Add(1) == wrappers {
			close(all)
		}
		select {
		case <-all:
			next.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
	dir := t.TempDir()
	for i := range wrappers {
		dependency := fmt.Sprintf("dependencies: [{name: web, version: 1.0.0, repository: '%s/%d'}]\n", server.URL, i)
		writeChart(t, filepath.Join(dir, fmt.Sprint("wrapper", i)), dependency)
	}

	options := helm.Options{Cache: cache.New(cache.Options{Dir: t.TempDir(), Fetch: true})}
	set, err := new(input.Loader).Load(input.Request{Paths: []string{dir}, Helm: options})
	if err != nil {
		t.Fatal(err)
	}
	if len(set.Installs) != wrappers || len(set.AllGaps()) > 0 {
		t.Errorf("got %d installs and the gaps %v, want %d and none", len(set.Installs), set.AllGaps(), wrappers)
	}
}
