package flux

import (
	"context"
	"encoding/json"
	"path/filepath"
	"testing"

	fluxkustomize "github.com/fluxcd/pkg/kustomize"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// oracle reconciles one cluster. Flux's packages and helm make every object, and it shares no code with nodefit.
// The steps between them, which Flux's controllers keep internal, are done on real copies of the files.
type oracle struct {
	// Client serves only Get, which is all that Flux's packages ask of a cluster.
	client.Client
	t      *testing.T
	repo   *repository
	charts *charts

	stored  map[storeKey]*unstructured.Unstructured
	pending []*unstructured.Unstructured
	applied []string
}

type storeKey struct{ kind, namespace, name string }

func newOracle(t *testing.T, repo *repository, charts *charts) *oracle {
	return &oracle{t: t, repo: repo, charts: charts, stored: map[storeKey]*unstructured.Unstructured{}}
}

// bootstrap returns all that a cluster gets from its folder.
func (o *oracle) bootstrap(dir string) []string {
	spec := fields{"path": dir, "sourceRef": sourceRef("GitRepository", fluxSystem)}
	o.reconcileKustomization(&unstructured.Unstructured{
		Object: object(kustomizeAPI+"v1", "Kustomization", fluxSystem, fields{"spec": spec}),
	})
	for len(o.pending) > 0 {
		next := o.pending[0]
		o.pending = o.pending[1:]
		switch {
		case next.GetKind() == "Kustomization" && next.GetName() != fluxSystem:
			o.reconcileKustomization(next)
		case next.GetKind() == "HelmRelease":
			o.reconcileRelease(next)
		}
	}
	return o.applied
}

func (o *oracle) apply(u *unstructured.Unstructured) {
	o.stored[storeKey{u.GetKind(), u.GetNamespace(), u.GetName()}] = u
	o.pending = append(o.pending, u)
	o.applied = append(o.applied, describe(o.t, u))
}

// Get implements client.Client for ConfigMaps and Secrets.
func (o *oracle) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	kind := "ConfigMap"
	secret, isSecret := into.(*corev1.Secret)
	if isSecret {
		kind = "Secret"
	}
	stored := o.stored[storeKey{kind, key.Namespace, key.Name}]
	if stored == nil {
		return apierrors.NewNotFound(corev1.Resource(kind), key.Name)
	}
	o.convert(stored.Object, into)
	if isSecret {
		for name, value := range secret.StringData {
			secret.Data[name] = []byte(value)
		}
	}
	return nil
}

func (o *oracle) convert(from, into any) {
	data, err := json.Marshal(from)
	must(o.t, err)
	must(o.t, json.Unmarshal(data, into))
}

type commonMetadata struct{ Labels, Annotations map[string]string }

func (o *oracle) addMetadata(u *unstructured.Unstructured, common commonMetadata) {
	for key, value := range common.Labels {
		must(o.t, unstructured.SetNestedField(u.Object, value, "metadata", "labels", key))
	}
	for key, value := range common.Annotations {
		must(o.t, unstructured.SetNestedField(u.Object, value, "metadata", "annotations", key))
	}
}

func (o *oracle) reconcileKustomization(ks *unstructured.Unstructured) {
	var spec struct {
		Path           string
		SourceRef      sourceReference
		PostBuild      *struct{ SubstituteStrategy string }
		CommonMetadata commonMetadata
	}
	o.convert(ks.Object["spec"], &spec)
	root := o.artifact(spec.SourceRef)
	dir := filepath.Join(root, spec.Path)
	_, err := fluxkustomize.NewGenerator(root, *ks).WriteFile(dir)
	must(o.t, err)
	built, err := fluxkustomize.SecureBuild(root, dir, false)
	must(o.t, err)

	for _, resource := range built.Resources() {
		if spec.PostBuild != nil {
			_, err := fluxkustomize.SubstituteVariables(o.t.Context(), o, *ks, resource,
				fluxkustomize.SubstituteWithStrict(true),
				fluxkustomize.SubstituteWithAlways(spec.PostBuild.SubstituteStrategy == "Always"))
			must(o.t, err)
		}
		u := parse(o.t, resource.MustYaml())
		o.addMetadata(u, spec.CommonMetadata)
		const key = kustomizeAPI + "ssa"
		if u.GetLabels()[key] != "Ignore" && u.GetAnnotations()[key] != "Ignore" {
			o.apply(u)
		}
	}
}
