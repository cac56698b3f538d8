package kustomize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// history is how one object came to be as Kustomize built it. It is worked out only when a field of it is asked for.
type history struct {
	// candidate is what the object was at first. Its source is nil if that is not known.
	candidate
	base    field.Tree
	changes []*change
	built   field.Tree
	// layers are those whose transformers the object went through, in order.
	layers   []*layer
	openings []openingState
}

// openingState is the object at an opening, where it has been through so many changes.
type openingState struct {
	opening
	id      resid.ResId
	changes int
}

// candidate is an object as a source gave it.
type candidate struct {
	source *source
	document
	// input is set for a chart's object.
	input *input
}

// document is one object of a snippet.
type document struct {
	resource *resource.Resource
	index    int
	// prefix leads to an item of a List.
	prefix field.Path
}

// replay is a history in the making.
type replay struct {
	*history
	resource *resource.Resource
}

func (r *replay) state() field.Tree { return treeOf(r.resource) }

// historyOf replays each object that this one may have been, until one comes out with its name.
func (p *plan) historyOf(b *built) *history {
	b.once.Do(func() {
		data, _ := object.Origin{Text: b.text}.JSON() // it was decoded before
		final, _ := field.Decode(data)
		if b.input != nil && b.input.isBypassing() {
			b.history = &history{candidate: candidate{source: b.input.release.source, input: b.input}, base: final, built: final}
			return
		}
		turn.Lock()
		defer turn.Unlock()
		b.history = p.bestReplay(b)
		b.history.built = final
	})
	return b.history
}

func (p *plan) bestReplay(b *built) *history {
	const certain = 3
	var best *history
	bestScore := 0
	candidates := p.candidatesFor(b)
	for _, c := range candidates {
		r := replayFrom(c)
		if r == nil {
			continue
		}
		score := r.likeness(b)
		// A transformer that is not replayed may have renamed the only one.
		if len(candidates) == 1 && !b.isLost {
			score = certain
		}
		if score > bestScore {
			best = r.history
			bestScore = score
		}
		if score == certain {
			break
		}
	}
	if best == nil {
		return p.unknownHistory(b)
	}
	return best
}

// likeness is 3 for the same name and namespace, 2 for the same name, 1 for a part of the name, and else 0.
func (r *replay) likeness(b *built) int {
	name := r.resource.GetName()
	const hashLength = len("-0123456789")
	isHashed := r.source.generator != nil && strings.HasPrefix(b.ref.Name, name) && len(b.ref.Name) == len(name)+hashLength
	switch {
	case name != b.ref.Name && !isHashed && strings.Contains(b.ref.Name, name):
		return 1
	case name != b.ref.Name && !isHashed:
		return 0
	case r.resource.GetNamespace() != b.ref.Namespace:
		return 2
	}
	return 3
}

// unknownHistory is that of an object which Kustomize has fetched by itself. A new patch can still change it.
func (p *plan) unknownHistory(b *built) *history {
	// Patches are applied before the kustomization's own renaming.
	name := strings.TrimPrefix(b.ref.Name, p.top.built.NamePrefix)
	name = strings.TrimSuffix(name, p.top.built.NameSuffix)
	id := resid.NewResIdWithNamespace(resid.Gvk{Kind: b.ref.Kind}, name, b.ref.Namespace)
	h := &history{}
	for _, o := range p.top.operations {
		if o, isOpening := o.(opening); isOpening {
			h.openings = append(h.openings, openingState{opening: o, id: id})
		}
	}
	return h
}

// replayFrom returns nil if a patch deletes the object.
func replayFrom(c candidate) (result *replay) {
	// Kustomize panics on some odd objects, and the candidate may be one that no build let get so far.
	defer func() {
		if recover() != nil {
			result = nil
		}
	}()
	r := &replay{history: &history{candidate: c}, resource: c.resource.DeepCopy()}
	r.base = r.state()
	scope := c.source.layer.scope
	position := c.source.position
	for {
		for _, o := range scope.operations[position:] {
			o.replay(r)
			if r.resource.IsNilOrEmpty() {
				return nil
			}
		}
		if scope.parent == nil {
			return r
		}
		position = scope.position
		scope = scope.parent.scope
	}
}

