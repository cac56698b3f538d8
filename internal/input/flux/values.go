package flux

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/strvals"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

type valuesReference struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	ValuesKey  string `json:"valuesKey"`
	TargetPath string `json:"targetPath"`
	Optional   bool   `json:"optional"`
	Literal    bool   `json:"literal"`
}

const noValues = "{}"

// layers returns a release's values. The last layer is always of spec.values, where a fix adds what is new.
func (s releaseSpec) layers(scope *gitops.Scope) ([]install.Layer, error) {
	if bytes.HasPrefix(s.Values, []byte(`"`)) {
		return nil, cmp.Or(checkKnown("spec.values", string(s.Values)), errors.New("spec.values is text, and not a mapping"))
	}
	var referenced []install.Layer
	for _, ref := range s.ValuesFrom {
		more, err := ref.layers(scope)
		if err != nil {
			return nil, fmt.Errorf("valuesFrom: %w", err)
		}
		referenced = append(referenced, more...)
	}
	inline := install.Layer{Field: new(scope.Owner.To("spec", "values")), Text: decode.Text{UTF8: s.Values}}
	inline.Assumed = assumedIn(*inline.Field)
	if len(s.Values) == 0 || string(s.Values) == "null" {
		inline.Text.UTF8 = []byte(noValues)
	}

	under, over := splitAround(inline, referenced)
	layers := append(under, inline)
	if len(over) == 0 {
		return layers, nil
	}
	inline.Text.UTF8 = []byte(noValues)
	inline.Assumed = nil
	return slices.Concat(layers, over, []install.Layer{inline}), nil
}

func (r valuesReference) layers(scope *gitops.Scope) ([]install.Layer, error) {
	if r.Kind != kindConfigMap && r.Kind != kindSecret {
		return nil, fmt.Errorf("the kind is %q, and must be ConfigMap or Secret", r.Kind)
	}
	source := findData(scope, object.Ref{Kind: r.Kind, Namespace: namespaceOf(scope.Owner), Name: r.Name})
	if source.isTakenAsAbsent(r.Optional) {
		return nil, nil
	}
	if r.Optional && source.definition == nil {
		return []install.Layer{r.optionalLayer(source)}, nil
	}
	key := cmp.Or(r.ValuesKey, "values.yaml")
	e, found := source.entries[key]
	layer := install.Layer{Key: r.TargetPath, Secret: r.Kind == kindSecret}
	switch {
	case found && !e.unknown:
		layer.Field = e.field
		layer.Assumed = r.assumedIn(e)
		return r.withText(layer, e.text)
	case found || source.mayHaveMore:
		layer.Unknown = source.unknownName()
		return withPlainValues(layer, e.text)
	case r.Optional:
		return nil, nil
	}
	return nil, cmp.Or(checkKnown("the valuesKey", key), fmt.Errorf("%s has no key %s", source.ref.Long(), key))
}

// optionalLayer changes no value, since the release must work without the Secret. But findings allow for it.
func (r valuesReference) optionalLayer(secret *data) install.Layer {
	if r.TargetPath == "" {
		return install.Layer{Unknown: secret.unknownName(), Optional: true, Secret: true}
	}
	assumed := install.Assumption{Path: r.targetKey(), Source: secret.unknownName()}
	return install.Layer{Text: decode.Text{UTF8: []byte(noValues)}, Assumed: []install.Assumption{assumed}, Secret: true}
}

// assumedIn returns the assumptions on an entry, by the keys of the values.
func (r valuesReference) assumedIn(e entry) []install.Assumption {
	if e.field == nil {
		return nil
	}
	assumed := assumedIn(*e.field)
	if r.TargetPath != "" && len(assumed) > 0 {
		return []install.Assumption{{Path: r.targetKey(), Source: assumed[0].Source}}
	}
	return assumed
}

// targetKey reads the targetPath, in which a backslash escapes a dot.
func (r valuesReference) targetKey() field.Path {
	const mask = "\x00"
	key := field.ParsePath(strings.ReplaceAll(r.TargetPath, `\.`, mask))
	for i, step := range key {
		key[i] = strings.ReplaceAll(step, mask, ".")
	}
	return key
}

// escaper keeps --set-string from reading anything into a value.
var escaper = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

func (r valuesReference) withText(layer install.Layer, text string) ([]install.Layer, error) {
	switch {
	case r.TargetPath == "":
		// A generator's file arrives as it was saved.
		decoded, err := decode.TextOf(r.Kind+" "+r.Name, []byte(text))
		layer.Text = decoded
		return []install.Layer{layer}, err
	case r.Literal && strings.Contains(r.TargetPath, `\`):
		// --set-literal knows no escapes in its key.
		layer.Form = install.String
		text = escaper.Replace(text)
	case r.Literal:
		layer.Form = install.Literal
	case isQuoted(text, `"`) || isQuoted(text, `'`):
		layer.Form = install.String
		text = strings.Trim(text, `"'`)
	}
	layer.Text = decode.Text{UTF8: []byte(text)}
	return []install.Layer{layer}, nil
}

func isQuoted(text, quote string) bool {
	return strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote)
}

// withPlainValues follows an unknown layer with the part of its text that is not encrypted.
func withPlainValues(unknown install.Layer, text string) ([]install.Layer, error) {
	values := plainValues(text)
	if unknown.Key != "" || len(values) == 0 {
		return []install.Layer{unknown}, nil
	}
	plain, err := yaml.Marshal(values)
	return []install.Layer{unknown, {Text: decode.Text{UTF8: plain}, Secret: true}}, err
}

// splitAround parts the referenced layers into those that the inline values override, and those that override them.
//
// Flux documents that a targetPath wins. But ChartValuesFromReferences in fluxcd/pkg/chartutil merges the inline
// values once more at the end, so it wins only where it is written into a mapping or list that the result shares
// with them. The same steps are taken here, to see where that is.
func splitAround(inline install.Layer, referenced []install.Layer) (under, over []install.Layer) {
	if !slices.ContainsFunc(referenced, func(layer install.Layer) bool { return layer.Key != "" }) {
		return referenced, nil
	}
	// Rendering reports the values and keys that do not parse.
	values, _ := parseMapping(inline.Text.UTF8)
	result := mapping{}
	for i, layer := range referenced {
		if layer.Key == "" {
			parsed, _ := parseMapping(layer.Text.UTF8)
			result = mergeMaps(result, parsed)
			under = append(under, layer)
			continue
		}
		result = mergeMaps(result, values)
		marker := fmt.Sprintf("nodefit-layer-%d-", i)
		_ = strvals.ParseIntoString(layer.Key+"="+marker, result)
		after, _ := json.Marshal(values)
		if strings.Contains(string(after), marker) {
			over = append(over, layer)
		} else {
			under = append(under, layer)
		}
	}
	return under, over
}

// mergeMaps is Helm's merge of values files. The result shares whatever only one side has.
func mergeMaps(base, overlay mapping) mapping {
	merged := mapping{}
	maps.Copy(merged, base)
	for key, value := range overlay {
		fromBase, baseIsMapping := merged[key].(mapping)
		fromOverlay, overlayIsMapping := value.(mapping)
		if baseIsMapping && overlayIsMapping {
			value = mergeMaps(fromBase, fromOverlay)
		}
		merged[key] = value
	}
	return merged
}
