// Package argocd reads what Argo CD's Applications and ApplicationSets install.
//
// It mirrors Argo CD 3. Comments name files of argoproj/argo-cd.
package argocd

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "sigs.k8s.io/json"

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

// decodeJSON matches keys by case, as the API server does, and words a wrong type in YAML's terms.
func decodeJSON[T any](data []byte) (T, error) {
	var value T
	err := kjson.UnmarshalCaseSensitivePreserveInts(data, &value)
	if err == nil {
		return value, nil
	}
	// Only the standard decoder's error has the field.
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(data, new(T)))
	if !ok || wrong.Field == "" {
		return value, fmt.Errorf("it must be %s", typeName(reflect.TypeFor[T]()))
	}
	return value, fmt.Errorf("%s must be %s", wrong.Field, typeName(wrong.Type))
}

func typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "a mapping"
	}
	return "a number"
}

// encodeJSON is for values that were decoded from JSON or YAML, which cannot fail to encode.
func encodeJSON[T any](value T) []byte {
	data, _ := json.Marshal(value)
	return data
}
