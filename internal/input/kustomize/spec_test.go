package kustomize_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/kustomize"
	"nodefit.dev/nodefit/internal/input/parallel"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/test/remote"
)

const pod = `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: main, image: web}]
`

func TestControllerEditsAGeneratedKustomization(t *testing.T) {
	r := newRepository(t, "-- app/sub/pod.yaml --\n"+pod)
	r.spec.Generated = &types.Kustomization{Resources: []string{"sub/pod.yaml"}}
	r.spec.Edit = func(k *types.Kustomization) error {
		k.Namespace = "shop"
		return nil
	}
	o := objectOf(t, r.build(), "Pod/web")
	if got := r.short(o.Origin.File); o.Namespace != "shop" || got != "app/sub/pod.yaml" {
		t.Errorf("got namespace %s and file %s", o.Namespace, got)
	}
	if bytes.Contains(o.Origin.Text, []byte("annotations")) {
		t.Errorf("the build has left annotations:\n%s", o.Origin.Text)
	}
}

func TestBadBuildIsOneGapOnTheOwner(t *testing.T) {
	const start = "not-rendered owner.yaml Kustomization/owner: "
	tests := map[string]struct{ files, want string }{
		"no folder":        {"", "app: no such file"},
		"no kustomization": {"-- app/pod.yaml --\n" + pod, "app: it has no kustomization file"},
		"missing resource": {
			"-- app/kustomization.yaml --\nresources: [../base]\n-- base/kustomization.yaml --\nresources: [gone.yaml]",
			"base/kustomization.yaml: it names gone.yaml, which does not exist",
		},
		"base outside": {
			"-- app/kustomization.yaml --\nresources: [../../base]",
			"app/kustomization.yaml: it names ../../base, which leads outside the repository",
		},
		"absolute file": {
			"-- app/kustomization.yaml --\nconfigMapGenerator: [{name: a, files: [key=/nowhere/file]}]",
			"app/kustomization.yaml: it names /nowhere/file, which leads outside the repository",
		},
		"cycle": {
			"-- app/kustomization.yaml --\nresources: [../base]\n-- base/kustomization.yaml --\nresources: [../app]",
			"base/kustomization.yaml: it names ../app, which builds on it in turn: that is a cycle",
		},
		"bad syntax in a base": {
			"-- app/kustomization.yaml --\nresources: [../base]\n-- base/kustomization.yaml --\nresources: [pod.yaml]\n" +
				"-- base/pod.yaml --\n" + pod + "  volumes: [\n",
			"base/pod.yaml:6: invalid YAML",
		},
		"patch without an object in a component": {
			"-- app/kustomization.yaml --\ncomponents: [../part]\n" +
				"-- part/kustomization.yaml --\nkind: Component\npatches: [{path: pod.yaml}]\n-- part/pod.yaml --\n" + pod,
			"part/kustomization.yaml: no resource matches strategic merge patch",
		},
		"file of another folder": {
			"-- app/kustomization.yaml --\nresources: [../pod.yaml]\n-- pod.yaml --\n" + pod,
			"app/kustomization.yaml: accumulation err='accumulating resources from '../pod.yaml': " +
				"security; file 'pod.yaml' is not in or below 'app'",
		},
		"helmCharts in Flux": {
			"-- app/kustomization.yaml --\nhelmCharts: [{name: web}]",
			"app/kustomization.yaml: it has helmCharts, which Flux does not render",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, test.files)
			r.spec.RefusesCharts = true
			in := r.load()
			got := r.gaps(in)
			if len(in.Gaps) != 1 || in.Content != nil || !strings.HasPrefix(got, start+test.want) {
				t.Errorf("got  %swant %s", got, start+test.want)
			}
			if strings.Contains(got, "nodefit") {
				t.Errorf("a virtual path shows: %s", got)
			}
		})
	}
}

func TestLinkOutOfTheRepositoryIsRefused(t *testing.T) {
	elsewhere := newRepository(t, "-- pod.yaml --\n"+pod)
	r := newRepository(t, "-- app/kustomization.yaml --\nresources: [pod.yaml]")
	r.spec.Unrestricted = true
	must(t, os.Symlink(filepath.Join(elsewhere.dir, "pod.yaml"), filepath.Join(r.dir, "app/pod.yaml")))
	if got := r.gaps(r.load()); !strings.Contains(got, "it names pod.yaml, which leads outside the repository") {
		t.Errorf("got %s", got)
	}
}

