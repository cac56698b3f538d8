package flux

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

// The kinds of source.
const (
	kindGitRepository    = "GitRepository"
	kindOCIRepository    = "OCIRepository"
	kindBucket           = "Bucket"
	kindExternalArtifact = "ExternalArtifact"
	kindHelmRepository   = "HelmRepository"
	kindHelmChart        = "HelmChart"
)

// bootstrapSource is the name that flux bootstrap gives the cluster's own repository.
const bootstrapSource = "flux-system"

// maxSources bounds what one object reads, since sources that include each other twice multiply.
const maxSources = 64

// sourceSpec has the fields of every kind of repository, and of a Bucket.
type sourceSpec struct {
	URL string `json:"url"`
	Ref struct {
		Branch       scalar `json:"branch"`
		Tag          scalar `json:"tag"`
		Semver       scalar `json:"semver"`
		SemverFilter string `json:"semverFilter"`
		Name         string `json:"name"`
		Commit       scalar `json:"commit"`
		Digest       string `json:"digest"`
	} `json:"ref"`
	LayerSelector struct {
		MediaType string `json:"mediaType"`
	} `json:"layerSelector"`
	Ignore         string    `json:"ignore"`
	SparseCheckout []string  `json:"sparseCheckout"`
	Include        []include `json:"include"`
}

// include copies a folder of another GitRepository in.
type include struct {
	Repository reference `json:"repository"`
	FromPath   string    `json:"fromPath"`
	ToPath     string    `json:"toPath"`
}

func (s sourceSpec) gitRef() cache.GitRef {
	return cache.GitRef{
		URL:    s.URL,
		Commit: string(s.Ref.Commit),
		Name:   s.Ref.Name,
		Semver: string(s.Ref.Semver),
		Tag:    string(s.Ref.Tag),
		Branch: cmp.Or(string(s.Ref.Branch), "master"),
	}
}

func (s sourceSpec) ociRef() cache.OCIRef {
	return cache.OCIRef{
		URL:          s.URL,
		Digest:       s.Ref.Digest,
		Semver:       string(s.Ref.Semver),
		SemverFilter: s.Ref.SemverFilter,
		Tag:          cmp.Or(string(s.Ref.Tag), "latest"),
		MediaType:    s.LayerSelector.MediaType,
	}
}

// checkAddress returns an error if a variable is left in the URL or the revision.
func (s sourceSpec) checkAddress(ref object.Ref) error {
	r := s.Ref
	return checkKnown("the address of "+ref.Long(),
		s.URL, string(r.Branch), string(r.Tag), string(r.Semver), r.Name, string(r.Commit), r.Digest)
}

// sources opens the artifacts that one Kustomization or HelmRelease needs.
type sources struct {
	scope *gitops.Scope
	// opening are the sources that wait for the one at hand.
	opening []object.Ref
	opened  int
	// missing has an error for each part of an artifact that could not be had.
	missing []error
}

// open returns the files of a source's artifact. Wanted is the path that will be read, which helps to recognise
// this checkout.
func (s *sources) open(ref object.Ref, wanted string) (tree.Tree, error) {
	if ref.Kind == "" || ref.Name == "" {
		return nil, errNoSource
	}
	if err := checkKnown("the source's name", ref.Namespace, ref.Name); err != nil {
		return nil, err
	}
	if slices.Contains(s.opening, ref) {
		return nil, fmt.Errorf("%s is made from itself", ref.Long())
	}
	s.opened++
	if s.opened > maxSources {
		return nil, fmt.Errorf("the artifact is made from more than %d sources", maxSources)
	}
	s.opening = append(s.opening, ref)
	defer func() { s.opening = s.opening[:len(s.opening)-1] }()

	if ref.Kind == kindExternalArtifact {
		return s.generated(ref)
	}
	// flux-system is often made by a bootstrap tool and in no file. It has no URL then.
	var spec sourceSpec
	if source, found := s.scope.Find(ref); found {
		var err error
		spec, err = specOf[sourceSpec](source.Object)
		if err != nil {
			return nil, err
		}
	}
	return s.openSpec(ref, spec, wanted)
}

func (s *sources) openSpec(ref object.Ref, spec sourceSpec, wanted string) (tree.Tree, error) {
	var files tree.Tree
	var err error
	switch ref.Kind {
	case kindGitRepository:
		files, err = s.git(ref, spec, wanted)
	case kindOCIRepository:
		files, err = s.oci(ref, spec, wanted)
	case kindBucket:
		files, err = s.bucket(ref, wanted)
	default:
		err = fmt.Errorf("the source's kind is %q, which gives no files", ref.Kind)
	}
	if err != nil {
		return nil, err
	}
	files = withoutIgnored(files, spec.Ignore)
	// The search for .sourceignore files looks into folders that nothing reads, so only the outermost tree is watched.
	if len(s.opening) > 1 {
		return files, nil
	}
	return s.scope.Watch(files), nil
}

