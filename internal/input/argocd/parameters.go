package argocd

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"dario.cat/mergo"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// parameters are what a generator gives for one Application.
type parameters struct {
	// values are flat, with dots in their names, unless the templates are Go's.
	// They have the Go types that they have in Argo CD, because a template can tell.
	values map[string]any
	// holders are where the user wrote values, such as a list's element. An earlier one wins.
	holders []holder
	// assumed means that the values are those of a cluster whose Secret, if it has one, is out of sight.
	assumed bool
}

// over returns the parameters laid over others. Neither is changed.
func (p parameters) over(under parameters) (parameters, error) {
	values := cloneValues(under.values)
	if err := mergo.Merge(&values, cloneValues(p.values), mergo.WithOverride); err != nil {
		return parameters{}, err
	}
	return parameters{
		values:  values,
		holders: slices.Concat(p.holders, under.holders),
		assumed: p.assumed || under.assumed,
	}, nil
}

// cloneValues copies the mappings, which merging changes.
func cloneValues(values map[string]any) map[string]any {
	clone := make(map[string]any, len(values))
	for key, value := range values {
		switch value := value.(type) {
		case map[string]any:
			clone[key] = cloneValues(value)
		case map[string]string:
			clone[key] = maps.Clone(value)
		default:
			clone[key] = value
		}
	}
	return clone
}

// flatten turns nested values into text with names such as a.b.0.
func flatten(values map[string]any) map[string]string {
	flat := map[string]string{}
	for key, value := range values {
		flattenInto(flat, key, value)
	}
	return flat
}

func flattenInto(flat map[string]string, name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			flattenInto(flat, name+"."+key, member)
		}
	case map[string]string:
		for key, member := range value {
			flat[name+"."+key] = member
		}
	case []any:
		for i, item := range value {
			flattenInto(flat, name+"."+strconv.Itoa(i), item)
		}
	default:
		flat[name] = fmt.Sprint(value)
	}
}

// flatValues is flatten in the type of parameters.values.
func flatValues(values map[string]any) map[string]any {
	flat := map[string]any{}
	for name, text := range flatten(values) {
		flat[name] = text
	}
	return flat
}

// selects is a label selector for values that need not be valid labels, such as URLs.
func selects(selector metav1.LabelSelector, values map[string]string) (bool, error) {
	matches := true
	for key, wanted := range selector.MatchLabels {
		if value, found := values[key]; !found || value != wanted {
			matches = false
		}
	}
	for _, expression := range selector.MatchExpressions {
		value, found := values[expression.Key]
		isListed := found && slices.Contains(expression.Values, value)
		switch expression.Operator {
		case metav1.LabelSelectorOpIn:
			matches = matches && isListed
		case metav1.LabelSelectorOpNotIn:
			matches = matches && !isListed
		case metav1.LabelSelectorOpExists:
			matches = matches && found
		case metav1.LabelSelectorOpDoesNotExist:
			matches = matches && !found
		default:
			return false, fmt.Errorf("a selector has no operator %q", expression.Operator)
		}
	}
	return matches, nil
}
