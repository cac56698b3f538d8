// Package flux reads what Flux's Kustomizations and HelmReleases install.
//
// It follows kustomize-controller 1.9, helm-controller 1.6 and source-controller 1.9, and reads their older API
// versions too.
package flux

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/placeholder"
	"nodefit.dev/nodefit/internal/text/words"
)

const sourceGroup = "source.toolkit.fluxcd.io"

var (
	kindKustomization     = schema.GroupKind{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"}
	kindHelmRelease       = schema.GroupKind{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}
	kindFluxInstance      = schema.GroupKind{Group: "fluxcd.controlplane.io", Kind: "FluxInstance"}
	kindArtifactGenerator = schema.GroupKind{Group: "source.extensions.fluxcd.io", Kind: "ArtifactGenerator"}
)

// Followers returns the reader of each kind that installs something.
func Followers() map[schema.GroupKind]gitops.Follower {
	return map[schema.GroupKind]gitops.Follower{
		kindKustomization: followKustomization,
		kindHelmRelease:   followHelmRelease,
		kindFluxInstance:  followFluxInstance,
	}
}

// helpRefused closes the gap of an object that Flux would not reconcile either.
const helpRefused = "correct it; Flux fails on it too"

// namespaceOf returns the namespace in which an object is applied.
func namespaceOf(f install.Field) string {
	return cmp.Or(f.Namespace(), "default")
}

// mayBeIn is also true of an object that leaves its namespace to whoever applies it.
func mayBeIn(f install.Field, namespace string) bool {
	return cmp.Or(f.Namespace(), namespace) == namespace
}

// specOf decodes an object's spec.
func specOf[Spec any](o *object.Object) (Spec, error) {
	type body struct {
		Spec Spec `json:"spec"`
	}
	decoded, err := decode.Body[body](o)
	if err == nil {
		return decoded.Spec, nil
	}
	var none Spec
	// A variable is text until it is replaced, whatever the type of its field.
	if unknown := checkKnown("a field of "+o.Long(), string(o.Origin.Text)); unknown != nil {
		return none, unknown
	}
	return none, &gap.Error{Kind: gap.Malformed, Message: o.Long() + ": " + err.Error(), Help: helpRefused}
}

// checkKnown returns an error if a variable is left in one of the values, which make up what is named.
func checkKnown(what string, values ...string) error {
	var variables []string
	for _, value := range values {
		variables = append(variables, placeholder.Find(value)...)
	}
	if len(variables) == 0 {
		return nil
	}
	return &gap.Error{
		Kind:    gap.UnresolvedVariable,
		Message: fmt.Sprintf("%s depends on %s, which is not known", what, words.Some(words.Distinct(variables), 3, "or")),
		Help:    "set the variable in postBuild.substitute or in a ConfigMap in Git, and check from the cluster's folder",
	}
}

// errNoSource is no broken input, because an overlay's patch looks like that when it is read on its own.
var errNoSource = &gap.Error{
	Kind:    gap.NotFollowed,
	Message: "it names no source, so what it installs is unknown",
	Help:    "give it a sourceRef with a kind and a name; if it is a patch, check the kustomization that uses it",
}

// notAmongInputs is the error of a source that no input defines.
func notAmongInputs(ref object.Ref) error {
	return &gap.Error{
		Kind:    gap.NotFollowed,
		Message: ref.Long() + " is not among the inputs",
		Help:    "check from the cluster's folder, or add the file that defines the source to the inputs",
	}
}
