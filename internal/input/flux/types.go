package flux

import (
	"cmp"
	"encoding/json"
	"errors"

	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/model/object"
)

// The fields that several of Flux's kinds share. Each kind's own are beside the code that reads them.

// scalar is a string field that also takes a number, such as an unquoted version.
type scalar string

// UnmarshalJSON implements json.Unmarshaler.
func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{', '[':
		return errors.New("a list or a mapping stands where a string must")
	case '"', 'n':
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

// reference names another object.
type reference struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// source returns the source that an object in the given namespace means.
func (r reference) source(namespace string) object.Ref {
	return object.Ref{Group: sourceGroup, Kind: r.Kind, Namespace: cmp.Or(r.Namespace, namespace), Name: r.Name}
}

// kubeConfig sends an install to another cluster.
type kubeConfig struct {
	SecretRef    reference `json:"secretRef"`
	ConfigMapRef reference `json:"configMapRef"`
}

// destination names that cluster after the object which holds its address. It is empty for Flux's own cluster.
func (k kubeConfig) destination(namespace string) string {
	name := cmp.Or(k.SecretRef.Name, k.ConfigMapRef.Name)
	if name == "" {
		return ""
	}
	return namespace + "/" + name
}

// image is an entry of images. Kustomize's own type has more fields than Flux passes on.
type image struct {
	Name    string `json:"name"`
	NewName string `json:"newName"`
	NewTag  scalar `json:"newTag"`
	Digest  string `json:"digest"`
}

func (i image) forKustomize() types.Image {
	return types.Image{Name: i.Name, NewName: i.NewName, NewTag: string(i.NewTag), Digest: i.Digest}
}

// betaPatches are the lists of patches that only the beta API versions have.
type betaPatches struct {
	StrategicMerge []json.RawMessage `json:"patchesStrategicMerge"`
	JSON6902       []struct {
		Patch  json.RawMessage `json:"patch"`
		Target *types.Selector `json:"target"`
	} `json:"patchesJson6902"`
}

//nolint:staticcheck // Flux puts them in the deprecated fields, which Kustomize applies in an order of their own.
func (b betaPatches) addTo(k *types.Kustomization) {
	for _, patch := range b.StrategicMerge {
		k.PatchesStrategicMerge = append(k.PatchesStrategicMerge, types.PatchStrategicMerge(patch))
	}
	for _, patch := range b.JSON6902 {
		k.PatchesJson6902 = append(k.PatchesJson6902, types.Patch{Patch: string(patch.Patch), Target: patch.Target})
	}
}
