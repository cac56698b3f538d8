package argocd_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/test/cluster"
)

func comparedChart() files {
	chart := files{
		"values.yaml":       "{a: default, m: {b: default, c: [default]}}",
		"values-chart.yaml": "{a: chart file, m: {c: [chart file]}}",
		"crds/crd.yaml": `
			apiVersion: apiextensions.k8s.io/v1
			kind: CustomResourceDefinition
			metadata: {name: a.example.com}`,
		"templates/cluster.yaml": configMap("cluster") + `data:
			  version: {{ .Capabilities.KubeVersion.Version }}
			  hasAPI: "{{ .Capabilities.APIVersions.Has "example.com/v1" }}"`,
		"templates/hooks.yaml": pod("name: before, annotations: {helm.sh/hook: pre-install}") +
			pod("name: test, annotations: {helm.sh/hook: 'test,post-install'}"),
		"charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}",
		"charts/sub/templates/a.yaml": `
			apiVersion: example.com/v1
			kind: Sub
			metadata: {name: sub}
			values: {{ toJson .Values }}`,
	}
	return chart.withChart(".")
}

// randomRelease is a Helm source, with the arguments that Argo CD's util/helm/cmd.go gives helm template for it.
type randomRelease struct {
	*rand.Rand
	repo    files
	options map[string]any
	args    []string
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (r *randomRelease) sometimes() bool { return r.IntN(3) == 0 }

func (r *randomRelease) values() map[string]any {
	leaf := func() any { return pick[any](r.Rand, "text", "007", 3, 12345678, 1.5, true, nil, []any{"x", 1}) }
	values := map[string]any{"given": r.IntN(100)}
	if r.sometimes() {
		values["a"] = leaf()
	}
	for _, key := range []string{"m", "sub", "global"} {
		if r.sometimes() {
			values[key] = map[string]any{pick(r.Rand, "b", "c", "d"): leaf()}
		}
	}
	return values
}

func (r *randomRelease) addValueFiles(prefix, chartDir string) {
	var names []string
	if r.sometimes() {
		names = append(names, "values-chart.yaml")
		r.args = append(r.args, "--values", filepath.Join(chartDir, "values-chart.yaml"))
	}
	isPattern := r.sometimes()
	for i := range r.IntN(4) {
		name := fmt.Sprintf("values/%d.yaml", i)
		r.repo[name] = show(r.values())
		r.args = append(r.args, "--values", name)
		if !isPattern {
			names = append(names, prefix+name)
		}
	}
	r.options["valueFiles"] = append(names, prefix+"values/*.yaml", prefix+"missing.yaml")
	r.options["ignoreMissingValueFiles"] = true
}

func (r *randomRelease) addInlineValues() {
	for _, key := range []string{"values", "valuesObject"} {
		if r.IntN(2) == 0 {
			continue
		}
		values := r.values()
		r.repo["inline.yaml"] = show(values)
		r.options[key] = values
		if key == "values" {
			r.options[key] = show(values)
		}
	}
	if r.repo["inline.yaml"] != "" {
		r.args = append(r.args, "--values", "inline.yaml")
	}
}

func (r *randomRelease) addParameters(prefix string) {
	// Each is a value as it is written, and as Helm gets it.
	values := [][2]string{
		{"3", "3"}, {"true", "true"}, {"null", "null"}, {"", ""}, {"a=b", "a=b"}, {"{x,2}", "{x,2}"},
		{"a,b", `a\,b`}, {`a\,b`, `a\,b`}, {"$ARGOCD_APP_NAME-$UNSET", "web-"},
	}
	var parameters []map[string]any
	for _, name := range []string{"a", "m.b", "list[1].name", `dotted\.key`, "sub.b"} {
		if !r.sometimes() {
			continue
		}
		value := pick(r.Rand, values...)
		flag := pick(r.Rand, "--set", "--set-string")
		parameters = append(parameters, map[string]any{"name": name, "value": value[0], "forceString": flag != "--set"})
		r.args = append(r.args, flag, name+"="+value[1])
	}
	r.options["parameters"] = parameters
	if r.sometimes() {
		r.repo["script.sh"] = "echo a,b {c}\n"
		r.options["fileParameters"] = []any{map[string]any{"name": "m.b", "path": prefix + "script.sh"}}
		r.args = append(r.args, "--set-file", "m.b=script.sh")
	}
}

func (r *randomRelease) addSettings() {
	r.args = append(r.args, "--name-template", "web", "--namespace", "shop", "--kube-version", "1.33.0", "--include-crds")
	for _, setting := range []struct {
		key   string
		value any
		arg   string
	}{
		{"releaseName", "named", "--name-template=named"},
		{"namespace", "told", "--namespace=told"},
		{"kubeVersion", "1.30.2", "--kube-version=1.30.2"},
		{"apiVersions", []string{"example.com/v1"}, "--api-versions=example.com/v1"},
		{"skipCrds", true, "--include-crds=false"},
		{"skipTests", true, "--skip-tests"},
	} {
		if r.sometimes() {
			r.options[setting.key] = setting.value
			r.args = append(r.args, setting.arg)
		}
	}
}

func newRandomRelease(seed uint64, chartDir string) *randomRelease {
	r := &randomRelease{Rand: rand.New(rand.NewPCG(seed, 0)), repo: files{}, options: map[string]any{}}
	source := pick(r.Rand,
		map[string]any{"repoURL": "https://charts.test/stable", "chart": "echo", "targetRevision": "1.x"},
		map[string]any{"repoURL": "registry.test/charts", "chart": "echo", "targetRevision": "1.2.0"},
		map[string]any{"repoURL": "oci://registry.test/charts/echo", "path": ".", "targetRevision": "1.2.0"},
		map[string]any{"repoURL": repoURL, "path": "charts/echo"},
	)
	prefix := "$own/"
	if source["repoURL"] == repoURL {
		prefix = pick(r.Rand, "$own/", "/", "../../")
		for name, text := range comparedChart() {
			r.repo[filepath.Join("charts/echo", name)] = text
		}
	}
	r.addValueFiles(prefix, chartDir)
	r.addInlineValues()
	r.addParameters(prefix)
	r.addSettings()
	source["helm"] = r.options
	r.repo["root/app.yaml"] = application(`
		destination: {name: in-cluster, namespace: shop}
		sources: [` + show(source) + `, {repoURL: ` + repoURL + `, ref: own}]`)
	return r
}

func TestHelmSourcesRenderAsHelmTemplateDoes(t *testing.T) {
	cluster.Need(t, "helm")
	server, request := serve(t)
	request.Helm.KubeVersion = "1.33.0"
	chartDir := comparedChart().write(t, t.TempDir())
	must(t, server.AddChart(chartDir))
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			release := newRandomRelease(seed, chartDir)
			checkOut(t, release.repo)
			output, err := exec.Command("helm", append([]string{"template", chartDir}, release.args...)...).Output()
			must(t, err)
			want, err := decode.Objects(object.Origin{Text: output}, "shop")
			must(t, err)

			got := loadWith(t, request)
			got.wantNoGaps()
			installed := slices.DeleteFunc(got.Objects(), func(o *object.Object) bool { return o.Kind == "Application" })
			if a, b := describe(t, installed), describe(t, want); a != b {
				t.Errorf("%s\ngot:\n%s\nhelm %q gives:\n%s", release.repo["root/app.yaml"], a, release.args, b)
			}
		})
	}
}

func describe(t *testing.T, objects []*object.Object) string {
	t.Helper()
	var lines []string
	for _, o := range objects {
		data, err := o.JSON()
		must(t, err)
		var value any
		must(t, json.Unmarshal(data, &value))
		lines = append(lines, o.Long()+" "+show(value))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
