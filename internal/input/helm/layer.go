package helm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/render"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/placeholder"
)

// applyLayer returns the values with one more layer. It may change the given ones.
func applyLayer(merged values, layer install.Layer) (values, error) {
	if layer.Key != "" {
		return merged, hideSecret(layer, setKey(merged, layer))
	}
	if layer.Unknown != "" {
		return merged, nil
	}
	parsed, err := parseLayer(layer)
	return loader.MergeMaps(merged, parsed), hideSecret(layer, err)
}

func parseLayer(layer install.Layer) (values, error) {
	name := layerName(layer)
	if err := render.CheckAliases(name, layer.Text.UTF8); err != nil {
		return nil, err
	}
	parsed, err := parseValues(name, layer.Text.UTF8)
	if err == nil || layer.Field == nil {
		return parsed, err
	}
	// {pool: ${POOL}} is YAML once the variable is replaced.
	masked, isMasked := placeholder.Mask(layer.Text.UTF8)
	if !isMasked {
		return nil, err
	}
	parsed, err = parseValues(name, masked)
	if err != nil {
		return nil, err
	}
	data, _ := json.Marshal(parsed) // they were read from YAML
	return parseValues(name, []byte(placeholder.Unmask(string(data))))
}

func setKey(merged values, layer install.Layer) error {
	text := string(layer.Text.UTF8)
	parse := strvals.ParseInto
	switch {
	case layer.Unknown != "":
		text = standInFor(layer.Key)
		parse = strvals.ParseIntoString
	case layer.Form == install.String:
		parse = strvals.ParseIntoString
	case layer.Form == install.Literal:
		parse = strvals.ParseLiteralInto
	}
	if err := parse(layer.Key+"="+text, merged); err != nil {
		return fmt.Errorf("cannot set %s: %w", layer.Key, err)
	}
	return nil
}

// standInFor is written as a variable, so that a field which holds it counts as unknown.
func standInFor(key string) string {
	return "${" + strings.Map(nameCharacter, key) + "}"
}

func nameCharacter(r rune) rune {
	if r < unicode.MaxASCII && unicode.In(r, unicode.Letter, unicode.Digit) {
		return unicode.ToUpper(r)
	}
	return '_'
}

// hideSecret replaces an error, which may quote the text that it is about.
func hideSecret(layer install.Layer, err error) error {
	if err == nil || !layer.Secret {
		return err
	}
	return &object.Error{File: layerName(layer), Cause: "it does not hold valid Helm values"}
}

func layerName(layer install.Layer) string {
	if layer.Field != nil {
		return fmt.Sprintf("%s of %s", layer.Field.Path, layer.Field.Object.Long())
	}
	return cmp.Or(layer.Path, "values")
}
