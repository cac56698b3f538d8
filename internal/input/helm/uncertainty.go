package helm

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"sync"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/lists"
	"nodefit.dev/nodefit/internal/text/words"
)

const (
	// maxVariedAlone is the most unknown values that are varied one by one, and not only all at once.
	maxVariedAlone = 6
	// maxComparedTexts bounds the texts that are tried because a template compares a value with them.
	maxComparedTexts = 16
)

// uncertainty implements install.Uncertainty. It renders nothing until a finding asks.
type uncertainty struct {
	release *Release

	mutex sync.Mutex
	// overrides holds the answers so far, since each platform and each fix asks again.
	overrides map[objectField]string
	// Each of these renders at its first call.
	unknownVariants func() []variant
	assumedVariants func() []variant
}

func newUncertainty(release *Release) *uncertainty {
	u := &uncertainty{release: release}
	u.unknownVariants = sync.OnceValue(func() []variant { return u.renderVariants(release.chart.otherValues()) })
	u.assumedVariants = sync.OnceValue(func() []variant { return u.renderVariants(release.tracer().assumedTrials()) })
	return u
}

type objectField struct {
	ref  object.Ref
	path string
}

// variant is how a release differs when its unknown values are others.
type variant struct {
	source string
	// changed holds the other version of each object that differs. It is nil for one that is gone.
	changed map[*object.Object]*object.Object
}

// own finds the chart's object behind one that a post-renderer may have changed.
func (u *uncertainty) own(o *object.Object) *object.Object {
	var namesake *object.Object
	for _, candidate := range u.release.Objects() {
		if candidate.Ref == o.Ref {
			return candidate
		}
		if candidate.GroupKind() == o.GroupKind() && candidate.Name == o.Name {
			namesake = candidate
		}
	}
	return namesake
}

// Overrides implements install.Uncertainty.
func (u *uncertainty) Overrides(o *object.Object, path field.Path) string {
	sources := u.release.chart.unknown.sources
	if len(sources) == 0 {
		return ""
	}
	u.mutex.Lock()
	defer u.mutex.Unlock()
	key := objectField{ref: o.Ref, path: path.String()}
	source, known := u.overrides[key]
	if known {
		return source
	}
	if own := u.own(o); own == nil || !u.release.tracer().isSetLater(own, path) {
		source = words.Some(words.Distinct(sources), 3, "and")
	}
	if u.overrides == nil {
		u.overrides = map[objectField]string{}
	}
	u.overrides[key] = source
	return source
}

// isSetLater reports whether all of a field comes from layers that are stronger than the unknown ones.
func (t *tracer) isSetLater(o *object.Object, path field.Path) bool {
	current, _ := fieldOf(o, path)
	leaves := leavesOf(current)
	if len(path) == 0 || len(leaves) == 0 || len(leaves) > maxTracedLeaves {
		return false
	}
	// Mappings merge. One more key can only narrow a selector, but it may complete a security context.
	if path[len(path)-1] == "securityContext" {
		return false
	}
	for _, leaf := range leaves {
		key, found := t.source(o, path.To(leaf...))
		if !found || t.overriddenBy(key) != "" {
			return false
		}
	}
	return true
}

// Varies implements install.Uncertainty.
func (u *uncertainty) Varies(o *object.Object, paths ...field.Path) string {
	if source := u.variesWithUnknown(o, paths); source != "" {
		return source
	}
	return u.variesWithAssumed(o, paths)
}

func (u *uncertainty) variesWithUnknown(o *object.Object, paths []field.Path) string {
	unknown := u.release.chart.unknown
	if len(unknown.keys) == 0 {
		return ""
	}
	own := u.own(o)
	if own == nil {
		return unknown.names()
	}
	for _, v := range u.unknownVariants() {
		other, differs := v.changed[own]
		if !differs {
			continue
		}
		if other == nil || differ(own, other, paths) {
			return v.source
		}
	}
	return ""
}

