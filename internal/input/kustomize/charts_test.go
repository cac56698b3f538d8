package kustomize_test

import (
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/test/cluster"
)

// chartIn is a chart that prints what it is told.
func chartIn(dir string) string {
	return strings.ReplaceAll(`
-- DIR/Chart.yaml --
{apiVersion: v2, name: web, version: 1.0.0}
-- DIR/values.yaml --
a: chart
b: chart
-- DIR/templates/all.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
data:
  values: "{{ .Values.a }} {{ .Values.b }} {{ .Values.c }}"
  cluster: "{{ eq .Capabilities.KubeVersion.Minor "20" }} {{ .Capabilities.APIVersions.Has "example.com/v1" }}"
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-hook
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-test
  annotations: {helm.sh/hook: test}
-- DIR/crds/crd.yaml --
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.example.com}}
`, "DIR", dir)
}

const valuesFiles = `
-- app/file.yaml --
{a: file, c: file}
-- app/more.yaml --
{c: more}
`

// inflations are kustomizations in app, each with a field of its ConfigMap or else the list of its objects.
var inflations = map[string]struct{ kustomization, files, path, want string }{
	"defaults": {
		kustomization: "helmCharts: [{name: web}]",
		want:          "default/release-name release-name-hook release-name-test",
	},
	"inline overrides the file": {
		kustomization: "helmCharts: [{name: web, valuesFile: file.yaml, valuesInline: {a: inline, b: inline}}]",
		path:          "data.values",
		want:          "inline inline file",
	},
	"file wins a merge": {
		kustomization: "helmCharts: [{name: web, valuesFile: file.yaml, valuesInline: {a: inline, b: inline}, valuesMerge: merge}]",
		path:          "data.values",
		want:          "file inline file",
	},
	"chart wins a merge with no file": {
		kustomization: "helmCharts: [{name: web, valuesInline: {a: inline, c: inline}, valuesMerge: merge}]",
		path:          "data.values",
		want:          "chart chart inline",
	},
	"inline replaces the file": {
		kustomization: "helmCharts: [{name: web, valuesFile: file.yaml, valuesInline: {c: inline}, valuesMerge: replace}]",
		path:          "data.values",
		want:          "chart chart inline",
	},
	"inline null": {
		kustomization: "helmCharts: [{name: web, valuesFile: file.yaml, valuesInline: {a: null, b: null}}]",
		path:          "data.values",
		want:          "chart chart file",
	},
	"additional files come last": {
		kustomization: "helmCharts: [{name: web, valuesInline: {c: inline}, additionalValuesFiles: [file.yaml, more.yaml]}]",
		path:          "data.values",
		want:          "file chart more",
	},
	"cluster": {
		kustomization: "helmCharts: [{name: web, kubeVersion: 1.20.0, apiVersions: [example.com/v1]}]",
		path:          "data.cluster",
		want:          "true true",
	},
	"CRDs and no tests": {
		kustomization: "helmCharts: [{name: web, releaseName: a, includeCRDs: true, skipTests: true}]",
		want:          "a-hook default/a things.example.com",
	},
	"name template and no hooks": {
		kustomization: `helmCharts: [{name: web, nameTemplate: '{{ "A" | lower }}', skipHooks: true}]`,
		want:          "default/a",
	},
	"namespace is the chart's to set": {
		kustomization: "namespace: shop\nnamePrefix: x-\nhelmCharts: [{name: web, releaseName: a, skipTests: true}]",
		want:          "shop/x-a x-a-hook",
	},
	"chart home and version": {
		kustomization: "helmGlobals: {chartHome: ../vendor}\n" +
			"helmCharts: [{name: web, repo: 'https://charts.test', version: 1.0.0, releaseName: a, namespace: own, skipHooks: true}]",
		files: chartIn("vendor/web-1.0.0/web") + "-- vendor/web-1.0.0/web/templates/other.yaml --\n" + pod,
		want:  "default/web own/a",
	},
	"base in two namespaces": {
		kustomization: "resources: [one, two]",
		files: chartIn("base/charts/web") + `
-- base/kustomization.yaml --
helmCharts: [{name: web, releaseName: a, skipHooks: true}]
-- app/one/kustomization.yaml --
{namespace: one, resources: [../../base]}
-- app/two/kustomization.yaml --
{namespace: two, resources: [../../base]}
`,
		want: "one/a two/a",
	},
	"generator": {
		kustomization: "generators: [generators.yaml]\n" +
			"patches: [{target: {name: a}, patch: '- {op: add, path: /data/values, value: patch}'}]",
		files: `
-- app/generators.yaml --
{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: a}, name: web, releaseName: a}
---
{apiVersion: builtin, kind: SecretGenerator, metadata: {name: other}, literals: [a=b]}
`,
		path: "data.values",
		want: "patch",
	},
}

