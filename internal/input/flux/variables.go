package flux

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/text/placeholder"
)

type postBuild struct {
	Substitute     map[string]scalar `json:"substitute"`
	SubstituteFrom []struct {
		Kind     string `json:"kind"`
		Name     string `json:"name"`
		Optional bool   `json:"optional"`
	} `json:"substituteFrom"`
	SubstituteStrategy string `json:"substituteStrategy"`
}

// variables are those of one Kustomization. Each is set, unset or unknown.
type variables struct {
	values map[string]string
	// hidden are the variables whose value cannot be read, each with its source if it has one.
	hidden map[string]*data
	// opaque are the sources whose keys are unknown. They may set any variable that no other source does.
	opaque []*data
	// absent are the optional sources that are not in Git. They count only for a variable that must come from them.
	absent []*data
	always bool
}

var variableName = regexp.MustCompile(`^[_[:alpha:]][_[:alpha:][:digit:]]*$`)

// loadVariables returns nil if nothing is substituted.
func loadVariables(scope *gitops.Scope, spec *postBuild) (*variables, error) {
	if spec == nil {
		return nil, nil
	}
	v := &variables{
		values: map[string]string{},
		hidden: map[string]*data{},
		always: spec.SubstituteStrategy == "Always",
	}
	for _, ref := range spec.SubstituteFrom {
		if ref.Kind != kindConfigMap && ref.Kind != kindSecret {
			return nil, fmt.Errorf("substituteFrom names the kind %q, and takes only ConfigMap and Secret", ref.Kind)
		}
		v.addSource(findData(scope, ref.Kind, ref.Name), ref.Optional)
	}
	for name, value := range spec.Substitute {
		v.set(name, string(value))
	}
	if v.isEmpty() {
		return nil, nil
	}
	for _, name := range slices.Sorted(maps.Keys(v.values)) {
		if !variableName.MatchString(name) {
			return nil, fmt.Errorf("%q is not a valid name for a variable of postBuild", name)
		}
	}
	v.inherit(string(scope.Owner.Object.Origin.Text))
	return v, nil
}

func (v *variables) isEmpty() bool {
	return !v.always && len(v.values)+len(v.hidden)+len(v.opaque)+len(v.absent) == 0
}

func (v *variables) set(name, value string) {
	v.values[name] = strings.ReplaceAll(value, "\n", "")
	delete(v.hidden, name)
}

func (v *variables) addSource(source *data, optional bool) {
	for name, e := range source.entries {
		if e.unknown {
			v.hidden[name] = source
			delete(v.values, name)
		} else {
			v.set(name, e.text)
		}
	}
	switch {
	case optional && source.definition == nil:
		v.absent = append(v.absent, source)
	case source.mayHaveMore:
		v.opaque = append(v.opaque, source)
	}
}

// inherit keeps unknown what the Kustomization's own parent could not replace in it, as in one of its patches.
func (v *variables) inherit(ownerText string) {
	for _, name := range variablesIn(ownerText) {
		_, isSet := v.values[name]
		_, isHidden := v.hidden[name]
		if !isSet && !isHidden && len(v.opaque) == 0 {
			v.hidden[name] = nil
		}
	}
}

var leadingName = regexp.MustCompile(`^\$\{#?(\w+)`)

// variablesIn returns the names of the variables that are left in a text.
func variablesIn(text string) []string {
	var names []string
	for _, expression := range placeholder.Find(text) {
		if match := leadingName.FindStringSubmatch(expression); match != nil {
			names = append(names, match[1])
		}
	}
	return names
}
