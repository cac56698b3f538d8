package argocd

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
)

// generation is the run of one of an ApplicationSet's generators, as in applicationset/generators.
//
// Its methods may return parameters together with an error, which then says why there may be more.
type generation struct {
	scope   *gitops.Scope
	secrets *clusterSecrets
	*renderer
	// readsClusterMetadata means that some template asks for a cluster's labels or annotations.
	readsClusterMetadata bool
}

// generator is one entry of a list of generators.
type generator struct {
	// written is the entry as the user wrote it, and value the same with the parameters of a matrix filled in.
	written holder
	value   field.Tree
	// depth counts the matrix and merge generators above it.
	depth int
}

func (g generator) to(keys ...string) generator {
	g.written = g.written.to(keys...)
	g.value, _ = field.Get(g.value, keys)
	return g
}

// kinds returns the keys that name a generator, such as list.
func (g generator) kinds() []string {
	members, _ := g.value.(map[string]field.Tree)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(members)), func(key string) bool {
		return key == "selector" || members[key] == nil
	})
}

func (g generator) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", g.written.Path, fmt.Errorf(format, args...))
}

func decodeGenerator[T any](g generator) (T, error) {
	spec, err := decode.Value[T](encodeJSON(g.value))
	if err != nil {
		return spec, g.errorf("%w", err)
	}
	return spec, nil
}

// run returns the parameters that one kind of an entry gives, and that the entry's selector keeps.
func (r *generation) run(entry generator, kind string) ([]parameters, error) {
	selector, err := decodeGenerator[metav1.LabelSelector](entry.to("selector"))
	if err != nil {
		return nil, err
	}
	all, incomplete := r.generate(entry.to(kind), kind)
	if len(all) > maxItems {
		return nil, entry.errorf("%w", errTooManySets)
	}
	var selected []parameters
	for _, set := range all {
		if _, err := r.budget.spendOn(reflect.ValueOf(set.values)); err != nil {
			return nil, entry.errorf("%w", err)
		}
		keep, err := selects(selector, flatten(set.values))
		if err != nil {
			return nil, entry.errorf("%w", err)
		}
		if keep {
			selected = append(selected, set)
		}
	}
	return selected, incomplete
}

func (r *generation) generate(g generator, kind string) ([]parameters, error) {
	switch kind {
	case "list":
		return r.list(g)
	case "git":
		return r.git(g)
	case "clusters":
		return r.clusters(g)
	case "matrix":
		return r.matrix(g)
	case "merge":
		return r.merge(g)
	}
	return nil, g.errorf("%w", &gap.Error{
		Kind:    gap.NotFollowed,
		Message: "nodefit cannot run the " + kind + " generator offline",
		Help:    "have Argo CD list the Applications: argocd appset generate FILE -o yaml | nodefit check -",
	})
}

func (r *generation) list(g generator) ([]parameters, error) {
	type listGenerator struct {
		Elements     []json.RawMessage `json:"elements"`
		ElementsYAML string            `json:"elementsYaml"`
	}
	spec, err := decodeGenerator[listGenerator](g)
	if err != nil {
		return nil, err
	}
	var sets []parameters
	for i, data := range spec.Elements {
		element := g.to("elements", strconv.Itoa(i))
		values, err := r.elementValues(data)
		if err != nil {
			return nil, element.errorf("%w", err)
		}
		sets = append(sets, parameters{values: values, holders: []holder{element.written}})
	}
	more, err := fromYAML[[]map[string]any](spec.ElementsYAML)
	if err != nil {
		return nil, g.errorf("elementsYaml must be a list of mappings: %w", err)
	}
	for _, values := range more {
		sets = append(sets, parameters{values: values})
	}
	return sets, nil
}

func (r *generation) elementValues(data []byte) (map[string]any, error) {
	var values map[string]any
	if err := json.Unmarshal(data, &values); err != nil {
		return nil, errors.New("it must be a mapping")
	}
	if r.goTemplate {
		return values, nil
	}
	if nested, ok := values["values"].(map[string]any); ok {
		delete(values, "values")
		for key, value := range nested {
			values["values."+key] = value
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if _, isString := values[key].(string); !isString {
			return nil, fmt.Errorf("%s must be a string, unless goTemplate is set", key)
		}
	}
	return values, nil
}

// addValues adds the values of a git or clusters generator, which may use its parameters but not each other.
func (r *generation) addValues(g generator, templates map[string]string, set *parameters) error {
	if len(templates) == 0 {
		return nil
	}
	filled := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(templates)) {
		text, err := r.textAt(templates[key], g.written.Path.To("values", key), set.values)
		if err != nil {
			return err
		}
		filled[key] = text
	}
	r.setValue(set.values, "values", filled)
	set.holders = slices.Insert(set.holders, 0, g.written)
	return nil
}

// setValue sets a nested parameter in the form that the style of template reads.
func (r *generation) setValue(values map[string]any, name string, value any) {
	if r.goTemplate {
		values[name] = value
		return
	}
	maps.Copy(values, flatValues(map[string]any{name: value}))
}