// candidatesFor puts first the longest name that lies within the object's own, since Kustomize adds to names.
func (p *plan) candidatesFor(b *built) []candidate {
	if b.input != nil {
		return candidatesOfInput(b.input)
	}
	sources := b.sources
	var all []candidate
	if b.isLost {
		for _, origin := range slices.Sorted(maps.Keys(p.sources)) {
			sources = append(sources, p.sources[origin]...)
		}
		for i := range b.inputs {
			if b.inputs[i].object.Kind == b.ref.Kind && !b.inputs[i].isBypassing() {
				all = append(all, candidatesOfInput(&b.inputs[i])...)
			}
		}
	}
	for _, s := range sources {
		for _, doc := range p.documentsOf(s, b.ref.Kind) {
			all = append(all, candidate{source: s, document: doc})
		}
	}
	shared := func(c candidate) int {
		if name := c.resource.GetName(); strings.Contains(b.ref.Name, name) {
			return len(name)
		}
		return 0
	}
	var likely, others []candidate
	for _, c := range all {
		if shared(c) > 0 {
			likely = append(likely, c)
		} else {
			others = append(others, c)
		}
	}
	slices.SortStableFunc(likely, func(a, b candidate) int { return cmp.Compare(shared(b), shared(a)) })
	return append(likely, others...)
}

func candidatesOfInput(i *input) []candidate {
	node, err := i.node()
	if err != nil {
		return nil
	}
	return []candidate{{source: i.release.source, document: document{resource: &resource.Resource{RNode: *node}}, input: i}}
}

type sourceAndKind struct {
	source *source
	kind   string
}

// documentsOf returns a source's objects of one kind. The caller has the turn, which also guards what is remembered.
func (p *plan) documentsOf(s *source, kind string) []document {
	if s.generator != nil {
		empty, err := s.generator.empty()
		if err != nil || s.generator.kind != kind {
			return nil
		}
		return []document{{resource: empty}}
	}
	key := sourceAndKind{source: s, kind: kind}
	if _, known := p.documents[key]; !known {
		p.documents[key] = documentsIn(p.snippetOf(s), kind)
	}
	return p.documents[key]
}

func (p *plan) snippetOf(s *source) snippet {
	text, _ := p.disk.text(s.path) // Kustomize has read it
	return snippet{layer: s.layer, text: text.UTF8, file: s.file}
}

var factory = provider.NewDefaultDepProvider().GetResourceFactory()

// documentsIn returns the objects of one kind, or of all for "".
func documentsIn(s snippet, kind string) []document {
	var documents []document
	for index, doc := range s.documents() {
		// Parsing a file's CRDs would take most of the time.
		if !bytes.Contains(doc.Text, []byte(kind)) {
			continue
		}
		resources, _ := factory.SliceFromBytes(doc.Text) // Kustomize has reported it
		inList := isList(doc)
		for item, r := range resources {
			if kind != "" && r.GetKind() != kind {
				continue
			}
			found := document{resource: r, index: index}
			if inList {
				found.prefix = field.Path{}.At("items", item)
			}
			documents = append(documents, found)
		}
	}
	return documents
}

func isList(doc object.Origin) bool {
	return bytes.Contains(doc.Text, []byte("items")) && strings.HasSuffix(decode.Locate(doc, field.Path{"kind"}).Value, "List")
}

func resourceOf(tree field.Tree) (*resource.Resource, error) {
	data, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	return factory.FromBytes(data)
}

// treeOf leaves out the annotations in which Kustomize keeps its own notes.
func treeOf(r *resource.Resource) field.Tree {
	if len(internalAnnotations(r)) > 0 {
		r = r.DeepCopy()
		r.RemoveBuildAnnotations()
	}
	data, _ := r.MarshalJSON() // an object that is no JSON has no fields to find
	tree, _ := field.Decode(data)
	return tree
}

func internalAnnotations(r *resource.Resource) map[string]string {
	annotations := r.GetAnnotations()
	maps.DeleteFunc(annotations, func(key, _ string) bool { return !strings.HasPrefix(key, konfig.ConfigAnnoDomain) })
	return annotations
}

// file is that of the base, or "" if it is not known.
func (h *history) file() string {
	switch {
	case h.input != nil:
		return h.input.object.Origin.File
	case h.source != nil:
		return h.source.shown()
	}
	return ""
}
