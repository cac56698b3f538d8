package custom

import (
	"cmp"
	"strings"

	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
)

// The prefixes of an entry's paths that do not start at the current place.
const (
	fromTop  = "$."
	fromRoot = "^."
)

// everyItem is the step that stands for each item of a list.
const everyItem = "[]"

// parseSteps reads a.b[].c[name]. A step in brackets keeps them, and \. is a dot within a key.
func parseSteps(text string) field.Path {
	const hiddenDot = "\x00"
	text = strings.ReplaceAll(text, `\.`, hiddenDot)
	steps := strings.FieldsFunc(strings.ReplaceAll(text, "[", ".["), func(r rune) bool { return r == '.' })
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(step, hiddenDot, ".")
	}
	return steps
}

// itemName reads a step in brackets.
func itemName(step string) (name string, isItem bool) {
	name, isItem = strings.CutPrefix(step, "[")
	return strings.TrimSuffix(name, "]"), isItem
}

func rootOf(kind *facts.Kind) field.Path {
	return parseSteps(cmp.Or(kind.Root, "spec"))
}

// isShared reports whether a path leaves the pod's own place, for one that other pods may read as well.
func isShared(path string) bool {
	return strings.HasPrefix(path, fromTop) || strings.HasPrefix(path, fromRoot)
}
