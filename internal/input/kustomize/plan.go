package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

const (
	// maxLayers bounds bases that each use the next one twice. All of Kubeflow has some hundreds.
	maxLayers = 10000
	// maxDepth ends a cycle that links hide.
	maxDepth = 100
)

// plan is the kustomizations of one build, read before Kustomize runs: with what they name fetched,
// their charts rendered, and what must not be run or fetched taken out. So none of that holds up other builds.
type plan struct {
	install *install.Install
	spec    Spec
	disk    *disk
	top     *layer
	// layers has each use of a kustomization file, by its path, in Kustomize's order.
	layers map[string][]*layer
	count  int
	// inMemory holds the folders that are in no tree.
	inMemory map[string]bool
	// commits holds the virtual path of each folder of the cache.
	commits  map[string]string
	releases []*release
	// sources are where objects enter the build, by the path that Kustomize gives as their origin.
	sources map[string][]*source
	// documents holds the objects that have been parsed for a history.
	documents map[sourceAndKind][]document
	// warns means that Kustomize would print warnings, and setsSchema that it would change its global schema.
	warns      bool
	setsSchema bool
	// lacksChart means that a chart under helmCharts is left out.
	lacksChart bool
	// lacksComponent means that a component is left out, whose patches may change any object.
	lacksComponent bool
	// retries counts the runs that were repeated without a step which aims at something left out.
	retries int
	// late marks the plan of a kustomization that Kustomize came upon by itself, while it holds the lock.
	late bool

	// A build that passes its time limit goes on in the background, so leftOut is locked.
	mutex sync.Mutex
	// leftOut are the parts that would need the network or a program, and the charts that do not render.
	leftOut []gap.Gap
}

// layer is one use of a kustomization or a component.
type layer struct {
	parent *layer
	// entry is the parent's field that names the layer.
	entry field.Path
	// dir is the folder as Kustomize sees it, and origin the way there from the top.
	dir    string
	origin string
	// name is that of the file, which is shown as file. A generated kustomization has no text, and is shown as its folder.
	name string
	file tree.File
	text []byte
	// written is the file's content, and built is what Kustomize is given, as served.
	written *types.Kustomization
	built   *types.Kustomization
	served  []byte
	// owner is the list of patches of the object that names the layer. So many of them follow the file's own.
	owner        install.Field
	ownerPatches int

	// scope is the layer whose objects this one changes: itself, unless it is a component.
	scope *layer
	// operations change the objects of a scope, in order. Those of the parent's scope apply from position on.
	operations []operation
	position   int
}

// source is a file, a generator or a chart.
type source struct {
	layer *layer
	// entry is the layer's field that names the source.
	entry field.Path
	// position is the first operation of the layer's scope that applies to its objects.
	position  int
	generator *generator
	// path and file are set for a file, and documents once they are needed.
	path      string
	file      tree.File
	once      sync.Once
	documents []object.Origin
}

func newPlan(in *install.Install, spec Spec, d *disk) *plan {
	return &plan{
		install:   in,
		spec:      spec,
		disk:      d,
		layers:    map[string][]*layer{},
		inMemory:  map[string]bool{},
		documents: map[sourceAndKind][]document{},
		commits:   map[string]string{},
		sources:   map[string][]*source{},
	}
}

// fileIn returns the name of a folder's kustomization file, or "".
func (p *plan) fileIn(dir string) string {
	for _, name := range fileNames {
		if p.disk.exists(filepath.Join(dir, name)) {
			return name
		}
	}
	return ""
}

// read fills in what a layer's file says.
func (p *plan) read(l *layer) error {
	text, err := p.disk.text(filepath.Join(l.dir, l.name))
	if err != nil {
		return err
	}
	l.text = text.UTF8
	l.written, err = parse(l.file.Path, l.text)
	if err != nil {
		return err
	}
	l.built = &types.Kustomization{}
	if err := l.built.Unmarshal(l.text); err != nil {
		return object.FileError(l.file.Path, err)
	}
	p.noteWarnings(l.built)
	l.built.FixKustomization()
	return nil
}

func (p *plan) noteWarnings(k *types.Kustomization) {
	if warnings := k.CheckDeprecatedFields(); warnings != nil && len(*warnings) > 0 {
		p.warns = true
	}
}

// addTop plans a whole build. The top layer has been read, and given the controller's changes.
func (p *plan) addTop(l *layer) error {
	p.top = l
	// This also keeps a kustomization with no resources from being refused as empty.
	l.built.BuildMetadata = append(l.built.BuildMetadata, types.OriginAnnotations)
	p.noteWarnings(l.built)
	return p.add(l)
}

// add plans a layer that has been read, and all below it, in the order of Kustomize's accumulateTarget.
func (p *plan) add(l *layer) error {
	p.enter(l)
	k := l.built
	if len(k.OpenAPI) > 0 {
		p.setsSchema = true
	}
	var err error
	k.Resources, err = p.addEntries(l, "resources", k.Resources)
	if err != nil {
		return err
	}
	k.Generators = p.withoutPlugins(l, k.Generators)
	k.Transformers = p.withoutPlugins(l, k.Transformers)
	k.Validators = p.withoutPlugins(l, k.Validators)
	if err := p.checkOtherReferences(l); err != nil {
		return err
	}
	p.addGenerators(l)
	if err := p.addCharts(l); err != nil {
		return err
	}
	k.Components, err = p.addEntries(l, "components", k.Components)
	if err != nil {
		return err
	}
	p.addTransformers(l)
	return l.serve()
}

