package helm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/text/placeholder"
	"nodefit.dev/nodefit/internal/text/redact"
	"nodefit.dev/nodefit/internal/text/words"
)

const helpUnknown = "keep only credentials in Secrets, and the other values in Git; " +
	"or check the release where it runs: nodefit check --live"

// unknownValues is what the values of a release lack.
type unknownValues struct {
	// sources name the layers of which not even the keys are known.
	sources []string
	// lastLayer is the rank of the strongest of those, if there are any.
	lastLayer int
	keys      []unknownKey
}

// unknownKey is a value that holds a variable, or the stand-in for a Secret's value.
type unknownKey struct {
	key  field.Path
	text string
	// source is the variable or the Secret.
	source string
}

// isWhole tells ${REPLICAS}, which may be of any type, from app.${DOMAIN}.
func (k unknownKey) isWhole() bool { return variablesIn(k.text)[0] == k.text }

// variablesIn leaves out $(NAME), which in values is for the kubelet to replace.
func variablesIn(text string) []string {
	return slices.DeleteFunc(placeholder.Find(text), func(found string) bool { return strings.HasPrefix(found, "$(") })
}

func (c *chart) reportUnknownLayers() {
	for _, layer := range c.install.Values {
		if layer.Unknown == "" || layer.Optional {
			continue
		}
		err := fmt.Errorf("the values in %s are unknown, so what they may change is at most a warning", layer.Unknown)
		if layer.Key != "" {
			err = fmt.Errorf("%s is unknown, since it comes from %s", layer.Key, layer.Unknown)
		}
		c.install.Fail(gap.UnknownValue, err, helpUnknown)
	}
}

func (c *chart) findUnknown() unknownValues {
	var unknown unknownValues
	sourceOf := map[string]string{}
	for rank, layer := range c.install.Values {
		switch {
		case layer.Unknown == "":
		case layer.Key != "":
			sourceOf[standInFor(layer.Key)] = layer.Unknown
		default:
			unknown.sources = append(unknown.sources, layer.Unknown)
			unknown.lastLayer = rank
		}
	}
	walk(c.given, nil, func(key field.Path, value field.Tree) {
		text, _ := value.(string)
		variables := variablesIn(text)
		// In a script or a config file, a variable is mostly the container's own.
		if len(variables) == 0 || strings.Contains(strings.TrimSpace(text), "\n") {
			return
		}
		unknown.keys = append(unknown.keys, unknownKey{key: key, text: text, source: cmp.Or(sourceOf[text], variables[0])})
	})
	return unknown
}

func (u unknownValues) isEmpty() bool { return len(u.sources) == 0 && len(u.keys) == 0 }

func (u unknownValues) names() string {
	names := slices.Clone(u.sources)
	for _, k := range u.keys {
		names = append(names, k.source)
	}
	return words.Some(words.Distinct(names), 3, "and")
}

// mayExplain reports whether the real values might spare the chart an error.
func (u unknownValues) mayExplain(err error) bool {
	if u.isEmpty() || errors.Is(err, errNotLoaded) {
		return false
	}
	failure, inTemplate := errors.AsType[*templateFailure](err)
	return !inTemplate || !failure.isFinal
}

// within names the unknown value that a change would replace.
func (u unknownValues) within(change valueChange) string {
	if change.edit.Op == field.OpAppend {
		return u.holding(change.edit.Path)
	}
	for _, k := range u.keys {
		if k.key.HasPrefix(change.edit.Path) {
			return k.source
		}
	}
	return u.holding(change.edit.Path)
}

// holding names the unknown value that is the key, or stands for all around it.
func (u unknownValues) holding(key field.Path) string {
	for _, k := range u.keys {
		if key.HasPrefix(k.key) {
			return k.source
		}
	}
	return ""
}

// overriddenBy names the unknown layer that may set a key, unless a stronger one does.
func (t *tracer) overriddenBy(key field.Path) string {
	unknown := t.chart.unknown
	if len(unknown.sources) == 0 {
		return ""
	}
	if setter, found := t.setterOf(key); found && setter.rank > unknown.lastLayer {
		return ""
	}
	return unknown.sources[len(unknown.sources)-1]
}

// secretsOf returns the values that come from Secrets.
func secretsOf(layers []install.Layer) redact.Values {
	var texts []string
	for rank, layer := range layers {
		if !layer.Secret || layer.Unknown != "" {
			continue
		}
		walk(rankLayer(layer, rank).values, nil, func(_ field.Path, value field.Tree) {
			if _, isSwitch := value.(bool); isScalar(value) && !isSwitch {
				texts = append(texts, fmt.Sprint(value))
			}
		})
	}
	return redact.NewValues(texts)
}
