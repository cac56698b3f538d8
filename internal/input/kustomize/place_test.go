package kustomize_test

import (
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
)

const layered = `
-- base/kustomization.yaml --
namePrefix: base-
labels:
  - pairs:
      tier: front # label
resources: [all.yaml]
-- base/all.yaml --
apiVersion: v1
kind: Pod
metadata: {name: web-2}
spec:
  containers: [{name: main, image: other}]
  hostname: two # second pod
---
apiVersion: v1
kind: Pod
metadata: {name: web} # base name
spec: # base spec
  hostname: base # base hostname
  subdomain: base
  hostPID: true
  hostIPC: true
  priorityClassName: base
  schedulerName: base
  runtimeClassName: base
  serviceAccountName: base
  nodeName: ${NODE} # variable
  tolerations:
    - key: base # base toleration
  containers:
    - name: main # base container
      image: web
      workingDir: /base # base dir
      command: [base]
-- part/kustomization.yaml --
kind: Component
patches:
  - target: {labelSelector: tier=front}
    patch: |
      kind: any
      metadata: {name: any}
      spec:
        priorityClassName: part # component
        subdomain: part
-- app/kustomization.yaml --
namespace: shop
nameSuffix: -prod
resources: [../base]
components: [../part]
images:
  - {name: web, newTag: "2"} # images
transformers: [transformer.yaml]
patches:
  - path: merge.yaml
  - target: {kind: Pod, name: base-web}
    patch: |-
      - op: add
        path: /spec/tolerations/0
        value:
          key: first # step
      - op: remove
        path: /spec/hostIPC # removal
  - patch: '{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {serviceAccountName: quoted}}' # quoted
  - patch: |
      {apiVersion: v1, kind: Pod, metadata: {name: web-2}, spec: {schedulerName: other}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {schedulerName: inline}} # second document
-- app/merge.yaml --
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  subdomain: base # restated
  hostPID: null # null
  containers:
    - name: sidecar
      image: sidecar # sidecar
    - name: main # patched container
      command: [patch] # command
-- app/transformer.yaml --
apiVersion: builtin
kind: PatchTransformer
metadata: {name: late}
target: {name: base-web-prod, namespace: shop}
patch: |
  - {op: add, path: /spec/dnsPolicy, value: Default} # transformer
-- owner.yaml --
` + plainOwner + `  patches:
    - target: {kind: Pod}
      patch: |
        - {op: add, path: /spec/runtimeClassName, value: owner} # owner
`

func TestPlaceIsTheLastThingThatSetAField(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"as written": func(text string) string { return text },
		"BOM and CRLF": func(text string) string {
			return strings.NewReplacer(" --\n", " --\n\ufeff", "\n", "\r\n").Replace(text)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, save(layered))
			r.spec.Finish = substitute("${NODE}", "node-1")
			in := r.build()
			for path, mark := range map[string]string{
				"metadata.name":                 "base name",
				"metadata.labels.tier":          "label",
				"spec":                          "base spec",
				"spec.hostname":                 "base hostname",
				"spec.nodeName":                 "variable",
				"spec.subdomain":                "restated",
				"spec.priorityClassName":        "component",
				"spec.schedulerName":            "second document",
				"spec.serviceAccountName":       "quoted",
				"spec.runtimeClassName":         "owner",
				"spec.dnsPolicy":                "transformer",
				"spec.hostPID":                  "null",
				"spec.hostIPC":                  "removal",
				"spec.tolerations[0].key":       "step",
				"spec.tolerations[1].key":       "base toleration",
				"spec.containers[0].image":      "sidecar",
				"spec.containers[1]":            "base container",
				"spec.containers[1].name":       "base container",
				"spec.containers[1].image":      "images",
				"spec.containers[1].workingDir": "base dir",
				"spec.containers[1].command[0]": "command",
				"spec.containers[1].stdin":      "patched container",
			} {
				r.wantPlace(in, "Pod/base-web-prod", path, mark)
			}
			r.wantPlace(in, "Pod/base-web-2-prod", "spec.hostname", "second pod")
		})
	}
}

func TestFindingOnAMissingFieldStaysInTheBaseThatOverlaysShare(t *testing.T) {
	r := newRepository(t, layered)
	in := r.build()
	query := install.Query{Object: objectOf(t, in, "Pod/base-web-prod"), Field: field.ParsePath("spec.containers[1].stdin")}
	location := in.Content.Locate([]install.Query{query})[0]
	if !strings.HasSuffix(location.Text, "# base container") || location.BaseName != "web" {
		t.Errorf("got %+v", location)
	}
}

func TestBaseThatIsUsedTwiceHasTwoHistories(t *testing.T) {
	r := newRepository(t, `
-- app/kustomization.yaml --
resources: [a, b]
-- app/a/kustomization.yaml --
namePrefix: a-
resources: [../../base]
-- app/b/kustomization.yaml --
namePrefix: b-
resources: [../../base]
patches:
  - target: {kind: Pod}
    patch: |
      - {op: replace, path: /spec/hostname, value: same} # patch
      - {op: add, path: /metadata/annotations, value: {all: new}}
-- base/kustomization.yaml --
resources: [list.yaml]
-- base/list.yaml --
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      hostname: same # base
      containers: [{name: main, image: web}] # container
`)
	in := r.build()
	r.wantPlace(in, "Pod/a-web", "spec.hostname", "base")
	r.wantPlace(in, "Pod/b-web", "spec.hostname", "patch")
	r.wantPlace(in, "Pod/b-web", "spec.containers[0].image", "container")
	if got := r.short(objectOf(t, in, "Pod/b-web").Origin.File); got != "base/list.yaml" {
		t.Errorf("a patch of all annotations has made its file %s", got)
	}
}

const generated = `
-- base/kustomization.yaml --
configMapGenerator:
  - name: values # generator
    files: [values.yaml=web.yaml]
    envs: [settings.env]
    literals:
      - kept=base # base literal
      - changed=base
-- base/web.yaml --
cache:
  dir: /opt/cache # file
-- base/settings.env --
first=1
pool=ci # env
-- app/kustomization.yaml --
namePrefix: prod-
resources: [../base]
configMapGenerator:
  - name: values
    behavior: merge
    literals:
      - changed=app # merged literal
`

func TestPlaceOfGeneratedData(t *testing.T) {
	r := newRepository(t, generated)
	in := r.build()
	r.wantPlace(in, "ConfigMap/", "metadata.name", "generator")
	r.wantPlace(in, "ConfigMap/", "data.kept", "base literal")
	r.wantPlace(in, "ConfigMap/", "data.changed", "merged literal")
	r.wantPlace(in, "ConfigMap/", "data.pool", "env")

	place, _ := fieldOf(t, in, "ConfigMap/", "data").To("values.yaml").PlaceInside(field.ParsePath("cache.dir"))
	if line := r.lineAt(place.Doc.File, place.Spot().Line); !strings.HasSuffix(line, "# file") {
		t.Errorf("the value in the file is at %q", line)
	}
}

func TestTextAtTheEndOfAnInlinePatchIsEditable(t *testing.T) {
	r := newRepository(t, `
-- app/settings.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
-- app/kustomization.yaml --
resources: [settings.yaml]
patches:
  - patch: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data:
        values: |
          dir: /old
`)
	edits := []field.Edit{field.Set(field.Path{"dir"}, "/new")}
	ways, err := fieldOf(t, r.build(), "ConfigMap/settings", "data.values").RewritesInside(edits)
	must(t, err)
	wantValue(t, r.with(ways[0]).build(), "ConfigMap/settings", "data.values", "dir: /new")
}
