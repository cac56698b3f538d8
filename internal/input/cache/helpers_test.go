package cache_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/input/cache/failure"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/test/remote"
)

// TestMain hides the logins and settings of whoever runs the tests.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range []string{"HELM_", "DOCKER_", "XDG_", "GIT_", "REGISTRY_", "SSH_"} {
			if strings.HasPrefix(name, prefix) {
				os.Unsetenv(name)
			}
		}
	}
	os.Setenv("HOME", "/no-home")
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Exit(m.Run())
}

// lab is a server, and a cache folder that outlasts the runs of a test.
type lab struct {
	*remote.Server
	t        *testing.T
	dir      string
	warnings []string
}

func newLab(t *testing.T) *lab {
	server := remote.Start(t.TempDir())
	t.Cleanup(server.Close)
	return &lab{Server: server, t: t, dir: filepath.Join(t.TempDir(), "cache")}
}

// options fetch through the mirrors that are given.
func (l *lab) options(mirrors ...string) cache.Options {
	parsed, err := download.ParseMirrors(mirrors)
	must(l.t, err)
	warn := func(message string) { l.warnings = append(l.warnings, message) }
	return cache.Options{Dir: l.dir, Fetch: true, Mirrors: parsed, Warn: warn}
}

// online starts a run with --fetch, in which the server is the mirror of every host.
func (l *lab) online() *cache.Cache { return cache.New(l.options("*=" + l.URL)) }

// direct starts a run with --fetch and no mirror, for addresses on loopback.
func (l *lab) direct() *cache.Cache { return cache.New(l.options()) }

// offline starts a run without --fetch. The mirror is there so that a request would be seen.
func (l *lab) offline() *cache.Cache {
	options := l.options("*=" + l.URL)
	options.Fetch = false
	return cache.New(options)
}

func (l *lab) addCharts(name string, versions ...string) {
	for _, version := range versions {
		must(l.t, l.AddChart(chartFolder(l.t, name, version)))
	}
}

// commit adds a commit whose file f has the content.
func (l *lab) commit(ref, content string) string {
	commit, err := l.AddCommit("org/repo", ref, folder(l.t, map[string]string{"f": content}))
	must(l.t, err)
	return commit
}

// push adds an artifact whose file f has the content.
func (l *lab) push(tag, content string) string {
	digest, err := l.AddArtifact("org/config", tag, folder(l.t, map[string]string{"f": content}))
	must(l.t, err)
	return digest
}

// count returns how many requests had the text in their path.
func (l *lab) count(text string) int {
	n := 0
	for _, path := range l.Requests() {
		if strings.Contains(path, text) {
			n++
		}
	}
	return n
}

// stored returns the path of every file in the cache, less those that mark the folder.
func (l *lab) stored() []string {
	var paths []string
	err := filepath.WalkDir(l.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Base(filepath.Dir(path)) != "v1" {
			paths = append(paths, path)
		}
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		must(l.t, err)
	}
	return paths
}

func chartFolder(t *testing.T, name, version string) string {
	return folder(t, map[string]string{"Chart.yaml": "apiVersion: v2\nname: " + name + "\nversion: " + version + "\n"})
}

func packedChart(t *testing.T, version string) []byte {
	packed, err := remote.Pack(chartFolder(t, "web", version), "web")
	must(t, err)
	return packed
}

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o755))
	}
	return dir
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantGap(t *testing.T, err error, help, text string) {
	t.Helper()
	got, ok := errors.AsType[*gap.Error](err)
	if !ok {
		t.Fatalf("got %v, want a gap", err)
	}
	if got.Kind != gap.NotFetched || got.Help != help || !strings.Contains(got.Message, text) {
		t.Errorf("got %+v, want %q with the help %q", *got, text, help)
	}
}

func wantFailure(t *testing.T, err error, kind failure.Kind, text string) {
	t.Helper()
	wantGap(t, err, kind.Help(), text)
}

func wantNotCached(t *testing.T, err error, text string) {
	t.Helper()
	wantGap(t, err, "pass --fetch to download it", text)
}
