package factsfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/model/facts"
)

func TestFormatV1AddsAndChangesKinds(t *testing.T) {
	kinds := mustLoad(t, "testdata/facts-v1.kinds.yaml").AllKinds()
	if got, want := len(kinds), len(facts.BuiltinKinds())+1; got != want {
		t.Errorf("there are %d kinds, want %d", got, want)
	}
	added := kinds.Find(schema.GroupKind{Group: "example.com", Kind: "Database"})
	if added == nil || added.Pods[0].Claims[0].Name != "data" {
		t.Errorf("the new kind is %+v", added)
	}
	prometheus := schema.GroupKind{Group: "monitoring.coreos.com", Kind: "Prometheus"}
	if changed := kinds.Find(prometheus); changed.Resource != "" || len(changed.Pods) != 1 {
		t.Errorf("want only the resource changed, got %+v", changed)
	}
	if facts.BuiltinKinds().Find(prometheus).Resource == "" {
		t.Error("the built-in entry was changed")
	}
}

func TestABadKindNamesItsFieldAndTheCause(t *testing.T) {
	const pod = "{name: A.example.com, pods: [%s]}"
	for entry, want := range map[string]string{
		"{name: Database, pods: []}":                           "kinds[0].name: must be Kind.group",
		"{name: HelmRelease.helm.toolkit.fluxcd.io, pods: []}": "reads in another way",
		"{name: CSINode.storage.k8s.io, pods: []}":             "reads in another way",
		"{name: A.example.com}":                                "needs pods",
		"{name: A.example.com, resource: ../a, pods: []}":      "resource: must be the plural",
		"{actsAs: Pod}":                                        "actsAs: must be one of Deployment",
		"{templates: a}":                                       `did you mean "template"?`,
		"{template: 'a[].b'}":                                  "only at may have []",
		"{when: {a: [true]}}":                                  "put it in quotes",
		"{fields: [{path: a}]}":                                "fields[0].as: must be a path",
		"{fields: [{as: spec.nodeSelecter}]}":                  `did you mean "nodeSelector"?`,
		"{fields: [{as: spec, keys: [resourses]}]}":            "keys[0]: a PodTemplateSpec has no field spec.resourses",
		"{fields: [{as: spec.containers.image}]}":              "has no field spec.containers.image",
		"{claims: [{at: disk}]}":                               "needs a name or a template",
		"{claims: [{name: a, fields: [{as: spec.size}]}]}":     "a PersistentVolumeClaim has no field spec.size",
	} {
		if !strings.HasPrefix(entry, "{name:") {
			entry = strings.Replace(pod, "%s", entry, 1)
		}
		file := filepath.Join(t.TempDir(), "facts.yaml")
		if err := os.WriteFile(file, []byte("apiVersion: nodefit.dev/v1\nkind: Facts\nkinds:\n- "+entry), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Load(file)
		if err == nil || !strings.Contains(err.Error(), ":4: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}

func TestEveryBuiltinKindIsFoundByItsName(t *testing.T) {
	for _, kind := range facts.BuiltinKinds() {
		if facts.BuiltinKind(kind.GroupKind()) != kind {
			t.Errorf("%s is not found, or is there twice", kind.Name)
		}
	}
}

func TestTheDocsNameEveryBuiltinKind(t *testing.T) {
	page, err := os.ReadFile("../../../docs/kinds.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range facts.BuiltinKinds() {
		if !strings.Contains(string(page), "`"+kind.GroupKind().Kind+"`") {
			t.Errorf("docs/kinds.md lacks %s", kind.Name)
		}
	}
}
