package kustomize

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/model/field"
)

// renaming is what a layer does to an object's name, namespace, labels and annotations. Later patches select by those.
type renaming struct {
	layer *layer
}

// keepsName holds the kinds that Kustomize's prefix and suffix transformers skip.
var keepsName = []string{"APIService", "CustomResourceDefinition", "Namespace"}

func (n renaming) replay(r *replay) {
	r.layers = append(r.layers, n.layer)
	k := n.layer.built
	resource := r.resource
	isInflated := resource.GetAnnotations()[konfig.HelmGeneratedAnnotation] == "true"
	if k.Namespace != "" && !isInflated {
		resource.StorePreviousId()
		if !resource.GetGvk().IsClusterScoped() {
			_ = resource.SetNamespace(k.Namespace) // Kustomize has done the same
		}
	}
	if k.NamePrefix+k.NameSuffix != "" && !slices.Contains(keepsName, resource.GetKind()) {
		resource.StorePreviousId()
		_ = resource.SetName(k.NamePrefix + resource.GetName() + k.NameSuffix)
	}
	labels := map[string]string{}
	for _, label := range k.Labels {
		maps.Copy(labels, label.Pairs)
	}
	maps.Copy(labels, k.CommonLabels) //nolint:staticcheck // users' files still have it
	r.addMetadata(labels, k.CommonAnnotations)
}

func (r *replay) addMetadata(labels, annotations map[string]string) {
	if len(labels) > 0 {
		all := r.resource.GetLabels()
		maps.Copy(all, labels)
		_ = r.resource.SetLabels(all) // Kustomize has done the same
	}
	if len(annotations) > 0 {
		all := r.resource.GetAnnotations()
		maps.Copy(all, annotations)
		_ = r.resource.SetAnnotations(all)
	}
}

// transformerOf returns the entry of a kustomization, other than a patch, that may have given a field its value.
func transformerOf(k *types.Kustomization, path field.Path, value field.Tree) field.Path {
	if len(path) == 0 {
		return nil
	}
	key := path[len(path)-1]
	text := fmt.Sprint(value)
	for i, replacement := range slices.Backward(k.Replacements) {
		if replaces(replacement, key) {
			return field.Path{}.At("replacements", i)
		}
	}
	for i, image := range slices.Backward(k.Images) {
		if key == "image" && givesImage(image, text) {
			return field.Path{}.At("images", i)
		}
	}
	for i, replicas := range slices.Backward(k.Replicas) {
		if key == "replicas" && fmt.Sprint(replicas.Count) == text {
			return field.Path{}.At("replicas", i).To("count")
		}
	}
	return metadataTransformerOf(k, key, text)
}

func metadataTransformerOf(k *types.Kustomization, key, text string) field.Path {
	has := func(pairs map[string]string) bool {
		value, found := pairs[key]
		return found && value == text
	}
	if has(k.CommonAnnotations) {
		return field.Path{"commonAnnotations", key}
	}
	if has(k.CommonLabels) { //nolint:staticcheck // users' files still have it
		return field.Path{"commonLabels", key}
	}
	for i, label := range slices.Backward(k.Labels) {
		if has(label.Pairs) {
			return field.Path{}.At("labels", i).To("pairs", key)
		}
	}
	if key == "namespace" && k.Namespace == text {
		return field.Path{"namespace"}
	}
	return nil
}

func replaces(replacement types.ReplacementField, key string) bool {
	for _, target := range replacement.Targets {
		if target == nil {
			continue
		}
		for _, path := range target.FieldPaths {
			if strings.HasSuffix(path, "."+key) || strings.HasSuffix(path, "["+key+"]") {
				return true
			}
		}
	}
	return false
}

func givesImage(image types.Image, text string) bool {
	name := image.Name
	if image.NewName != "" {
		name = image.NewName
	}
	return text == name || strings.HasPrefix(text, name+":") || strings.HasPrefix(text, name+"@")
}