func TestParentOfALinkedFolderIsThatOfItsTarget(t *testing.T) {
	r := newRepository(t, `
-- deploy/prod/kustomization.yaml --
resources: [../base]
-- deploy/base/kustomization.yaml --
resources: [pod.yaml]
-- deploy/base/pod.yaml --
`+pod)
	must(t, os.Symlink("deploy/prod", filepath.Join(r.dir, "app")))
	objectOf(t, r.build(), "Pod/web")
}

func TestBasesThatDoubleAtEachLevelAreRefused(t *testing.T) {
	r := newRepository(t, "-- app/kustomization.yaml --\nresources: [../x]")
	for name := "x"; len(name) < 40; name += "x" {
		r.write(name+"/kustomization.yaml", "resources: [../"+name+"x, ../"+name+"x/.]")
	}
	r.write(strings.Repeat("x", 40)+"/kustomization.yaml", "resources: []")
	if got := r.gaps(r.load()); !strings.Contains(got, "more than 10000 times") {
		t.Errorf("got %s", got)
	}
}

func TestErrorsQuoteNoSecret(t *testing.T) {
	for _, kustomization := range []string{
		"secretGenerator: [{name: db, literals: [password=hunter2, user]}]",
		"secretGenerator: [{name: db, literals: [password=hunter2, password=hunter2]}]",
		`patches: [{patch: "stringData: {password: hunter2}"}]`,
		`patchesStrategicMerge: ["stringData:\n  password: hunter2"]`,
	} {
		r := newRepository(t, "-- app/kustomization.yaml --\n"+kustomization)
		if got := r.gaps(r.load()); got == "" || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q", kustomization, got)
		}
	}
}

func TestObjectThatCannotBeFinishedIsAGapOfItsOwn(t *testing.T) {
	r := newRepository(t, "-- app/kustomization.yaml --\nresources: [pods.yaml]\n-- app/pods.yaml --\n"+
		pod+"---\n"+strings.ReplaceAll(pod, "web", "bad")+"---\n"+strings.ReplaceAll(pod, "web", "dropped"))
	r.spec.Finish = func(text []byte) ([]byte, error) {
		switch {
		case bytes.Contains(text, []byte("bad")):
			return nil, &gap.Error{Kind: gap.UnresolvedVariable, Message: "no value"}
		case bytes.Contains(text, []byte("dropped")):
			return nil, nil
		}
		return text, nil
	}
	in := r.load()
	if got := r.gaps(in); got != "unresolved-variable app/pods.yaml Pod/bad: no value\n" || len(in.Objects()) != 1 {
		t.Errorf("got %d objects and %s", len(in.Objects()), got)
	}
}

func TestErrorOfAnEditIsAGap(t *testing.T) {
	r := newRepository(t, "-- app/kustomization.yaml --\nresources: []")
	r.spec.Edit = func(*types.Kustomization) error { return errors.New("bad image") }
	if got := r.gaps(r.load()); !strings.HasSuffix(got, "bad image\n") {
		t.Errorf("got %s", got)
	}
}

func TestRestIsBuiltWithoutTheStepsThatAimAtWhatIsRemote(t *testing.T) {
	r := newRepository(t, `
-- app/kustomization.yaml --
resources: [pod.yaml, "https://git.test/org/repo//base?ref=v1"]
patches: [{path: patches.yaml}]
replicas: [{name: remote, count: 2}]
configMapGenerator: [{name: settings, behavior: merge, literals: [a=b]}]
-- app/patches.yaml --
{apiVersion: apps/v1, kind: Deployment, metadata: {name: remote}, spec: {paused: true}}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  hostNetwork: true # patch
-- app/pod.yaml --
`+pod)
	in := r.load()
	const want = "not-fetched owner.yaml Kustomization/owner: app/kustomization.yaml: https://git.test/org/repo//base is remote\n"
	if got := r.gaps(in); got != want {
		t.Errorf("got %s", got)
	}
	r.wantPlace(in, "Pod/web", "spec.hostNetwork", "patch")
}

func TestOnlyTheStepsThatLackTheirObjectAreDropped(t *testing.T) {
	r := newRepository(t, `
-- app/kustomization.yaml --
resources: [../middle, ../other, "https://git.test/org/repo//base?ref=v1"]
patches:
  - patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: remote}, spec: {paused: true}}'
  - patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: a-web}, spec: {minReadySeconds: 5}}'
-- middle/kustomization.yaml --
{namePrefix: b-, resources: [../base]}
-- base/kustomization.yaml --
{namePrefix: a-, resources: [web.yaml], replicas: [{name: web, count: 3}]}
-- base/web.yaml --
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {}}
-- other/kustomization.yaml --
{resources: ["https://git.test/org/repo//other?ref=v1"], replicas: [{name: web, count: 2}]}
`)
	in := r.load()
	wantValue(t, in, "Deployment/b-a-web", "spec.minReadySeconds", "5")
	wantValue(t, in, "Deployment/b-a-web", "spec.replicas", "3")
}

