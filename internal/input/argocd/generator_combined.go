package argocd

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"nodefit.dev/nodefit/internal/model/field"
)

// combinedGenerator is a matrix or a merge.
type combinedGenerator struct {
	Generators []json.RawMessage `json:"generators"`
	MergeKeys  []string          `json:"mergeKeys"`
}

func decodeCombined(g generator) (combinedGenerator, error) {
	if g.depth > 1 {
		return combinedGenerator{}, g.errorf("matrix and merge generators can be nested only once")
	}
	return decodeGenerator[combinedGenerator](g)
}

func (g generator) child(i int) generator {
	child := g.to("generators", strconv.Itoa(i))
	child.depth++
	return child
}

func (r *generation) runChild(child generator) ([]parameters, error) {
	kinds := child.kinds()
	if len(kinds) != 1 {
		return nil, child.errorf("it must name exactly one generator")
	}
	return r.run(child, kinds[0])
}

func (r *generation) matrix(g generator) ([]parameters, error) {
	spec, err := decodeCombined(g)
	if err != nil {
		return nil, err
	}
	if len(spec.Generators) != 2 {
		return nil, g.errorf("it must have exactly two generators")
	}
	rows, incomplete := r.runChild(g.child(0))
	var sets []parameters
	// The second generator rarely uses the first's parameters, and then it runs once.
	columns := map[string][]parameters{}
	for _, row := range rows {
		second, err := r.fillGenerator(g.child(1), row)
		if err != nil {
			return nil, firstError(incomplete, err)
		}
		key := string(encodeJSON(second.value))
		if _, done := columns[key]; !done {
			columns[key], err = r.runChild(second)
			incomplete = firstError(incomplete, err)
		}
		if len(sets)+len(columns[key]) > maxItems {
			return nil, g.errorf("%w", errTooManySets)
		}
		for _, column := range columns[key] {
			set, err := r.cross(row, column)
			if err != nil {
				return nil, g.errorf("%w", err)
			}
			sets = append(sets, set)
		}
	}
	return sets, incomplete
}

// cross joins a set of each of a matrix's generators. The first wins a clash, which the default style refuses.
func (r *generation) cross(first, second parameters) (parameters, error) {
	if !r.goTemplate {
		for _, key := range slices.Sorted(maps.Keys(first.values)) {
			other, clashes := second.values[key]
			if clashes && !reflect.DeepEqual(other, first.values[key]) {
				return parameters{}, fmt.Errorf("its generators give different values for %s", key)
			}
		}
	}
	return r.overlay(first, second)
}

func (r *generation) overlay(upper, lower parameters) (parameters, error) {
	set, err := upper.over(lower)
	if err != nil {
		return parameters{}, err
	}
	_, err = r.budget.spendOn(reflect.ValueOf(set.values))
	return set, err
}

// fillGenerator gives the second generator of a matrix the parameters of the first.
func (r *generation) fillGenerator(g generator, with parameters) (generator, error) {
	if len(with.values) == 0 {
		return g, nil
	}
	start := g.written.Path
	filled, err := mapStrings(g.value, start, func(text string, at field.Path) (string, error) {
		if at[len(start):].HasPrefix(field.Path{"selector"}) {
			return text, nil
		}
		if !isGeneratorValue(at) {
			return r.textAt(text, at, with.values)
		}
		// A value that needs the generator's own parameters is filled in when it runs.
		if early, err := r.text(text, with.values, missingKeyError); err == nil {
			return early, nil
		}
		return text, nil
	})
	g.value = filled
	return g, err
}

// isGeneratorValue is true of the path of one of a generator's values, such as generators[1].git.values.name.
func isGeneratorValue(at field.Path) bool {
	n := len(at)
	return n >= 5 && at[n-5] == "generators" && at[n-2] == "values"
}

func (r *generation) merge(g generator) ([]parameters, error) {
	spec, err := decodeCombined(g)
	if err != nil {
		return nil, err
	}
	if len(spec.Generators) < 2 || len(spec.MergeKeys) == 0 {
		return nil, g.errorf("it must have mergeKeys, and two or more generators")
	}
	sets, incomplete := r.runChild(g.child(0))
	positions, err := indexByMergeKeys(g.child(0), sets, spec.MergeKeys)
	if err != nil {
		return nil, err
	}
	for i := 1; i < len(spec.Generators); i++ {
		overrides, err := r.runChild(g.child(i))
		if err != nil {
			// Any of the base's values may be overridden by what is missing.
			return nil, firstError(incomplete, err)
		}
		if _, err := indexByMergeKeys(g.child(i), overrides, spec.MergeKeys); err != nil {
			return nil, err
		}
		for _, override := range overrides {
			position, matches := positions[mergeKey(override, spec.MergeKeys)]
			if !matches {
				continue
			}
			sets[position], err = r.overlay(override, sets[position])
			if err != nil {
				return nil, g.errorf("%w", err)
			}
		}
	}
	return sets, incomplete
}

func indexByMergeKeys(g generator, sets []parameters, keys []string) (map[string]int, error) {
	positions := map[string]int{}
	for i, set := range sets {
		key := mergeKey(set, keys)
		if _, taken := positions[key]; taken {
			return nil, g.errorf("two of its sets of parameters have the same mergeKeys: %s", key)
		}
		positions[key] = i
	}
	return positions, nil
}

func mergeKey(set parameters, keys []string) string {
	values := map[string]any{}
	for _, key := range keys {
		values[key] = set.values[key]
	}
	return string(encodeJSON(values))
}
