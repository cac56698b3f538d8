package k3s

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
)

// valuesSpec is what a HelmChart and its HelmChartConfig both have. The fields are in the order in which they apply.
type valuesSpec struct {
	ValuesContent string          `json:"valuesContent"`
	Values        json.RawMessage `json:"values"`
	ValuesSecrets []secretKeys    `json:"valuesSecrets"`
}

type secretKeys struct {
	Name string   `json:"name"`
	Keys []string `json:"keys"`
}

type helmChartConfig struct {
	Spec valuesSpec `json:"spec"`
}

// layers returns the HelmChart's values, then those of the HelmChartConfig of its name, and then spec.set.
func (s chartSpec) layers(scope *gitops.Scope) ([]install.Layer, error) {
	owner := scope.Owner
	layers := s.valuesSpec.layers(scope, owner)
	if written, found := scope.Find(object.NewRef(configKind, owner.Object.Namespace, owner.Object.Name)); found {
		config, err := object.Into[helmChartConfig](written.Object)
		if err != nil {
			return nil, err
		}
		layers = append(layers, config.Spec.layers(scope, written)...)
	}
	return append(layers, s.setLayers(owner)...), nil
}

// layers always has valuesContent, where a fix can add values. Older controllers do not know spec.values.
func (s valuesSpec) layers(scope *gitops.Scope, holder install.Field) []install.Layer {
	content := install.Layer{Field: new(holder.To("spec", "valuesContent")), AsText: true, Text: textOf(s.ValuesContent)}
	layers := []install.Layer{content}
	if len(s.Values) > 0 {
		layers = append(layers, install.Layer{Field: new(holder.To("spec", "values")), Text: decode.Text{UTF8: s.Values}})
	}
	for _, secret := range s.ValuesSecrets {
		for _, key := range secret.Keys {
			ref := object.Ref{Kind: "Secret", Namespace: holder.Object.Namespace, Name: secret.Name}
			layers = append(layers, secretLayer(scope, ref, key))
		}
	}
	return layers
}

func secretLayer(scope *gitops.Scope, ref object.Ref, key string) install.Layer {
	unknown := func(why string) install.Layer {
		return install.Layer{Unknown: fmt.Sprintf("%s (%s)", ref.Long(), why)}
	}
	secret, found := scope.Find(ref)
	if !found {
		return unknown("not in Git")
	}
	if secret.To("sops").Value() != nil {
		return unknown("encrypted with SOPS")
	}
	plain := secret.To("stringData", key)
	if text, isSet := plain.Value().(string); isSet {
		return install.Layer{Field: &plain, Text: textOf(text), Secret: true}
	}
	encoded, isSet := secret.To("data", key).Value().(string)
	text, err := base64.StdEncoding.DecodeString(encoded)
	if !isSet || err != nil {
		return unknown("its key " + key + " is not in Git")
	}
	return install.Layer{Text: decode.Text{UTF8: text}, Secret: true}
}

// setLayers puts the strings last, because Helm applies --set-string after --set wherever the flags stand.
func (s chartSpec) setLayers(owner install.Field) []install.Layer {
	var typed, texts []install.Layer
	for _, key := range slices.Sorted(maps.Keys(s.Set)) {
		value := s.Set[key]
		layer := install.Layer{
			Key:   key,
			Field: new(owner.To("spec", "set", key)),
			Text:  textOf(escapeCommas(value.String())),
		}
		if isTyped(value) {
			typed = append(typed, layer)
		} else {
			layer.Form = install.String
			texts = append(texts, layer)
		}
	}
	return append(typed, texts...)
}

func isTyped(value intstr.IntOrString) bool {
	return value.Type == intstr.Int || slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value.StrVal))
}

var commaAfterBackslashes = regexp.MustCompile(`\\*,`)

// escapeCommas leaves alone a comma that is escaped already.
func escapeCommas(text string) string {
	return commaAfterBackslashes.ReplaceAllStringFunc(text, func(match string) string {
		if len(match)%2 == 1 {
			return `\` + match
		}
		return match
	})
}

func textOf(text string) decode.Text { return decode.Text{UTF8: []byte(text)} }
