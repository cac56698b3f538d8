package flux

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

type mapping = map[string]field.Tree

// parseMapping reads YAML in which unknown variables may be left.
func parseMapping(text []byte) (mapping, error) {
	data, err := object.Origin{Text: text}.JSON()
	if err != nil {
		return nil, err
	}
	parsed := mapping{}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&parsed); err != nil {
		return nil, err
	}
	if parsed == nil {
		return mapping{}, nil
	}
	return parsed, nil
}

// child returns the mapping under a key, and adds it if there is none.
func child(parent mapping, key string) mapping {
	existing, found := parent[key].(mapping)
	if found {
		return existing
	}
	added := mapping{}
	parent[key] = added
	return added
}

// commonMetadata is added to each object's own metadata, and not to its pod template.
type commonMetadata struct {
	Labels      map[string]scalar `json:"labels"`
	Annotations map[string]scalar `json:"annotations"`
}

func (c commonMetadata) isEmpty() bool { return len(c.Labels) == 0 && len(c.Annotations) == 0 }

func (c commonMetadata) addTo(text []byte) ([]byte, error) {
	if c.isEmpty() {
		return text, nil
	}
	body, err := parseMapping(text)
	if err != nil {
		return nil, err
	}
	metadata := child(body, "metadata")
	for key, value := range c.Labels {
		child(metadata, "labels")[key] = string(value)
	}
	for key, value := range c.Annotations {
		child(metadata, "annotations")[key] = string(value)
	}
	return yaml.Marshal(body)
}

// marksOf returns what an object's labels and annotations say for one of kustomize-controller's keys.
func marksOf(text []byte, name string) []string {
	key := kindKustomization.Group + "/" + name
	if !bytes.Contains(text, []byte(key)) {
		return nil
	}
	body, _ := parseMapping(text) // the decoder reports an object that does not parse
	var marks []string
	for _, section := range []string{"labels", "annotations"} {
		value, _ := field.Get(body, field.Path{"metadata", section, key})
		if mark, ok := value.(string); ok {
			marks = append(marks, mark)
		}
	}
	return marks
}

func skipsSubstitution(text []byte) bool {
	return slices.Contains(marksOf(text, "substitute"), "disabled")
}

// isExcluded is true of an object that kustomize-controller builds and does not apply.
func isExcluded(text []byte) bool {
	for name, excluding := range map[string]string{"ssa": "Ignore", "reconcile": "disabled"} {
		for _, mark := range marksOf(text, name) {
			if strings.EqualFold(mark, excluding) {
				return true
			}
		}
	}
	return false
}
