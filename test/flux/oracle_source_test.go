package flux

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/fluxcd/pkg/chartutil"
	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"
	"sigs.k8s.io/yaml"
)

type sourceReference struct{ Kind, Namespace, Name string }

type sourceSpec struct {
	URL            string
	Type           string
	Ref            struct{ Tag, Semver string }
	Ignore         string
	SparseCheckout []string
	Include        []struct {
		Repository       sourceReference
		FromPath, ToPath string
	}
}

// specOf leaves the spec empty for a source that only the bootstrap made.
func (o *oracle) specOf(kind, name string, into any) {
	if stored := o.stored[storeKey{kind, fluxSystem, name}]; stored != nil {
		o.convert(stored.Object["spec"], into)
	}
}

// artifact returns a new folder with what source-controller or source-watcher would pack.
func (o *oracle) artifact(ref sourceReference) string {
	if ref.Kind == "ExternalArtifact" {
		return o.pack(o.generate(ref.Name), nil)
	}
	var spec sourceSpec
	o.specOf(ref.Kind, ref.Name, &spec)
	origin := o.repo.origins[cmp.Or(spec.URL, ownURL)]
	checkout := o.t.TempDir()
	if len(spec.SparseCheckout) == 0 {
		o.cp(origin+"/.", checkout+"/")
	}
	for _, dir := range spec.SparseCheckout {
		o.cp(filepath.Join(origin, dir)+"/.", filepath.Join(checkout, dir)+"/")
	}
	for _, include := range spec.Include {
		included := o.artifact(sourceReference{Kind: "GitRepository", Name: include.Repository.Name})
		o.cp(filepath.Join(included, include.FromPath)+"/.", filepath.Join(checkout, include.ToPath)+"/")
	}
	patterns, err := sourceignore.LoadIgnorePatterns(checkout, nil)
	must(o.t, err)
	return o.pack(checkout, append(patterns, sourceignore.ReadPatterns(strings.NewReader(spec.Ignore), nil)...))
}

// cp is the program, whose rules ArtifactGenerator follows. A destination that ends in / is made first.
func (o *oracle) cp(from, to string) {
	must(o.t, os.MkdirAll(filepath.Dir(to), 0o755))
	output(o.t, exec.Command("cp", "-R", from, to))
}

// pack deletes the files that the patterns leave out.
func (o *oracle) pack(dir string, patterns []gitignore.Pattern) string {
	matcher := sourceignore.NewDefaultMatcher(nil, nil)
	if len(patterns) > 0 {
		matcher = sourceignore.NewMatcher(append(sourceignore.VCSPatterns(nil), patterns...))
	}
	o.remove(dir, func(name string) bool { return matcher.Match(strings.Split(name, "/"), false) })
	return dir
}

func (o *oracle) remove(dir string, matches func(name string) bool) {
	must(o.t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !matches(name) {
			return err
		}
		return os.Remove(filepath.Join(dir, name))
	}))
}

// generate runs the ArtifactGenerator of that name, whose one source is the repository itself.
func (o *oracle) generate(name string) string {
	var spec struct {
		Artifacts []struct {
			Copy []struct {
				From, To, Strategy string
				Exclude            []string
			}
		}
	}
	o.specOf("ArtifactGenerator", name, &spec)
	repo := o.artifact(sourceReference{Kind: "GitRepository", Name: fluxSystem})
	staging := o.t.TempDir()
	paths := strings.NewReplacer("@repo", repo, "@artifact", staging, "**", ".")
	for _, step := range spec.Artifacts[0].Copy {
		from := paths.Replace(step.From)
		to := paths.Replace(step.To)
		if step.Strategy == "Merge" {
			o.mergeFiles(to, to, from)
			continue
		}
		o.cp(from, to)
		for _, pattern := range step.Exclude {
			o.remove(staging, func(name string) bool { return strings.HasSuffix(name, strings.TrimPrefix(pattern, "*")) })
		}
	}
	return staging
}

// mergeFiles passes over the files that do not exist.
func (o *oracle) mergeFiles(into string, files ...string) {
	merged := fields{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if os.IsNotExist(err) {
			continue
		}
		must(o.t, err)
		var values fields
		must(o.t, yaml.Unmarshal(text, &values))
		merged = chartutil.MergeMaps(merged, values)
	}
	must(o.t, os.WriteFile(into, []byte(o.repo.yaml(merged)), 0o644))
}
