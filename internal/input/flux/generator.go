package flux

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

type generatorSpec struct {
	Sources []generatorSource `json:"sources"`
	// PathPattern, as in @repo/apps/{app}, repeats the artifacts for each folder that it matches.
	PathPattern string         `json:"pathPattern"`
	Artifacts   []artifactSpec `json:"artifacts"`
}

type generatorSource struct {
	Alias string `json:"alias"`
	reference
}

type artifactSpec struct {
	Name string     `json:"name"`
	Copy []copySpec `json:"copy"`
}

// generator is an ArtifactGenerator, with the sources that it has opened so far.
type generator struct {
	generatorSpec
	namespace string
	sources   *sources
	byAlias   map[string]tree.Tree
}

// generated returns the files of an ExternalArtifact that an ArtifactGenerator makes.
func (s *sources) generated(ref object.Ref) (tree.Tree, error) {
	for _, candidate := range s.scope.List(kindArtifactGenerator) {
		if !mayBeIn(candidate, ref.Namespace) {
			continue
		}
		spec, err := decodeGenerator(candidate.Object)
		if err != nil && mentions(candidate.Object, ref.Name) {
			return nil, err
		}
		g := &generator{generatorSpec: spec, namespace: ref.Namespace, sources: s, byAlias: map[string]tree.Tree{}}
		files, err := g.artifact(ref.Name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", candidate.Object.Long(), err)
		}
		if files != nil {
			return files, nil
		}
	}
	return nil, &gap.Error{
		Kind:    gap.NotFollowed,
		Message: "no ArtifactGenerator among the inputs makes " + ref.Long(),
		Help:    "add its ArtifactGenerator to the inputs; if another controller makes it, add the files themselves",
	}
}

// decodedGenerators has a decodedGenerator for each object, while that lives. One generator often makes the artifact
// of every Kustomization, so decoding it for each would take quadratic time.
var decodedGenerators sync.Map

type decodedGenerator func() (generatorSpec, error)

func decodeGenerator(o *object.Object) (generatorSpec, error) {
	key := weak.Make(o)
	// Until it is called, the function keeps the object alive. Then it holds only the result.
	decode := decodedGenerator(sync.OnceValues(func() (generatorSpec, error) { return specOf[generatorSpec](o) }))
	stored, existed := decodedGenerators.LoadOrStore(key, decode)
	if !existed {
		runtime.AddCleanup(o, func(key weak.Pointer[object.Object]) { decodedGenerators.Delete(key) }, key)
	}
	return stored.(decodedGenerator)()
}

// artifact returns nil if the generator makes none of that name.
func (g *generator) artifact(name string) (tree.Tree, error) {
	for _, spec := range g.Artifacts {
		if g.PathPattern == "" && spec.Name == name {
			return g.compose(name, spec.Copy)
		}
		if g.PathPattern == "" || !mayBeNamed(spec.Name, name) {
			continue
		}
		captures, err := g.capturesFor(spec.Name, name)
		if err != nil {
			return nil, err
		}
		if captures == nil {
			continue
		}
		operations := slices.Clone(spec.Copy)
		for i := range operations {
			operations[i].From = captures.Replace(operations[i].From)
			operations[i].To = captures.Replace(operations[i].To)
		}
		return g.compose(name, operations)
	}
	return nil, nil
}

var capture = regexp.MustCompile(`\{\w+\}`)

func mayBeNamed(template, name string) bool {
	matches, _ := path.Match(capture.ReplaceAllString(template, "*"), name) // a bad template names nothing
	return matches
}

// capturesFor finds the folder of the path pattern that turns a template into the name. It returns nil for none.
func (g *generator) capturesFor(template, name string) (*strings.Replacer, error) {
	alias, pattern, err := splitAlias(g.PathPattern)
	if err != nil {
		return nil, err
	}
	glob := capture.ReplaceAllString(pattern, "*")
	files, err := g.source(alias, literalPrefix(glob))
	if err != nil {
		return nil, err
	}
	dirs, err := fs.Glob(files, glob)
	if err != nil {
		return nil, fmt.Errorf("pathPattern %s: %w", g.PathPattern, err)
	}
	literals := capture.Split(pattern, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	matcher, err := regexp.Compile("^" + strings.Join(literals, "([^/]+)") + "$")
	if err != nil {
		return nil, fmt.Errorf("pathPattern %s: %w", g.PathPattern, err)
	}
	for _, dir := range dirs {
		values := matcher.FindStringSubmatch(dir)
		if values == nil {
			continue
		}
		var pairs []string
		for i, variable := range capture.FindAllString(pattern, -1) {
			pairs = append(pairs, variable, values[i+1])
		}
		captures := strings.NewReplacer(pairs...)
		if strings.ToLower(captures.Replace(template)) == name && isDir(files, dir) {
			return captures, nil
		}
	}
	return nil, nil
}

func (g *generator) source(alias, wanted string) (tree.Tree, error) {
	if files, opened := g.byAlias[alias]; opened {
		return files, nil
	}
	i := slices.IndexFunc(g.Sources, func(source generatorSource) bool { return source.Alias == alias })
	if i < 0 {
		return nil, fmt.Errorf("no source has the alias %s", alias)
	}
	files, err := g.sources.openToCopy(g.Sources[i].source(g.namespace), wanted)
	if err != nil {
		return nil, err
	}
	g.byAlias[alias] = files
	return files, nil
}

func (g *generator) compose(name string, operations []copySpec) (tree.Tree, error) {
	artifact := &composed{root: inMemory{shownAs: kindExternalArtifact + " " + g.namespace + "/" + name}}
	for _, operation := range operations {
		err := g.sources.unlessMissing(g.copy(artifact, operation))
		if err != nil {
			return nil, fmt.Errorf("copy %s: %w", operation.From, err)
		}
	}
	return withoutDefaults(artifact), nil
}

func (g *generator) copy(artifact *composed, operation copySpec) error {
	alias, written, err := splitAlias(operation.From)
	if err != nil {
		return err
	}
	pattern, err := nameIn("the path", written)
	if err != nil {
		return err
	}
	files, err := g.source(alias, literalPrefix(pattern))
	if err != nil {
		return err
	}
	return operation.apply(artifact, files, pattern)
}

// splitAlias reads @alias/path.
func splitAlias(text string) (alias, rest string, err error) {
	unmarked, isMarked := strings.CutPrefix(text, "@")
	alias, rest, hasPath := strings.Cut(unmarked, "/")
	if !isMarked || !hasPath {
		return "", "", fmt.Errorf("%q is not of the form @ALIAS/PATH", text)
	}
	return alias, rest, nil
}
