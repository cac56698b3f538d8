// Package flux compares nodefit render with Flux's own packages and the helm program, on random repositories.
package flux

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/cli"
	"nodefit.dev/nodefit/test/cluster"
	"nodefit.dev/nodefit/test/remote"
)

const defaultSeeds = 12

var (
	seeds     = flag.Int("seeds", defaultSeeds, "how many repositories to compare")
	firstSeed = flag.Int("first-seed", 1, "the seed of the first repository")
	keep      = flag.String("keep", "", "`folder` in which to leave the repositories")
)

// asNodefit makes the test's binary the command.
const asNodefit = "NODEFIT_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(asNodefit) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

func TestRenderGivesWhatFluxAndHelmGive(t *testing.T) {
	cluster.Need(t, "helm", "git")
	server := remote.Start(t.TempDir())
	defer server.Close()
	charts := newCharts(t, server)
	cache := t.TempDir()

	coverage := coverage{}
	compared := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			repo := generate(t, seed, server, coverage)
			got := render(t, repo, server, cache)
			for _, name := range repo.clusters {
				want := newOracle(t, repo, charts).bootstrap("clusters/" + name)
				compare(t, name, want, got[name])
				compared += len(want)
			}
		})
	}
	t.Logf("compared %d objects of %d repositories", compared, *seeds)
	if *firstSeed == 1 && *seeds >= defaultSeeds && !t.Failed() {
		if unused := coverage.unused(); len(unused) > 0 {
			t.Errorf("no repository has: %s", strings.Join(unused, ", "))
		}
	}
}

var environmentComment = regexp.MustCompile(`(?m)^# Environment: (.*)$`)

// render returns the objects of each cluster, in the form of describe.
func render(t *testing.T, repo *repository, server *remote.Server, cache string) map[string][]string {
	self, err := os.Executable()
	must(t, err)
	args := []string{"render", "--config", "none", "--strict", "--show-secrets", "--fetch", "--mirror", "*=" + server.URL}
	for _, name := range repo.clusters {
		args = append(args, filepath.Join("clusters", name))
	}
	cmd := exec.Command(self, args...)
	cmd.Dir = repo.dir
	cmd.Env = []string{asNodefit + "=1", "NODEFIT_CACHE=" + cache, "PATH=" + os.Getenv("PATH")}

	objects := map[string][]string{}
	for _, document := range documentsOf(output(t, cmd)) {
		name := environmentComment.FindStringSubmatch(document)[1]
		objects[name] = append(objects[name], describe(t, parse(t, document)))
	}
	return objects
}

func compare(t *testing.T, clusterName string, want, got []string) {
	slices.Sort(want)
	slices.Sort(got)
	diff := udiff.Unified("flux", "nodefit", strings.Join(want, "---\n"), strings.Join(got, "---\n"))
	if diff != "" {
		t.Errorf("cluster %s:\n%s", clusterName, diff)
	}
}

// describe writes an object in one way, below a line by which it sorts.
func describe(t *testing.T, o *unstructured.Unstructured) string {
	text, err := yaml.Marshal(o.Object)
	must(t, err)
	return fmt.Sprintf("# %s %s/%s\n%s", o.GetKind(), o.GetNamespace(), o.GetName(), text)
}

var separator = regexp.MustCompile(`(?m)^---\n`)

func documentsOf(stream []byte) []string {
	return slices.DeleteFunc(separator.Split(string(stream), -1), func(document string) bool {
		return !strings.Contains(document, "kind:")
	})
}

func parse(t *testing.T, document string) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	must(t, yaml.Unmarshal([]byte(document), o))
	return o
}

func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return stdout
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// coverage says of each feature that was on offer whether some repository has it.
type coverage map[string]bool

func (c coverage) note(feature string, used bool) { c[feature] = c[feature] || used }

func (c coverage) unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(feature string) bool { return c[feature] })
}