func inflationIn(t *testing.T, name string) *repository {
	test := inflations[name]
	r := newRepository(t, chartIn("app/charts/web")+valuesFiles+test.files)
	r.write("app/kustomization.yaml", test.kustomization)
	r.spec.Unrestricted = true
	return r
}

func TestHelmCharts(t *testing.T) {
	for name, test := range inflations {
		t.Run(name, func(t *testing.T) {
			in := inflationIn(t, name).build()
			if test.path != "" {
				wantValue(t, in, "ConfigMap/", test.path, test.want)
				return
			}
			var names []string
			for _, o := range in.Objects() {
				names = append(names, strings.TrimPrefix(o.Long(), o.Kind+" "))
			}
			slices.Sort(names)
			if got := strings.Join(names, " "); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestHelmChartsAsKustomizeRendersThem(t *testing.T) {
	cluster.Need(t, "helm")
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	options.PluginConfig.HelmConfig = types.HelmConfig{Enabled: true, Command: "helm"}
	for name := range inflations {
		t.Run(name, func(t *testing.T) {
			r := inflationIn(t, name)
			resources, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), filepath.Join(r.dir, "app"))
			must(t, err)
			text, err := resources.AsYaml()
			must(t, err)
			objects, err := decode.Objects(object.Origin{Text: text}, "default")
			must(t, err)
			if got, want := treesOf(r.build().Objects()), treesOf(objects); !reflect.DeepEqual(got, want) {
				t.Errorf("got\n%v, want\n%v", got, want)
			}
		})
	}
}

func treesOf(objects []*object.Object) map[object.Ref]field.Tree {
	trees := map[object.Ref]field.Tree{}
	for _, o := range objects {
		trees[o.Ref] = install.Field{Object: o}.Value()
	}
	return trees
}

func TestBadChartIsAGapAndTheRestIsBuilt(t *testing.T) {
	for entry, want := range map[string]string{
		"{name: gone}": "not-fetched .* chart gone under helmCharts: it has no repo, and there is no chart at app/charts/gone",
		"{name: gone, repo: 'https://charts.test'}": "not-fetched .* chart gone under helmCharts: .*not in the cache",
		"{name: empty}":                                  "not-fetched .*there is no chart at app/charts/empty",
		"{name: web, valuesFile: gone.yaml}":             "not-rendered .*app/gone.yaml: no such file",
		"{name: web, valuesFile: ../../outside.yaml}":    "not-rendered .*leads outside the repository",
		"{name: ../../../outside}":                       "not-rendered .*leads outside the repository",
		"{name: web, valuesMerge: other}":                "not-rendered .*valuesMerge is other",
		"{name: web, releaseName: a, nameTemplate: 'b'}": "not-rendered .*both releaseName and nameTemplate",
	} {
		r := newRepository(t, chartIn("app/charts/web")+"-- app/charts/empty/.gitkeep --\n-- app/pod.yaml --\n"+pod)
		r.write("app/kustomization.yaml", "resources: [pod.yaml]\nhelmCharts: ["+entry+"]\n"+
			"patches: [{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: release-name}}'}]")
		in := r.load()
		if got := r.gaps(in); len(in.Gaps) != 1 || len(in.Objects()) != 1 || !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s: got %d objects and %s", entry, len(in.Objects()), got)
		}
	}
}

func TestChartIsRenderedAgainForMoreAPIs(t *testing.T) {
	in := inflationIn(t, "namespace is the chart's to set").build()
	served, err := in.Content.Serving([]string{"example.com/v1"})
	must(t, err)
	for i, o := range served {
		isAdapted := o.Kind == "ConfigMap"
		if isAdapted == (o == in.Objects()[i]) || !strings.HasPrefix(o.Name, "x-") {
			t.Errorf("%s: got\n%s", o.Ref, o.Origin.Text)
		}
	}
}
