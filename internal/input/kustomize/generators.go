package kustomize

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// generator is an entry of configMapGenerator or secretGenerator.
type generator struct {
	*source
	plan *plan
	kind string
	args types.GeneratorArgs
}

func (p *plan) addGenerators(l *layer) {
	for i, args := range l.built.ConfigMapGenerator {
		p.addGenerator(l, "ConfigMap", field.Path{}.At("configMapGenerator", i), args.GeneratorArgs)
	}
	for i, args := range l.built.SecretGenerator {
		p.addGenerator(l, "Secret", field.Path{}.At("secretGenerator", i), args.GeneratorArgs)
	}
}

func (p *plan) addGenerator(l *layer, kind string, entry field.Path, args types.GeneratorArgs) {
	g := &generator{source: l.newSource(entry), plan: p, kind: kind, args: args}
	g.generator = g
	origin := filepath.Join(l.origin, l.name)
	p.sources[origin] = append(p.sources[origin], g.source)
	l.addOperation(g)
}

// empty is the object before the generator fills it.
func (g *generator) empty() (*resource.Resource, error) {
	metadata := map[string]field.Tree{"name": g.args.Name}
	if g.args.Namespace != "" {
		metadata["namespace"] = g.args.Namespace
	}
	return resourceOf(map[string]field.Tree{"apiVersion": "v1", "kind": g.kind, "metadata": metadata})
}

func (g *generator) replay(r *replay) {
	id := resid.NewResIdWithNamespace(resid.NewGvk("", "v1", g.kind), g.args.Name, g.args.Namespace)
	if !slices.ContainsFunc(append(r.resource.PrevIds(), r.resource.CurId()), id.Equals) {
		return
	}
	before := r.state()
	data := r.resource.GetDataMap()
	if g.args.Behavior == types.BehaviorReplace.String() {
		clear(data)
	}
	// Only the keys matter, and that each generator's values differ from any other's.
	given := map[string]field.Tree{}
	for key := range g.keys() {
		data[key] = g.layer.dir + g.entry.String()
		given[key] = data[key]
	}
	r.resource.SetDataMap(data)
	for _, options := range []*types.GeneratorOptions{g.layer.built.GeneratorOptions, g.args.Options} {
		if options != nil {
			r.addMetadata(options.Labels, options.Annotations)
		}
	}
	r.changes = append(r.changes, &change{before: before, after: r.state(), at: field.Path{"data"}, given: given, generator: g})
}

// keys returns the way to the place of each key.
func (g *generator) keys() map[string]func() (install.Place, bool) {
	keys := map[string]func() (install.Place, bool){}
	for _, name := range g.args.EnvSources {
		g.addEnvKeys(keys, g.plan.snippetIn(g.layer, name))
	}
	for i, literal := range g.args.LiteralSources {
		key, _, _ := strings.Cut(literal, "=")
		keys[key] = func() (install.Place, bool) {
			return g.readOnly(g.entry.At("literals", i), "it is a part of a generator's literal")
		}
	}
	for _, entry := range g.args.FileSources {
		key, name := splitFileSource(entry)
		keys[key] = func() (install.Place, bool) { return g.placeOfFile(g.plan.snippetIn(g.layer, name)) }
	}
	return keys
}

func (g *generator) addEnvKeys(keys map[string]func() (install.Place, bool), file snippet) {
	whole := object.Origin{File: file.file.Path, Text: file.text}
	offset, number := 0, 0
	for line := range bytes.Lines(file.text) {
		number++
		doc := whole.Slice(offset, offset+len(line), number)
		offset += len(line)
		key, _, isPair := strings.Cut(strings.TrimSpace(string(line)), "=")
		if !isPair || strings.HasPrefix(key, "#") {
			continue
		}
		keys[key] = func() (install.Place, bool) {
			if file.file.Fetched {
				return g.layer.placeOfFetched(g.entry, file.file.Path)
			}
			return install.Place{Doc: doc, ReadOnly: file.file.Path + " is not YAML; change it there"}, true
		}
	}
}

func (g *generator) placeOfFile(file snippet) (install.Place, bool) {
	if file.file.Fetched {
		return g.layer.placeOfFetched(g.entry, file.file.Path)
	}
	return install.Place{Doc: object.Origin{File: file.file.Path, Text: file.text, Line: 1}, Whole: true}, true
}

// place returns the file or literal that gives a field, or else the generator's entry.
func (g *generator) place(path field.Path) (install.Place, bool) {
	if len(path) == 2 && path[0] == "data" {
		if place := g.keys()[path[1]]; place != nil {
			return place()
		}
	}
	return g.readOnly(g.entry, "a generator makes it")
}

func (g *generator) readOnly(path field.Path, reason string) (install.Place, bool) {
	place, found := g.layer.place(path)
	if place.ReadOnly == "" {
		place.ReadOnly = reason
	}
	return place, found
}

// literalEdit sets the value of a literal. It returns false for any other edit.
func (g *generator) literalEdit(edit field.Edit) (install.TextEdit, bool) {
	value, _ := field.Decode(edit.Value) // an edit with no value is no text
	text, isText := value.(string)
	// A Secret's data is encoded, and its literals are not.
	if !isText || edit.Op != field.OpSet || len(edit.Path) != 2 || g.kind == "Secret" || !g.layer.isEditable() {
		return install.TextEdit{}, false
	}
	start := edit.Path[1] + "="
	i := slices.IndexFunc(g.args.LiteralSources, func(literal string) bool { return strings.HasPrefix(literal, start) })
	return install.TextEdit{Doc: g.layer.document(), Edit: field.Set(g.entry.At("literals", i), start+text)}, i >= 0
}
