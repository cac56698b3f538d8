package flux

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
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
	// hidden are the variables whose value cannot be read, each with the sources that may set it.
	hidden map[string][]*data
	// opaque are the sources whose keys are unknown. They may set any variable that no other source does.
	opaque []*data
	// absent are the optional sources that are not in Git. They count only for a variable that must come from them.
	absent []*data
	// fromAbove are the variables of a Kustomization among the inputs, whose parent is out of sight and may set them.
	fromAbove []string
	// overridable names, for some of the values, a source out of sight that may give another.
	overridable map[string]string
	// optionalSecret is the last Secret among the absent sources. It may replace any default.
	optionalSecret *data
	always         bool
	// secrets are the values that unencrypted Secrets give.
	secrets []string
}

var variableName = regexp.MustCompile(`^[_[:alpha:]][_[:alpha:][:digit:]]*$`)

// loadVariables returns nil if nothing is substituted.
func loadVariables(cluster gitops.Objects, owner install.Field, spec *postBuild) (*variables, error) {
	if spec == nil {
		return nil, nil
	}
	v := &variables{
		values:      map[string]string{},
		hidden:      map[string][]*data{},
		overridable: map[string]string{},
		always:      spec.SubstituteStrategy == "Always",
	}
	for _, ref := range spec.SubstituteFrom {
		if ref.Kind != kindConfigMap && ref.Kind != kindSecret {
			return nil, fmt.Errorf("substituteFrom names the kind %q, and takes only ConfigMap and Secret", ref.Kind)
		}
		source := findData(cluster, object.Ref{Kind: ref.Kind, Namespace: namespaceOf(owner), Name: ref.Name})
		v.addSource(source, ref.Optional)
	}
	for name, value := range spec.Substitute {
		v.set(name, string(value), new(owner.To("spec", "postBuild", "substitute", name)))
	}
	if v.isEmpty() {
		return nil, nil
	}
	for _, name := range slices.Sorted(maps.Keys(v.values)) {
		if !variableName.MatchString(name) {
			return nil, fmt.Errorf("%q is not a valid name for a variable of postBuild", name)
		}
	}
	v.inherit(cluster, owner)
	return v, nil
}

// isEmpty means that Flux leaves every expression as it is written, even one with a default.
func (v *variables) isEmpty() bool {
	return !v.always && len(v.values)+len(v.hidden)+len(v.opaque) == 0
}

// set takes the field that gives the value, if there is one, since a parent's variable may stand there.
func (v *variables) set(name, value string, written *install.Field) {
	v.values[name] = strings.ReplaceAll(value, "\n", "")
	delete(v.hidden, name)
	delete(v.overridable, name)
	if written == nil {
		return
	}
	for _, assumed := range assumedIn(*written) {
		v.overridable[name] = assumed.Source
	}
}

func (v *variables) addSource(source *data, optional bool) {
	if source.mayHaveMore && !source.isTakenAsAbsent(optional) {
		for name := range v.values {
			v.overridable[name] = source.unknownName()
		}
	}
	for name, e := range source.entries {
		if e.unknown {
			v.hidden[name] = []*data{source}
			delete(v.values, name)
			delete(v.overridable, name)
		} else {
			v.set(name, e.text, e.field)
		}
		if !e.unknown && source.ref.Kind == kindSecret {
			v.secrets = append(v.secrets, v.values[name])
		}
	}
	switch {
	case optional && source.definition == nil:
		v.absent = append(v.absent, source)
		if !source.isTakenAsAbsent(optional) {
			v.optionalSecret = source
		}
	case source.mayHaveMore:
		v.opaque = append(v.opaque, source)
	}
}

// certain returns the variables without what a source out of sight may override, or nil if that is nothing.
func (v *variables) certain() *variables {
	if len(v.overridable) == 0 && v.optionalSecret == nil {
		return nil
	}
	certain := &variables{values: maps.Clone(v.values), hidden: maps.Clone(v.hidden), opaque: v.opaque}
	if v.optionalSecret != nil {
		certain.opaque = []*data{v.optionalSecret}
	}
	for name := range v.overridable {
		delete(certain.values, name)
		certain.hidden[name] = nil
	}
	return certain
}

// overriderOf names the source that may override one of the variables which are left in a field.
func (v *variables) overriderOf(written field.Tree) string {
	for _, name := range variablesIn(textOf(written)) {
		if source, found := v.overridable[name]; found {
			return source
		}
	}
	if v.optionalSecret != nil {
		return v.optionalSecret.unknownName()
	}
	// The variable is nested in another's expression.
	return slices.Min(slices.Collect(maps.Values(v.overridable)))
}

// sourcesOf returns those that may set a variable which has no known value. It returns false if it is certainly unset.
func (v *variables) sourcesOf(name string, hasDefault bool) ([]*data, bool) {
	if sources, isHidden := v.hidden[name]; isHidden {
		return sources, true
	}
	if len(v.opaque) > 0 {
		return v.opaque, true
	}
	if hasDefault {
		return nil, false
	}
	return v.absent, len(v.absent) > 0 || slices.Contains(v.fromAbove, name)
}

// inherit keeps unknown what the Kustomization's parent could not replace in it, as in one of its patches.
func (v *variables) inherit(cluster gitops.Objects, owner install.Field) {
	names := slices.DeleteFunc(variablesIn(string(owner.Object.Origin.Text)), func(name string) bool {
		_, isSet := v.values[name]
		return isSet
	})
	parent := owner.Install.Owner
	if parent == nil {
		v.fromAbove = names
		return
	}
	if len(names) == 0 || parent.Object.GroupKind() != kindKustomization || skipsSubstitution(owner.Object.Origin.Text) {
		return
	}
	// The parent was built, so neither of these fails.
	spec, _ := specOf[kustomizationSpec](parent.Object)
	inherited, _ := loadVariables(cluster, *parent, spec.PostBuild)
	if inherited == nil {
		return
	}
	for _, name := range names {
		_, isSet := inherited.values[name]
		if sources, isUnknown := inherited.sourcesOf(name, false); isUnknown && !isSet {
			v.hidden[name] = sources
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
