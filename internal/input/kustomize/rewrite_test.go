package kustomize_test

import (
	"slices"
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/model/field"
)

const release = `
-- base/kustomization.yaml --
resources: [release.yaml]
-- base/release.yaml --
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: agent}
spec:
  values:
    dir: /base # why
    pool: ${POOL}
    mounts:
      - {name: data, path: "${DATA}"}
-- app/kustomization.yaml --
namePrefix: prod-
resources: [../base]
patches:
  - path: agent.yaml
  - target: {kind: HelmRelease}
    path: all.yaml
-- app/agent.yaml --
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: agent}
spec:
  values:
    replicas: 2
-- app/all.yaml --
kind: HelmRelease
metadata: {name: any}
spec:
  values:
    global: true
`

// waysOf applies each way to make an edit of the values.
func waysOf(t *testing.T, r *repository, edit field.Edit) []*repository {
	t.Helper()
	ways, err := fieldOf(t, r.build(), "HelmRelease/", "spec.values").Rewrites([]field.Edit{edit})
	must(t, err)
	var all []*repository
	for _, way := range ways {
		all = append(all, r.with(way))
	}
	return all
}

func TestWaysGoFromTheMostDirectToTheNarrowest(t *testing.T) {
	patches := []string{"app/agent.yaml", "app/kustomization.yaml", "owner.yaml"}
	tests := map[string]struct {
		edit  field.Edit
		want  string
		files []string
	}{
		"set in the base":     {field.Set(field.Path{"dir"}, "/new"), "/new", append([]string{"base/release.yaml"}, patches...)},
		"delete in the base":  {field.Delete(field.Path{"dir"}), "<nil>", append([]string{"base/release.yaml"}, patches...)},
		"set in a patch":      {field.Set(field.Path{"replicas"}, 3), "3", patches},
		"set by nothing":      {field.Set(field.Path{"new", "key"}, "a"), "a", patches},
		"set in a wide patch": {field.Set(field.Path{"global"}, false), "false", append([]string{"app/all.yaml"}, patches[1:]...)},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			var files []string
			for _, edited := range waysOf(t, newRepository(t, release), test.edit) {
				files = append(files, edited.changed())
				wantValue(t, edited.build(), "HelmRelease/", "spec.values."+test.edit.Path.String(), test.want)
			}
			if !slices.Equal(files, test.files) {
				t.Errorf("the ways change %q, want %q", files, test.files)
			}
		})
	}
}

func TestEditKeepsTheComment(t *testing.T) {
	edited := waysOf(t, newRepository(t, release), field.Set(field.Path{"dir"}, "/new"))[0]
	if text := string(edited.drafts[0].After); !strings.Contains(text, "dir: /new # why") {
		t.Errorf("got\n%s", text)
	}
}

func TestSubstitutedValueIsNeverWritten(t *testing.T) {
	r := newRepository(t, release)
	r.spec.Finish = substitute("${POOL}", "ci", "${DATA}", "/substituted")

	pool := fieldOf(t, r.build(), "HelmRelease/", "spec.values.pool")
	if _, err := pool.Rewrites([]field.Edit{field.Set(nil, "apps")}); err == nil || !strings.Contains(err.Error(), "${POOL}") {
		t.Errorf("overriding a variable gave %v", err)
	}
	mounts := []map[string]string{{"name": "logs", "path": "/logs"}, {"name": "data", "path": "/substituted"}}
	for _, edited := range waysOf(t, r, field.Set(field.Path{"mounts"}, mounts)) {
		if text := string(edited.drafts[0].After); strings.Contains(text, "/substituted") {
			t.Errorf("%s has the variable's value:\n%s", edited.changed(), text)
		}
		wantValue(t, edited.build(), "HelmRelease/", "spec.values.mounts", "[map[name:logs path:/logs] map[name:data path:/substituted]]")
	}
}

func TestLiteralIsEditedInPlace(t *testing.T) {
	r := newRepository(t, generated)
	ways, err := fieldOf(t, r.build(), "ConfigMap/", "data.changed").Rewrites([]field.Edit{field.Set(nil, "new")})
	must(t, err)
	edited := r.with(ways[0])
	if text := string(edited.drafts[0].After); !strings.Contains(text, "- changed=new # merged literal") {
		t.Errorf("got\n%s", text)
	}
}
