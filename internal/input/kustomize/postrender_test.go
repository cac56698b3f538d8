package kustomize_test

import (
	"encoding/json"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/kustomize"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

const postRendered = `
-- chart/Chart.yaml --
{apiVersion: v2, name: web, version: 1.0.0}
-- chart/values.yaml --
dir: /chart
-- chart/templates/pods.yaml --
{{- range list "web" "hook" }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ . }}
  {{- if eq . "hook" }}
  annotations: {helm.sh/hook: pre-install}
  {{- end }}
spec:
  hostname: chart
  containers: [{name: main, image: web}]
  volumes:
    - name: data
      hostPath:
        path: {{ $.Values.dir }}
{{- end }}
-- owner.yaml --
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec:
  values:
    dir: /values # values
  first:
    - target: {kind: Pod}
      patch: |
        - op: add
          path: /spec/volumes/0
          value:
            name: first # first pass
  second:
    - target: {kind: Pod}
      patch: |
        - {op: add, path: /spec/hostname, value: second} # second pass
`

func (r *repository) release(more ...install.Layer) *install.Install {
	in := r.newInstall()
	in.Release = "web"
	values := in.Owner.To("spec", "values")
	text, err := json.Marshal(values.Value())
	must(r.t, err)
	in.Values = append([]install.Layer{{Field: &values, Text: decode.Text{UTF8: text}}}, more...)
	helm.LoadSpec(in, helm.Spec{Tree: r.tree(), Name: "chart"})
	return in
}

func (r *repository) postRender(skipHooks bool, more ...install.Layer) *install.Install {
	in := r.release(more...)
	retag := func(k *types.Kustomization) error {
		k.Images = []types.Image{{Name: "web", NewTag: "2"}}
		return nil
	}
	passes := []kustomize.PostRenderer{{Patches: in.Owner.To("spec", "first")}, {Patches: in.Owner.To("spec", "second"), Edit: retag}}
	skips := func(o *object.Object) bool { return skipHooks && o.Name == "hook" }
	kustomize.PostRender(in, passes, skips, substitute("name: main", "name: finished"))
	return in
}

func TestPassesRunInOrderAndHooksMaySkipThem(t *testing.T) {
	r := newRepository(t, postRendered)
	in := r.postRender(true)
	wantValue(t, in, "Pod/web", "spec.containers", "[map[image:web:2 name:finished]]")
	wantValue(t, in, "Pod/hook", "spec.containers", "[map[image:web name:main]]")
	wantValue(t, r.postRender(false), "Pod/hook", "spec.hostname", "second")

	o := objectOf(t, in, "Pod/web")
	if file := r.short(o.Origin.File); file != "chart/templates/pods.yaml" || len(o.Annotations) > 0 {
		t.Errorf("got file %s and annotations %v", file, o.Annotations)
	}
}

func TestFieldThatNoPassSetLeadsToTheValues(t *testing.T) {
	r := newRepository(t, postRendered)
	in := r.postRender(false)
	r.wantPlace(in, "Pod/web", "spec.volumes[0].name", "first pass")
	r.wantPlace(in, "Pod/web", "spec.hostname", "second pass")

	path := fieldOf(t, in, "Pod/web", "spec.volumes[1].hostPath.path")
	location := in.Content.Locate([]install.Query{{Object: path.Object, Field: path.Path}})[0]
	if !strings.HasSuffix(location.Text, "# values") || location.ValuesKey.String() != "dir" {
		t.Errorf("got %+v", location)
	}
	ways, err := path.Rewrites([]field.Edit{field.Set(nil, "/new")})
	must(t, err)
	if text := string(r.with(ways[0]).drafts[0].After); !strings.Contains(text, "dir: /new # values") {
		t.Errorf("the first way gives\n%s", text)
	}
	for _, way := range ways {
		wantValue(t, r.with(way).postRender(false), "Pod/web", "spec.volumes[1].hostPath.path", "/new")
	}
}

func TestPassThatFailsIsAGapOnTheRelease(t *testing.T) {
	r := newRepository(t, strings.Replace(postRendered, "path: /spec/volumes/0", "path: /spec/gone/0", 1))
	in := r.postRender(false)
	got := r.gaps(in)
	if in.Content != nil || !strings.HasPrefix(got, "not-rendered owner.yaml HelmRelease/web: a post-renderer fails: add operation") {
		t.Errorf("got %s", got)
	}
}

func TestFinishAloneNeedsNothingThatKustomizeDoes(t *testing.T) {
	// Kustomize would refuse two objects of one name.
	r := newRepository(t, strings.Replace(postRendered, `list "web" "hook"`, `list "web" "web"`, 1))
	in := r.release()
	kustomize.PostRender(in, nil, nil, substitute("hostname: chart", "hostname: finished"))
	if len(in.Objects()) != 2 {
		t.Fatalf("got %d objects and %s", len(in.Objects()), r.gaps(in))
	}
	wantValue(t, in, "Pod/web", "spec.hostname", "finished")
}

func TestUnknownValuesReachOnlyWhatNoPassSet(t *testing.T) {
	const secret = "Secret default/values"
	in := newRepository(t, postRendered).postRender(false, install.Layer{Unknown: secret})
	for path, want := range map[string]string{"spec.volumes[1].hostPath.path": secret, "spec.hostname": ""} {
		if got := in.Uncertainty.Overrides(objectOf(t, in, "Pod/web"), field.ParsePath(path)); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
