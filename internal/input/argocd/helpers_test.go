package argocd_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/input"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
)

const repoURL = "https://git.test/platform.git"

// files are a repository's files by name. Tabs in them stand for nothing, so that YAML can be indented as Go is.
type files map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) write(t testing.TB, dir string) string {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(dir, name)
		text = strings.TrimPrefix(strings.ReplaceAll(text, "\t", ""), "\n")
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

// checkOut makes the files a checkout of repoURL, and the working directory.
func checkOut(t *testing.T, f files) {
	t.Helper()
	t.Chdir(f.write(t, t.TempDir()))
	must(t, exec.Command("git", "init", "-q").Run())
	must(t, exec.Command("git", "remote", "add", "origin", repoURL).Run())
}

// loaded is what the folder root leads to.
type loaded struct {
	*input.Set
	t *testing.T
}

func load(t *testing.T, f files) loaded {
	t.Helper()
	checkOut(t, f)
	return loadWith(t, input.Request{})
}

func loadWith(t *testing.T, request input.Request) loaded {
	t.Helper()
	request.Paths = []string{"root"}
	set, err := new(input.Loader).Load(request)
	must(t, err)
	return loaded{Set: set, t: t}
}

// installed returns the objects of a kind that some Application or ApplicationSet installs.
func (l loaded) installed(kind string) []install.Field {
	var found []install.Field
	for _, in := range l.Installs {
		for _, o := range in.Objects() {
			if in.Owner != nil && o.Kind == kind {
				found = append(found, install.Field{Install: in, Object: o})
			}
		}
	}
	return found
}

// wantValues compares one field of all installed objects of a kind, in any order.
func (l loaded) wantValues(kind, path string, want ...string) {
	l.t.Helper()
	var got []string
	for _, f := range l.installed(kind) {
		got = append(got, show(f.To(field.ParsePath(path)...).Value()))
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		l.t.Errorf("%s of each %s:\n got %q\nwant %q\ngaps %+v", path, kind, got, want, l.AllGaps())
	}
}

func show(value field.Tree) string {
	if text, isText := value.(string); isText {
		return text
	}
	data, _ := json.Marshal(value)
	return string(data)
}

func (l loaded) wantNoGaps() {
	l.t.Helper()
	if gaps := l.AllGaps(); len(gaps) > 0 {
		l.t.Errorf("unexpected gaps: %+v", gaps)
	}
}

// wantGap expects one gap in all.
func (l loaded) wantGap(kind gap.Kind, message string) {
	l.t.Helper()
	gaps := l.AllGaps()
	if len(gaps) != 1 || gaps[0].Kind != kind || !strings.Contains(gaps[0].Message, message) {
		l.t.Errorf("got the gaps %+v, want one of kind %s with %q", gaps, kind, message)
	}
}

func application(spec string) string {
	const header = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web, namespace: argocd}\n"
	return header + "spec:\n" + indent(spec) + "\n"
}

// web is the Application web, which installs a source of this repository into the namespace shop.
func web(source string) string {
	return application(`
		project: retail
		destination: {name: in-cluster, namespace: shop}
		source: {repoURL: ` + repoURL + `, ` + source + `}`)
}

func indent(text string) string {
	text = strings.TrimPrefix(strings.ReplaceAll(text, "\t", ""), "\n")
	return "  " + strings.ReplaceAll(text, "\n", "\n  ")
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\n"
}

func pod(metadata string) string {
	return "---\napiVersion: v1\nkind: Pod\nmetadata: {" + metadata + "}\nspec: {containers: [{name: main, image: web}]}\n"
}

// withChart adds a chart that prints what Helm tells it.
func (f files) withChart(dir string) files {
	f[dir+"/Chart.yaml"] = "{apiVersion: v2, name: echo, version: 1.2.0}"
	f[dir+"/templates/echo.yaml"] = `
		apiVersion: example.com/v1
		kind: Echo
		metadata: {name: {{ .Release.Name }}}
		namespace: {{ .Release.Namespace }}
		values: {{ toJson .Values }}`
	return f
}
