package trace

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/manifest"
	"nodefit.dev/nodefit/internal/yamledit"
)

// guess is a value that may lie behind a field.
type guess struct {
	key   yamledit.Path
	value yamledit.Tree
	score int
}

func walk(tree yamledit.Tree, at yamledit.Path, visit func(yamledit.Path, yamledit.Tree)) {
	if len(at) > 0 {
		visit(at, tree)
	}
	switch node := tree.(type) {
	case map[string]yamledit.Tree:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			walk(node[key], at.To(key), visit)
		}
	case []yamledit.Tree:
		for i, item := range node {
			walk(item, at.Index(i), visit)
		}
	}
}

var (
	valuesReference = regexp.MustCompile(`\.Values((?:\.\w+)+)`)
	wordPattern     = regexp.MustCompile(`[A-Z]?[a-z]{3,}`)
)

// guesses returns the values that score above zero, best first. Those that the object's template names,
// or that share words with its context, go first among equals.
func (t *Tracer) guesses(object *manifest.Object, context string, score func(yamledit.Path, yamledit.Tree) int) []guess {
	template, under := t.chart.Template(object.Origin.File, t.current)
	context = strings.ToLower(context + " " + object.Name + " " + object.Origin.File[len(object.Origin.File)/2:])
	var found []guess
	consider := func(key yamledit.Path, value yamledit.Tree) {
		points := 100 * score(key, value)
		if points <= 0 {
			return
		}
		if key.HasPrefix(under) {
			points += 20
			if strings.Contains(template, ".Values."+strings.Join(key[len(under):], ".")) {
				points += 40
			}
		}
		for _, word := range wordPattern.FindAllString(strings.Join(key, " "), -1) {
			if strings.Contains(context, strings.ToLower(word)) {
				points += 5
			}
		}
		found = append(found, guess{key, value, points - len(key)})
	}
	walk(t.values, nil, consider)
	// Charts often leave a value out of values.yaml, or in a comment.
	seen := map[string]bool{}
	for _, match := range valuesReference.FindAllStringSubmatch(template, -1) {
		key := under.To(yamledit.ParsePath(match[1])...)
		if _, set := yamledit.Get(t.values, key); !set && !seen[match[1]] {
			seen[match[1]] = true
			consider(key, nil)
		}
	}
	slices.SortStableFunc(found, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
	return found[:min(len(found), maxGuesses)]
}

func isScalar(tree yamledit.Tree) bool {
	_, isMap := tree.(map[string]yamledit.Tree)
	return tree != nil && !isMap && !isList(tree)
}

var action = regexp.MustCompile(`{{.*?}}`)

// Source returns the value from which a field's text comes.
func (t *Tracer) Source(object *manifest.Object, field yamledit.Path) (yamledit.Path, bool) {
	current, _ := fieldOf(object, field)
	if isScalar(current) {
		g, found := t.scalarSource(object, field, current)
		return g.key, found
	}
	// A short list or mapping comes from where its first scalar does, if the way there is the same.
	var leaves []yamledit.Path
	walk(current, nil, func(at yamledit.Path, value yamledit.Tree) {
		if isScalar(value) {
			leaves = append(leaves, at)
		}
	})
	const maxLeaves = 12
	if len(leaves) == 0 || len(leaves) > maxLeaves {
		return nil, false
	}
	key, found := t.Source(object, field.To(leaves[0]...))
	if cut := len(key) - len(leaves[0]); found && cut > 0 && slices.Equal(key[cut:], leaves[0]) {
		key = key[:cut]
	}
	return key, found
}

func (t *Tracer) scalarSource(object *manifest.Object, field yamledit.Path, current yamledit.Tree) (guess, bool) {
	text, name := fmt.Sprint(current), field[len(field)-1]
	for _, g := range t.guesses(object, "", func(key yamledit.Path, value yamledit.Tree) int {
		pieces := action.Split(fmt.Sprint(value), -1)
		if !isScalar(value) || value == "" || slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(text, piece) }) {
			return 0
		}
		return len(strings.Join(pieces, "")) + 2*likeness(key[len(key)-1], name)
	}) {
		change, ok := t.changeOf(yamledit.Set(g.key, nudge(g.value)))
		if !ok {
			continue
		}
		twin := t.twin(object, t.with(change))
		after, present := fieldOf(twin, field)
		// A switch that only removes the field's surroundings is not its source.
		if _, isSwitch := g.value.(bool); twin != nil && after != current && (present || isSwitch && likeness(g.key[len(g.key)-1], name) > 0) {
			return g, true
		}
	}
	return guess{}, false
}

// nudge returns another value of the same type.
func nudge(value yamledit.Tree) yamledit.Tree {
	switch v := value.(type) {
	case bool:
		return !v
	case string:
		// A leading digit keeps a quantity valid.
		if v[0] >= '0' && v[0] <= '9' {
			return "1" + v
		}
		return v + "x"
	}
	return map[bool]int{true: 2, false: 1}[fmt.Sprint(value) == "1"]
}

// likeness compares a value's name with a field's: podSecurityContext is like securityContext, storageClass like storageClassName.
func likeness(valueName, fieldName string) int {
	a, b := strings.ToLower(valueName), strings.ToLower(fieldName)
	switch {
	case a == b:
		return 2
	case len(a) < 3 || len(b) < 3:
		return 0
	case strings.Contains(a, b) || len(a) > len(b)/2 && strings.Contains(b, a):
		return 1
	}
	return 0
}
