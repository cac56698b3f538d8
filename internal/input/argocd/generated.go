package argocd

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
)

var (
	// An action that only prints a parameter, in each style.
	goReference   = regexp.MustCompile(`^\{\{-?\s*\$?\.([\w.]+)\s*-?\}\}$`)
	flatReference = regexp.MustCompile(`^\{\{\s*([^{}\s]+)\s*\}\}$`)

	action     = regexp.MustCompile(`\{\{.*?\}\}`)
	actionLine = regexp.MustCompile(`(?m)^[ \t]*\{\{.*\}\}[ \t]*\r?$`)
)

// generated is the recipe of an Application that an ApplicationSet makes.
type generated struct {
	// own is the generator's template, base is spec.template, and template is the two together.
	own, base holder
	template  field.Tree
	// patch is spec.templatePatch, with the value that it has for this Application.
	patch      holder
	parameters parameters
	goTemplate bool
}

// isAssumed is true of an Application that was generated for a cluster whose Secret, if any, is out of sight.
func isAssumed(app install.Field) bool {
	content, isDerived := app.Install.Content.(*derived)
	if !isDerived {
		return false
	}
	from, isGenerated := content.recipes[app.Object].(*generated)
	return isGenerated && from.parameters.assumed
}

func (g *generated) originOf(path field.Path) origin {
	if decides(g.patch.value, path) {
		return origin{
			Field:    g.patch.Field,
			isText:   true,
			inside:   path,
			readOnly: "the ApplicationSet's templatePatch sets it",
		}
	}
	written := g.base.to(path...)
	if g.isInOwnTemplate(path) {
		written = g.own.to(path...)
	}
	if !hasAction(string(encodeJSON(written.value))) {
		return origin{Field: written.Field}
	}
	text, isText := written.value.(string)
	if from, found := g.parameterOrigin(text); found {
		return from
	}
	return origin{
		Field:    written.Field,
		isText:   isText,
		readOnly: "a template action of the ApplicationSet gives it",
	}
}

func (g *generated) isInOwnTemplate(path field.Path) bool {
	if i := slices.Index(path, "valuesObject"); i >= 0 {
		path = path[:i+1]
	}
	if value, found := field.Get(g.own.value, path); found {
		return !isEmpty(value)
	}
	return decides(g.own.value, path)
}

// decides reports whether an overlay has the field, or a list that holds it, since a list is replaced whole.
func decides(overlay field.Tree, path field.Path) bool {
	for _, step := range path {
		if _, isList := overlay.([]field.Tree); isList {
			return true
		}
		next, found := field.Get(overlay, field.Path{step})
		if !found {
			return false
		}
		overlay = next
	}
	return len(path) > 0
}

// parameterOrigin finds where the user wrote the parameter that is all of a template's string.
func (g *generated) parameterOrigin(text string) (origin, bool) {
	reference := flatReference
	if g.goTemplate {
		reference = goReference
	}
	match := reference.FindStringSubmatch(text)
	if match == nil {
		return origin{}, false
	}
	name := match[1]
	value, found := flatten(g.parameters.values)[name]
	if !found {
		return origin{}, false
	}
	for _, h := range g.parameters.holders {
		for _, path := range []field.Path{strings.Split(name, "."), {name}} {
			written := h.to(path...)
			if written.value != nil && fmt.Sprint(written.value) == value {
				return origin{Field: written.Field, isParameter: true, readOnly: g.whyShared(name)}, true
			}
		}
	}
	return origin{}, false
}

// whyShared is empty if a change of the parameter changes one field alone.
func (g *generated) whyShared(name string) string {
	mention := regexp.MustCompile(`(^|[^\w.])\$?\.?` + regexp.QuoteMeta(name) + `($|[^\w.])`)
	uses := 0
	for _, text := range action.FindAll(encodeJSON(g.template), -1) {
		if mention.Match(text) {
			uses++
		}
	}
	if uses > 1 {
		return "the ApplicationSet's template uses the parameter " + name + " in other fields too"
	}
	return ""
}

// placeInTemplateText leads into a block of YAML with template actions, which is only shown and never edited.
// Lines such as {{ if }} are blanked, so that the rest can be parsed. With no key, the place is the whole block.
func placeInTemplateText(place install.Place, key field.Path) install.Place {
	inside, isPlain := place.Inside()
	if !isPlain {
		return place
	}
	inside.Text = actionLine.ReplaceAllFunc(inside.Text, func(line []byte) []byte {
		return bytes.Repeat([]byte(" "), len(line))
	})
	return install.Place{Doc: inside, Path: key, Whole: len(key) == 0, ReadOnly: place.ReadOnly}
}
