package custom

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
)

// maxGuessDepth is deeper than any operator keeps a template.
const maxGuessDepth = 10

// Guess returns an entry for the whole pod templates in a resource of an unknown kind, or nil if it has none.
func Guess(name string, tree field.Tree) *facts.Kind {
	spec, _ := field.Get(tree, field.Path{"spec"})
	pods := findTemplates(spec, field.Path{"spec"})
	if len(pods) == 0 {
		return nil
	}
	if len(pods) == 1 {
		pods[0].Part = ""
	}
	return &facts.Kind{Name: name, Pods: pods}
}

func findTemplates(tree field.Tree, path field.Path) []facts.Pod {
	if len(path) > maxGuessDepth {
		return nil
	}
	var pods []facts.Pod
	switch node := tree.(type) {
	case []field.Tree:
		for i, item := range node {
			pods = append(pods, findTemplates(item, path.To(strconv.Itoa(i)))...)
		}
	case map[string]field.Tree:
		// A manifest within a resource may be for another cluster, or a pattern that is filled in later.
		if node["apiVersion"] != nil {
			return nil
		}
		for _, key := range slices.Sorted(maps.Keys(node)) {
			// An entry's paths cannot name such a key.
			if key == "" || strings.ContainsAny(key, `.[]$^\`) {
				continue
			}
			if pod, found := templateAt(node, path, key); found {
				pods = append(pods, pod)
			} else {
				pods = append(pods, findTemplates(node[key], path.To(key))...)
			}
		}
	}
	return pods
}

// templateAt describes the template under a key, with the replicas and claims beside it.
func templateAt(parent map[string]field.Tree, path field.Path, key string) (facts.Pod, bool) {
	pod := facts.Pod{
		At:     fromTop + strings.Join(path, "."),
		Part:   "template at " + path.To(key).String(),
		ActsAs: facts.AsJob,
	}
	spec, _ := field.Get(parent[key], field.Path{"spec"})
	lower := strings.ToLower(key)
	switch {
	case isWholeSpec(spec):
		pod.Template = key
	// Elsewhere, containers are mostly sidecars that an operator adds to a pod of its own.
	case isWholeSpec(parent[key]) && strings.Contains(lower, "pod"):
		pod.Fields = []facts.Field{{Path: key, As: "spec"}}
	default:
		return facts.Pod{}, false
	}
	if _, isCount := parent["replicas"].(json.Number); isCount {
		pod.ActsAs = facts.AsStatefulSet
		pod.Replicas = []string{"replicas"}
	}
	if _, hasClaims := parent["volumeClaimTemplates"].([]field.Tree); hasClaims {
		pod.ActsAs = facts.AsStatefulSet
		pod.Claims = []facts.Claim{{At: "volumeClaimTemplates[]", Template: "."}}
	}
	return pod, true
}

// isWholeSpec reports whether a value has containers, of which one names its image.
func isWholeSpec(spec field.Tree) bool {
	value, _ := field.Get(spec, field.Path{"containers"})
	containers, _ := value.([]field.Tree)
	return slices.ContainsFunc(containers, func(container field.Tree) bool {
		image, _ := field.Get(container, field.Path{"image"})
		_, isText := image.(string)
		return isText
	})
}