// differ compares two versions of an object in the given fields, and in all that the rules read.
// A field that shows the variable itself counts only if it is given, as in any other manifest.
func differ(usual, other *object.Object, paths []field.Path) bool {
	before, _ := fieldOf(usual, nil)
	after, _ := fieldOf(other, nil)
	paths = slices.Clone(paths)
	for _, leaf := range slices.Concat(leavesOf(before), leavesOf(after)) {
		showsVariable := func(variable object.Variable) bool { return leaf.HasPrefix(variable.Field) }
		if decode.IsJudged(usual, leaf) && !slices.ContainsFunc(usual.Unresolved, showsVariable) {
			paths = append(paths, leaf)
		}
	}
	return slices.ContainsFunc(paths, func(path field.Path) bool {
		a, _ := field.Get(before, path)
		b, _ := field.Get(after, path)
		return !reflect.DeepEqual(a, b)
	})
}

func (u *uncertainty) renderVariants(trials []trial) []variant {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	var variants []variant
	t := u.release.tracer()
	for _, trial := range trials {
		edited, err := withEdits(t.chart.given, trial.edits...)
		if err != nil {
			continue
		}
		// The real value is none that the chart refuses.
		if rendered, err := t.chart.render(variation{values: edited}); err == nil {
			variants = append(variants, variant{source: trial.source, changed: t.changedIn(rendered)})
		}
	}
	return variants
}

func (t *tracer) changedIn(rendered *rendering) map[*object.Object]*object.Object {
	changed := map[*object.Object]*object.Object{}
	for _, o := range t.current.objects {
		other := t.counterpart(o, rendered)
		// A value of the wrong type spoils the object, which does not mean that a switch has removed it.
		if other == nil && rendered.hasGapIn(o.Origin.File) {
			continue
		}
		if other == nil || !bytes.Equal(o.Origin.Text, other.Origin.Text) {
			changed[o] = other
		}
	}
	return changed
}

func (r *rendering) hasGapIn(template string) bool {
	return slices.ContainsFunc(r.gaps, func(g gap.Gap) bool { return g.File == template })
}

// trial is other values in the place of some unknown ones.
type trial struct {
	source string
	edits  []field.Edit
}

// otherValues tries each unknown value as a switch, a number and a text, and then all of them together.
func (c *chart) otherValues() []trial {
	var alone, compared []trial
	together := make([]trial, len(usualValues))
	for _, k := range c.unknown.keys {
		for i, value := range usualValues {
			if !k.isWhole() {
				value = k.with("2")
			}
			edit := field.Set(k.key, value)
			together[i].edits = append(together[i].edits, edit)
			together[i].source = c.unknown.names()
			alone = append(alone, trial{source: k.source, edits: []field.Edit{edit}})
		}
		for _, text := range c.textsComparedWith(k) {
			compared = append(compared, trial{source: k.source, edits: []field.Edit{field.Set(k.key, text)}})
		}
	}
	if len(c.unknown.keys) > maxVariedAlone {
		alone = nil
	}
	all := slices.Concat(alone, compared[:min(len(compared), maxComparedTexts)], together)
	// A text with a variable in it has only one other value.
	return slices.CompactFunc(all, func(a, b trial) bool { return reflect.DeepEqual(a.edits, b.edits) })
}

var usualValues = []field.Tree{"", false, true, 0, 2}

var (
	comparison = regexp.MustCompile(`\b(eq|ne|has|contains|hasPrefix|hasSuffix)\b`)
	quotedText = regexp.MustCompile(`"([^"\\]+)"`)
)

// textsComparedWith finds the "DaemonSet" of {{ if eq .Values.kind "DaemonSet" }}.
func (c *chart) textsComparedWith(k unknownKey) []string {
	if !k.isWhole() {
		return nil
	}
	name := []byte(k.key[len(k.key)-1])
	var texts []string
	for _, entry := range c.entries {
		if !entry.isTemplate() {
			continue
		}
		for line := range bytes.Lines(entry.data) {
			if !bytes.Contains(line, name) || !comparison.Match(line) {
				continue
			}
			for _, match := range quotedText.FindAllSubmatch(line, -1) {
				texts = append(texts, string(match[1]))
			}
		}
	}
	return lists.Distinct(texts)
}