func (p *plan) enter(l *layer) {
	p.count++
	path := filepath.Join(l.dir, l.name)
	p.layers[path] = append(p.layers[path], l)
	l.scope = l
	if l.parent == nil {
		return
	}
	l.position = len(l.parent.scope.operations)
	if l.built.Kind == types.ComponentKind {
		l.scope = l.parent.scope
	}
}

// serve settles the text that Kustomize is given.
func (l *layer) serve() error {
	if l.text != nil && reflect.DeepEqual(l.built, l.written) {
		l.served = l.text
		return nil
	}
	// A kustomization that has lost all its resources must not be refused as empty.
	if len(l.built.BuildMetadata) == 0 {
		l.built.BuildMetadata = []string{types.OriginAnnotations}
	}
	var err error
	l.served, err = yaml.Marshal(l.built)
	return err
}

// addEntries plans a layer's resources or components, and returns the names by which Kustomize finds them.
func (p *plan) addEntries(l *layer, key string, names []string) ([]string, error) {
	kept := names[:0:0]
	for _, written := range names {
		name, available := p.localName(l, written)
		if !available {
			p.lacksComponent = p.lacksComponent || key == "components"
			continue
		}
		kept = append(kept, name)
		if remoteName.MatchString(name) {
			continue
		}
		if err := p.addEntry(l, l.entryOf(key, written), written, name); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

func (p *plan) addEntry(l *layer, entry field.Path, written, name string) error {
	if written == "" {
		return l.errorf("%s is empty", entry)
	}
	if err := p.checkInside(l, written); err != nil {
		return err
	}
	path := l.pathOf(name)
	isDir, err := p.disk.isDir(path)
	if errors.Is(err, tree.ErrOutside) {
		return l.leadsOutside(written)
	}
	// Kustomize's own message tells of trying it as a file, as a folder and as an address.
	if errors.Is(err, fs.ErrNotExist) {
		return l.errorf("it names %s, which does not exist", written)
	}
	if !isDir {
		origin := filepath.Join(l.origin, name)
		s := l.newSource(entry)
		s.path = path
		s.file = p.shownIn(l, name)
		p.sources[origin] = append(p.sources[origin], s)
		return nil
	}
	base := &layer{parent: l, entry: entry, dir: p.disk.followLinks(path), origin: filepath.Join(l.origin, name)}
	base.name = p.fileIn(base.dir)
	if base.name == "" {
		return nil // Kustomize says so
	}
	base.file = p.shownIn(l, filepath.Join(name, base.name))
	if err := p.checkNesting(base, written); err != nil {
		return err
	}
	if err := p.read(base); err != nil {
		return err
	}
	return p.add(base)
}

func (p *plan) checkNesting(base *layer, written string) error {
	depth := 0
	for above := base.parent; above != nil; above = above.parent {
		depth++
		if above.dir == base.dir || depth > maxDepth {
			return base.parent.errorf("it names %s, which builds on it in turn: that is a cycle", written)
		}
	}
	if p.count >= maxLayers {
		return p.top.errorf("it builds on kustomizations more than %d times", maxLayers)
	}
	return nil
}

func (l *layer) newSource(entry field.Path) *source {
	return &source{layer: l, entry: entry, position: len(l.scope.operations)}
}

func (l *layer) pathOf(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(l.dir, name)
}

// shownIn returns a file that a layer names. On the real disk, it starts as the path that the user gave.
func (p *plan) shownIn(l *layer, name string) tree.File {
	path := l.pathOf(name)
	isPlain := !strings.Contains(path, virtual) && !filepath.IsAbs(name)
	if isPlain && !l.file.Fetched {
		return tree.File{Path: resolve(filepath.Dir(l.file.Path), name)}
	}
	return p.disk.shown(path)
}

// entryOf returns the field of the layer's file that has a name in a list. It is nil if a controller added the name.
func (l *layer) entryOf(key, name string) field.Path {
	lists := map[string][]string{
		"resources":    l.written.Resources,
		"components":   l.written.Components,
		"generators":   l.written.Generators,
		"transformers": l.written.Transformers,
	}
	i := slices.Index(lists[key], name)
	if i < 0 {
		return nil
	}
	return field.Path{}.At(key, i)
}

// document is the YAML of the layer's file.
func (l *layer) document() object.Origin {
	whole := object.Origin{File: l.file.Path, Text: l.text, Line: 1}
	if documents := decode.Split(whole); len(documents) > 0 {
		return documents[0]
	}
	return whole
}

// isEditable reports whether the layer is a file of the user's.
func (l *layer) isEditable() bool { return l.text != nil && !l.file.Fetched }

func (l *layer) errorf(format string, args ...any) error {
	return &object.Error{File: l.file.Path, Cause: fmt.Sprintf(format, args...)}
}

func (p *plan) leaveOut(g gap.Gap) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !slices.Contains(p.leftOut, g) {
		p.leftOut = append(p.leftOut, g)
	}
}

func (p *plan) gaps() []gap.Gap {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.leftOut)
}

// shown is the source's file, or that of its generator.
func (s *source) shown() string { return cmp.Or(s.file.Path, s.layer.file.Path) }