func (s *sources) git(ref object.Ref, spec sourceSpec, wanted string) (tree.Tree, error) {
	files, err := s.checkout(ref, spec, wanted)
	if err != nil {
		return nil, err
	}
	if len(spec.Include) == 0 {
		files = tree.Repository(files)
	}
	if len(spec.SparseCheckout) == 0 && len(spec.Include) == 0 {
		return files, nil
	}
	artifact := &composed{root: files}
	if len(spec.SparseCheckout) == 0 {
		artifact.add(mount{source: files, from: ".", to: "."})
	}
	for _, written := range spec.SparseCheckout {
		dir, err := nameIn("the sparseCheckout path", written)
		if err != nil {
			return nil, err
		}
		artifact.add(mount{source: files, from: dir, to: dir})
	}
	for _, included := range spec.Include {
		err := s.include(artifact, included, ref.Namespace)
		if err := s.unlessMissing(err); err != nil {
			return nil, err
		}
	}
	if len(spec.Include) == 0 {
		return artifact, nil
	}
	// An include may be what fills the folder of a submodule, so only the whole artifact shows what is absent.
	return tree.Repository(artifact), nil
}

// checkout returns a GitRepository's own files.
func (s *sources) checkout(ref object.Ref, spec sourceSpec, wanted string) (tree.Tree, error) {
	if err := checkKnown("the URL of "+ref.Long(), spec.URL); err != nil {
		return nil, err
	}
	// Every checkout has a root, so only the name of the source can tell that this one is meant.
	if spec.URL == "" && wanted == "." && ref.Name != bootstrapSource {
		return nil, notAmongInputs(ref)
	}
	files, err := s.scope.Git(spec.gitRef(), wanted)
	if err == nil && isOnAnotherBranch(ref, spec, files, wanted) {
		files, err = fetched(s.scope.Helm.Cache.Git(spec.gitRef()))
	}
	switch {
	case err == nil:
		return files, nil
	case spec.URL == "":
		return nil, fmt.Errorf("%w, and this checkout has no %s", notAmongInputs(ref), wanted)
	}
	// An unknown branch does not matter if the repository is this one.
	return nil, cmp.Or(spec.checkAddress(ref), err)
}

// isOnAnotherBranch is true if this checkout lacks a path that another revision may have, such as a tenant's branch.
func isOnAnotherBranch(ref object.Ref, spec sourceSpec, files tree.Tree, wanted string) bool {
	if ref.Name == bootstrapSource || len(spec.Include) > 0 || files.File(".").Fetched {
		return false
	}
	git := spec.gitRef()
	revision := strings.TrimPrefix(cmp.Or(git.Commit, git.Name, git.Semver, git.Tag, git.Branch), "refs/heads/")
	return revision != "main" && revision != "master" && !tree.Exists(files, wanted)
}

func fetched(item cache.Item, err error) (tree.Tree, error) {
	if err != nil {
		return nil, err
	}
	return tree.Fetched(item.Path, item.Address), nil
}

func (s *sources) include(artifact *composed, included include, namespace string) error {
	from, err := nameIn("the fromPath", included.FromPath)
	if err != nil {
		return err
	}
	to, err := nameIn("the toPath", cmp.Or(included.ToPath, included.Repository.Name))
	if err != nil {
		return err
	}
	ref := reference{Kind: kindGitRepository, Name: included.Repository.Name}.source(namespace)
	files, err := s.open(ref, from)
	if err != nil {
		return err
	}
	artifact.add(mount{source: files, from: from, to: to})
	return nil
}

func (s *sources) oci(ref object.Ref, spec sourceSpec, wanted string) (tree.Tree, error) {
	if files, found := s.pushedFromHere(wanted); found {
		return files, nil
	}
	if spec.URL == "" {
		return nil, notAmongInputs(ref)
	}
	if err := spec.checkAddress(ref); err != nil {
		return nil, err
	}
	return fetched(s.scope.Helm.Cache.Unpacked(spec.ociRef()))
}

func (s *sources) bucket(ref object.Ref, wanted string) (tree.Tree, error) {
	if files, found := s.pushedFromHere(wanted); found {
		return files, nil
	}
	return nil, &gap.Error{
		Kind:    gap.NotFollowed,
		Message: fmt.Sprintf("nodefit does not download %s, and cannot tell that it holds this checkout", ref.Long()),
		Help:    "copy the bucket's files to a folder, and add that to the inputs",
	}
}

// pushedFromHere returns this checkout if it has the path, since CI often pushes the repository as an artifact.
// Every checkout has a root, so that path proves nothing.
func (s *sources) pushedFromHere(wanted string) (tree.Tree, bool) {
	if wanted == "." {
		return nil, false
	}
	files, err := s.scope.Git(cache.GitRef{}, wanted)
	return files, err == nil
}

// unlessMissing notes a part that is merely out of reach, so that the rest is still read. It returns any other error.
func (s *sources) unlessMissing(err error) error {
	known, isGap := errors.AsType[*gap.Error](err)
	if !isGap || known.Kind.Broken() {
		return err
	}
	s.missing = append(s.missing, err)
	return nil
}

// reportMissing adds a gap for each missing part. What did not render without them may not be broken.
func (s *sources) reportMissing(in *install.Install) {
	if len(s.missing) == 0 {
		return
	}
	in.Gaps = slices.DeleteFunc(in.Gaps, gap.Gap.Broken)
	for _, err := range s.missing {
		in.Fail(gap.NotFetched, err, "")
	}
}

func isFile(files tree.Tree, name string) bool {
	info, err := files.Stat(name)
	return err == nil && !info.IsDir()
}

func isDir(files tree.Tree, name string) bool {
	info, err := files.Stat(name)
	return err == nil && info.IsDir()
}

// below returns a name as seen from a folder that holds it.
func below(dir, name string) (string, bool) {
	if dir == "." {
		return name, true
	}
	if name == dir {
		return ".", true
	}
	return strings.CutPrefix(name, dir+"/")
}