func TestRestIsBuiltWithoutASubmoduleThatIsNotCheckedOut(t *testing.T) {
	r := newRepository(t, `
-- .gitmodules --
[submodule "vendor"]
	path = vendor
-- app/kustomization.yaml --
resources: [pod.yaml, ../vendor/deploy]
-- app/pod.yaml --
`+pod)
	in := r.newInstall()
	kustomize.LoadSpec(in, kustomize.Spec{Tree: tree.Repository(r.tree()), Dir: "app"})
	const want = "not-fetched owner.yaml Kustomization/owner: vendor is a Git submodule, and is not checked out\n"
	if got := r.gaps(in); len(in.Objects()) != 1 || got != want {
		t.Errorf("got %d objects and %s", len(in.Objects()), got)
	}
}

func TestPluginsAreLeftOut(t *testing.T) {
	r := newRepository(t, `
-- app/kustomization.yaml --
resources: [pod.yaml]
generators: [secrets.yaml]
-- app/secrets.yaml --
{apiVersion: viaduct.ai/v1, kind: ksops, metadata: {name: secrets}}
-- app/pod.yaml --
`+pod)
	in := r.load()
	if len(in.Objects()) != 1 || len(in.Gaps) != 1 || in.Gaps[0].Kind != gap.OtherTool {
		t.Errorf("got %d objects and %s", len(in.Objects()), r.gaps(in))
	}
}

func TestSchemaOfOneBuildReachesNoOther(t *testing.T) {
	const files = `
-- app/thing.yaml --
{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, items: [{name: base}]}
-- app/patch.yaml --
{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, items: [{name: patch}]}
-- app/schema.json --
{"definitions": {"Thing": {
  "type": "object",
  "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Thing"}],
  "properties": {"items": {"type": "array", "items": {"type": "object"},
    "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "name"}}}}}
-- app/kustomization.yaml --
resources: [thing.yaml]
patches: [{path: patch.yaml}]
`
	merging := newRepository(t, files+"openapi: {path: schema.json}\n")
	replacing := newRepository(t, files)
	all := []*repository{merging, replacing, replacing, merging, replacing, replacing}
	for i, in := range parallel.MapOn(len(all), all, func(r *repository) *install.Install { return r.load() }) {
		want := "[map[name:patch]]"
		if all[i] == merging {
			want = "[map[name:patch] map[name:base]]"
		}
		wantValue(t, in, "Thing/a", "items", want)
	}
}

func TestKustomizeFetchesByItselfIfAllowed(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	server := remote.Start(t.TempDir())
	t.Cleanup(server.Close)
	server.AddFile("/pod.yaml", []byte(strings.ReplaceAll(pod, "web", "file")))
	served := newRepository(t, `
-- base/kustomization.yaml --
resources: [pod.yaml]
generators: [plugin.yaml]
-- base/plugin.yaml --
{apiVersion: viaduct.ai/v1, kind: ksops, metadata: {name: secrets}}
-- base/pod.yaml --
`+pod)
	_, err := server.AddCommit("org/repo", "refs/heads/main", served.dir)
	must(t, err)

	r := newRepository(t, "")
	r.write("app/kustomization.yaml", fmt.Sprintf("resources: ['%s/pod.yaml', '%[1]s/org/repo//base?ref=main']", server.URL))
	r.spec.AllowRemote = true
	direct := &install.Install{Source: install.Source{Kind: install.Kustomization, Path: filepath.Join(r.dir, "app")}}
	kustomize.Load(direct, r.spec.Options)
	for _, in := range []*install.Install{r.load(), direct} {
		if len(in.Objects()) != 2 || len(in.Gaps) != 1 || in.Gaps[0].Kind != gap.OtherTool {
			t.Fatalf("got %d objects and %s", len(in.Objects()), r.gaps(in))
		}
		if file := r.short(objectOf(t, in, "Pod/web").Origin.File); file != "app/kustomization.yaml" {
			t.Errorf("the clone's object is in %s", file)
		}
		ways, err := fieldOf(t, in, "Pod/web", "spec.hostname").Rewrites([]field.Edit{field.Set(nil, "new")})
		must(t, err)
		wantValue(t, r.with(ways[0]).load(), "Pod/web", "spec.hostname", "new")
	}
}
