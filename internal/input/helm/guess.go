package helm

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// maxGuesses bounds the renderings spent on one field.
const maxGuesses = 16

// maxTracedLeaves is the most scalars that a list or mapping may have, for it to be traced to a value.
const maxTracedLeaves = 12

// The weights order guesses. Each outweighs those below it, which only break ties.
const (
	perScorePoint   = 100
	namedInTemplate = 40
	inSameSubchart  = 20
	perSharedWord   = 5
)

// guess is a value that may lie behind a field.
type guess struct {
	key    field.Path
	value  field.Tree
	weight int
}

// scorer says how well a value suits a field. Zero rules the value out.
type scorer func(key field.Path, value field.Tree) int

// walk visits every value below the root.
func walk(tree field.Tree, at field.Path, visit func(field.Path, field.Tree)) {
	if len(at) > 0 {
		visit(at, tree)
	}
	switch node := tree.(type) {
	case map[string]field.Tree:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			walk(node[key], at.To(key), visit)
		}
	case []field.Tree:
		for i, item := range node {
			walk(item, at.Index(i), visit)
		}
	}
}

var (
	valuesReference = regexp.MustCompile(`\.Values((?:\.\w+)+)`)
	wordPattern     = regexp.MustCompile(`[A-Z]?[a-z]{3,}`)
	templateAction  = regexp.MustCompile(`{{.*?}}`)
)

// guesses returns the best values for an object's field. Context is more text whose words the right key may share.
func (t *tracer) guesses(o *object.Object, context string, score scorer) []guess {
	file, under := t.chart.template(o.Origin.File, t.current.output)
	template := string(file.data)
	// The first half of a template's path is the same for the whole chart, so its words tell nothing.
	pathEnd := o.Origin.File[len(o.Origin.File)/2:]
	context = strings.ToLower(context + " " + o.Name + " " + pathEnd)

	var found []guess
	consider := func(key field.Path, value field.Tree) {
		weight := perScorePoint * score(key, value)
		if weight <= 0 {
			return
		}
		if key.HasPrefix(under) {
			weight += inSameSubchart
			if strings.Contains(template, ".Values."+strings.Join(key[len(under):], ".")) {
				weight += namedInTemplate
			}
		}
		for _, word := range wordPattern.FindAllString(strings.Join(key, " "), -1) {
			if strings.Contains(context, strings.ToLower(word)) {
				weight += perSharedWord
			}
		}
		// Of two keys that are otherwise equal, the shorter wins.
		found = append(found, guess{key: key, value: value, weight: weight - len(key)})
	}
	walk(t.values, nil, consider)

	// Charts often leave a value out of values.yaml, or have it only in a comment.
	seen := map[string]bool{}
	for _, match := range valuesReference.FindAllStringSubmatch(template, -1) {
		key := under.To(field.ParsePath(match[1])...)
		if _, set := field.Get(t.values, key); set || seen[match[1]] {
			continue
		}
		seen[match[1]] = true
		consider(key, nil)
	}
	slices.SortStableFunc(found, func(a, b guess) int { return cmp.Compare(b.weight, a.weight) })
	return found[:min(len(found), maxGuesses)]
}

// source returns the value from which a field's text comes.
func (t *tracer) source(o *object.Object, path field.Path) (field.Path, bool) {
	current, _ := fieldOf(o, path)
	if isScalar(current) {
		g, found := t.scalarSource(o, path, current)
		return g.key, found
	}
	// A short list or mapping is traced through the first of its scalars that comes from a value.
	const maxTried = 4
	leaves := leavesOf(current)
	if len(leaves) > maxTracedLeaves {
		return nil, false
	}
	for _, leaf := range leaves[:min(len(leaves), maxTried)] {
		key, found := t.source(o, path.To(leaf...))
		if !found {
			continue
		}
		// If the key ends as the way to the scalar does, the template copies the whole structure.
		if parent := len(key) - len(leaf); parent > 0 && slices.Equal(key[parent:], leaf) {
			return key[:parent], true
		}
		return key, true
	}
	return nil, false
}

// scalarSource changes each value whose text appears in the field, until the field changes too.
func (t *tracer) scalarSource(o *object.Object, path field.Path, current field.Tree) (guess, bool) {
	name := path[len(path)-1]
	for _, g := range t.guesses(o, "", appearsIn(fmt.Sprint(current), name)) {
		change, ok := t.changeOf(field.Set(g.key, anotherValue(g.value)))
		if !ok {
			continue
		}
		changed := t.counterpart(o, t.renderWith(change))
		after, present := fieldOf(changed, path)
		if changed == nil || after == current {
			continue
		}
		// A switch that removes the field with all around it is its source only if it is named like it.
		_, isSwitch := g.value.(bool)
		isOwnSwitch := isSwitch && likeness(g.key[len(g.key)-1], name) > 0
		if present || isOwnSwitch {
			return g, true
		}
	}
	return guess{}, false
}

// appearsIn scores values by how much of a field's text they hold. A value may itself be a template.
func appearsIn(text, fieldName string) scorer {
	return func(key field.Path, value field.Tree) int {
		if !isScalar(value) {
			return 0
		}
		// An empty value is in any text. It counts for an empty field of its name, such as a node's role label.
		if value == "" && text != "" {
			return 0
		}
		length := 0
		for _, piece := range templateAction.Split(fmt.Sprint(value), -1) {
			if !strings.Contains(text, piece) {
				return 0
			}
			length += len(piece)
		}
		return length + 2*likeness(key[len(key)-1], fieldName)
	}
}

// anotherValue returns a different value of the same type.
func anotherValue(value field.Tree) field.Tree {
	switch v := value.(type) {
	case bool:
		return !v
	case string:
		// A leading digit keeps a quantity valid.
		if v != "" && v[0] >= '0' && v[0] <= '9' {
			return "1" + v
		}
		return v + "x"
	}
	if fmt.Sprint(value) == "1" {
		return 2
	}
	return 1
}

// likeness compares a value's name with a field's: 2 if they are equal, 1 if alike, and else 0.
// podSecurityContext is like securityContext, and storageClass like storageClassName.
func likeness(valueName, fieldName string) int {
	valueName = strings.ToLower(valueName)
	fieldName = strings.ToLower(fieldName)
	switch {
	case valueName == fieldName:
		return 2
	case len(valueName) < 3 || len(fieldName) < 3:
		return 0
	case strings.Contains(valueName, fieldName):
		return 1
	case len(valueName) > len(fieldName)/2 && strings.Contains(fieldName, valueName):
		return 1
	}
	return 0
}
