package helm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
)

// values are Helm values, in the untyped form that its library takes.
type values = map[string]any

// Overrides are the values that the flags of one helm command give, each as key=value.
type Overrides struct {
	SetJSON    []string
	Set        []string
	SetString  []string
	SetFile    []string
	SetLiteral []string
}

// IsEmpty reports whether no flag gives a value.
func (o Overrides) IsEmpty() bool {
	return len(o.SetJSON)+len(o.Set)+len(o.SetString)+len(o.SetFile)+len(o.SetLiteral) == 0
}

func readLayers(paths []string, drafts install.Drafts, stdin io.Reader) ([]install.Layer, error) {
	var layers []install.Layer
	for _, path := range paths {
		text, err := decode.ReadInput(path, stdin)
		if err != nil {
			return nil, err
		}
		if draft, found := drafts.Of(path); found {
			text = decode.Text{UTF8: draft.After}
		}
		layers = append(layers, install.Layer{Path: path, Text: text})
	}
	return layers, nil
}

// parseValues reads one values file. An error names the line.
func parseValues(path string, text []byte) (values, error) {
	parsed, err := loader.LoadValues(bytes.NewReader(text))
	if err == nil {
		return parsed, nil
	}
	for _, doc := range decode.Split(object.Origin{File: path, Text: text}) {
		if _, err := decode.JSON(doc); err != nil {
			return nil, err
		}
	}
	return nil, &object.Error{File: path, Cause: "values must be a mapping of keys to values"}
}

// mergeValues lays the layers and then the flags over each other.
func (c *chart) mergeValues() error {
	merged := values{}
	for _, layer := range c.install.Values {
		var err error
		merged, err = applyLayer(merged, layer)
		if err != nil {
			return err
		}
	}
	c.given = merged
	return c.applyOverrides(merged)
}

func (c *chart) applyOverrides(merged values) error {
	for _, overrides := range c.options.Overrides {
		if err := overrides.applyTo(merged, c.readSetFile); err != nil {
			return err
		}
	}
	return nil
}

// readSetFile reads each file once, since the chart is rendered many times and the file may be the standard input.
func (c *chart) readSetFile(name []rune) (any, error) {
	path := string(name)
	if content, known := c.setFiles[path]; known {
		return content, nil
	}
	data, err := decode.InputBytes(path, c.stdin)
	if err != nil {
		return nil, err
	}
	c.setFiles[path] = string(data)
	return c.setFiles[path], nil
}

// applyTo follows the order of Helm's pkg/cli/values, which is not imported because it brings in every network client.
func (o Overrides) applyTo(merged values, readFile strvals.RunesValueReader) error {
	parseSetFile := func(text string, into values) error {
		return strvals.ParseIntoFile(text, into, readFile)
	}
	flags := []struct {
		name  string
		given []string
		parse func(string, values) error
	}{
		{name: "--set-json", given: o.SetJSON, parse: parseSetJSON},
		{name: "--set", given: o.Set, parse: strvals.ParseInto},
		{name: "--set-string", given: o.SetString, parse: strvals.ParseIntoString},
		{name: "--set-file", given: o.SetFile, parse: parseSetFile},
		{name: "--set-literal", given: o.SetLiteral, parse: strvals.ParseLiteralInto},
	}
	for _, flag := range flags {
		for _, text := range flag.given {
			if err := flag.parse(text, merged); err != nil {
				return fmt.Errorf("%s %s: %w", flag.name, text, err)
			}
		}
	}
	return nil
}

// parseSetJSON takes key=JSON, or a whole JSON object.
func parseSetJSON(text string, into values) error {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return strvals.ParseJSON(text, into)
	}
	var parsed values
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		return err
	}
	maps.Copy(into, loader.MergeMaps(into, parsed))
	return nil
}
