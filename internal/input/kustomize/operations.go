package kustomize

import (
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
)

// operation is a step of a build. Kustomize does not tell which step set a field, so they are replayed on one object.
type operation interface {
	replay(r *replay)
}

func (l *layer) addOperation(o operation) { l.scope.operations = append(l.scope.operations, o) }

// addTransformers follows the order of Kustomize's configureBuiltinTransformers.
func (p *plan) addTransformers(l *layer) {
	k := l.built
	for i, entry := range k.PatchesStrategicMerge { //nolint:staticcheck // users' files still have it
		text := l.inline(string(entry), field.Path{}.At("patchesStrategicMerge", i))
		if !isInline(string(entry)) && p.disk.exists(l.pathOf(string(entry))) {
			text = p.snippetIn(l, string(entry))
		}
		l.addOperation(&patch{snippet: text})
	}
	p.addPatches(l)
	l.addOperation(renaming{layer: l})
	for i, entry := range k.PatchesJson6902 { //nolint:staticcheck // users' files still have it
		l.addOperation(p.newPatch(entry, l.inline(entry.Patch, field.Path{}.At("patchesJson6902", i).To("patch"))))
	}
	for _, entry := range k.Transformers {
		p.addPatchTransformers(p.configurations(l, "transformers", entry))
	}
}

// addPatches adds the file's own patches, then its owner's, and then those that are written nowhere.
func (p *plan) addPatches(l *layer) {
	patches := l.built.Patches
	own := min(len(l.written.Patches), len(patches))
	owned := min(own+l.ownerPatches, len(patches))
	for i, entry := range patches[:own] {
		l.addOperation(p.newPatch(entry, l.inline(entry.Patch, field.Path{}.At("patches", i).To("patch"))))
	}
	if l == p.top && l.isEditable() {
		l.addOperation(opening{layer: l})
	}
	for i, entry := range patches[own:owned] {
		holder := l.owner
		holder.Path = holder.Path.Index(i).To("patch")
		l.addOperation(p.newPatch(entry, snippet{layer: l, text: []byte(entry.Patch), holder: holder.Place}))
	}
	if l.owner.Object != nil {
		l.addOperation(opening{layer: l, inOwner: true})
	}
	nowhere := func() (install.Place, bool) { return install.Place{}, false }
	for _, entry := range patches[owned:] {
		l.addOperation(p.newPatch(entry, snippet{layer: l, text: []byte(entry.Patch), holder: nowhere}))
	}
}

// newPatch takes the entry's file, if it names one, and else its inline text.
func (p *plan) newPatch(entry types.Patch, inline snippet) *patch {
	text := inline
	if entry.Path != "" {
		text = p.snippetIn(inline.layer, entry.Path)
	}
	return &patch{snippet: text, target: entry.Target, options: entry.Options}
}

// configurations returns an entry of generators or transformers. It is empty for a folder of them.
func (p *plan) configurations(l *layer, key, entry string) snippet {
	if isInline(entry) {
		return l.inline(entry, l.entryOf(key, entry))
	}
	return p.snippetIn(l, entry)
}

// addPatchTransformers adds the patches among some transformers.
func (p *plan) addPatchTransformers(configurations snippet) {
	for i, doc := range configurations.documents() {
		var transformer struct {
			types.Patch
			Kind   string `json:"kind"`
			JSONOp string `json:"jsonOp"`
		}
		if yaml.Unmarshal(doc.Text, &transformer) != nil || !strings.HasPrefix(transformer.Kind, "Patch") {
			continue
		}
		inline := configurations.inline(transformer.Patch.Patch, i, field.Path{"patch"})
		if transformer.JSONOp != "" {
			inline = configurations.inline(transformer.JSONOp, i, field.Path{"jsonOp"})
		}
		configurations.layer.addOperation(p.newPatch(transformer.Patch, inline))
	}
}

// opening is the end of a list of patches, where a fix may add one.
type opening struct {
	layer   *layer
	inOwner bool
}

func (o opening) replay(r *replay) {
	r.openings = append(r.openings, openingState{opening: o, id: r.resource.CurId(), changes: len(r.changes)})
}
