// Package argocd reads what Argo CD's Applications and ApplicationSets install.
//
// It mirrors Argo CD 3. Comments name files of argoproj/argo-cd.
package argocd

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/input/gitops"
)

const group = "argoproj.io"

// What closes the gaps that several kinds of source share.
const (
	helpCorrect   = "correct the object; Argo CD refuses it too"
	helpPatch     = "if the file is a patch, check the kustomization that uses it"
	helpManifests = "ask Argo CD for its manifests: argocd app manifests NAME | nodefit check -"
)

// Followers returns the reader of each kind that installs something.
func Followers() map[schema.GroupKind]gitops.Follower {
	secrets := &clusterSecrets{}
	return map[schema.GroupKind]gitops.Follower{
		{Group: group, Kind: "Application"}:    func(scope *gitops.Scope) { followApplication(scope, secrets) },
		{Group: group, Kind: "ApplicationSet"}: func(scope *gitops.Scope) { followApplicationSet(scope, secrets) },
	}
}

// encodeJSON is for values that were decoded from JSON or YAML, which cannot fail to encode.
func encodeJSON[T any](value T) []byte {
	data, _ := json.Marshal(value)
	return data
}
