package argocd

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/kustomize/api/konfig"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/text/placeholder"
	"nodefit.dev/nodefit/internal/text/redact"
	"nodefit.dev/nodefit/internal/text/words"
)

const ociScheme = "oci://"

// source is one source of an Application.
type source struct {
	app *application
	location
	tools
	// holders are where the source's settings are written: the Application, and then the files that override it.
	holders []holder
}

// isOnlyRef is true of a source that lends its files to the others, and installs nothing.
func (s *source) isOnlyRef() bool {
	if s.Ref == "" || strings.HasPrefix(s.RepoURL, ociScheme) {
		return false
	}
	return s.Path == "" && s.Chart == ""
}

// load adds the source's install.
func (s *source) load() {
	if err := s.render(); err != nil {
		s.app.scope.Fail(gap.NotRendered, err, helpCorrect)
	}
}

// render returns an error only if it has added no install.
func (s *source) render() error {
	if s.RepoURL == "" {
		return &gap.Error{
			Kind:    gap.NotFollowed,
			Message: "its source has no repoURL",
			Help:    helpPatch,
		}
	}
	if s.Chart != "" && s.Plugin != nil {
		return s.pluginGap()
	}
	if s.Chart != "" {
		return s.loadRemoteChart()
	}
	files, dir, err := s.openFolder()
	if err != nil {
		return err
	}
	if err := s.applyOverrides(files, dir); err != nil {
		return err
	}
	if err := s.chooseTool(files, dir); err != nil {
		return err
	}
	switch {
	case s.Plugin != nil:
		return s.pluginGap()
	case s.Helm != nil:
		s.loadChartFolder(files, dir)
	case s.Kustomize != nil:
		s.loadKustomization(files, dir)
	default:
		s.loadDirectory(files, dir)
	}
	return nil
}

// chooseTool leaves exactly one tool set.
func (s *source) chooseTool(files tree.Tree, dir string) error {
	var named []string
	for name, isNamed := range map[string]bool{
		"helm":      s.Helm != nil,
		"kustomize": s.Kustomize != nil,
		"directory": s.Directory != nil,
		"plugin":    s.Plugin != nil,
	} {
		if isNamed {
			named = append(named, name)
		}
	}
	slices.Sort(named)
	switch {
	case len(named) > 1:
		return fmt.Errorf("its source sets %s, and may set only one of them", words.List(named))
	case len(named) == 1:
	case hasFile(files, dir, konfig.RecognizedKustomizationFileNames()...):
		s.Kustomize = &kustomizeOptions{}
	case hasFile(files, dir, "Chart.yaml"):
		s.Helm = &helmOptions{}
	default:
		s.Directory = &directoryOptions{}
	}
	return nil
}

func hasFile(files tree.Tree, dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		info, err := files.Stat(path.Join(dir, name))
		return err == nil && !info.IsDir()
	})
}

func (s *source) pluginGap() error {
	plugin := "a config management plugin"
	if s.Plugin.Name != "" {
		plugin = "the config management plugin " + s.Plugin.Name
	}
	return &gap.Error{
		Kind:    gap.OtherTool,
		Message: plugin + " renders its source, and nodefit runs no plugin",
		Help:    helpManifests,
	}
}

// openFolder returns the source's repository or artifact, and the folder in it.
func (s *source) openFolder() (tree.Tree, string, error) {
	if err := checkResolved("its path", s.Path); err != nil {
		return nil, "", err
	}
	if path.IsAbs(s.Path) {
		return nil, "", fmt.Errorf("its path %s is absolute, and must start at the repository's root", s.Path)
	}
	dir, err := tree.Join(s.Path)
	if err != nil {
		return nil, "", fmt.Errorf("its path %s leads outside the repository", s.Path)
	}
	files, err := s.open(dir)
	if err != nil {
		return nil, "", err
	}
	if strings.HasPrefix(s.RepoURL, ociScheme) && dir == "." {
		return files, chartFolderOrRoot(files), nil
	}
	info, err := files.Stat(dir)
	if err != nil {
		return nil, "", s.unreadable("its path", files.File(dir), err)
	}
	if !info.IsDir() {
		return nil, "", fmt.Errorf("its path %s is a file, and must be a folder", files.File(dir).Path)
	}
	return files, dir, nil
}

// open returns the source's repository or artifact. The paths are those that will be read.
func (s *source) open(paths ...string) (tree.Tree, error) {
	if !strings.HasPrefix(s.RepoURL, ociScheme) {
		return openGit(s.app.scope, cache.GitRef{URL: s.RepoURL, Revision: s.TargetRevision}, paths)
	}
	item, err := s.app.scope.Helm.Cache.Unpacked(ociRef(s.RepoURL, s.TargetRevision))
	if err != nil {
		return nil, err
	}
	return tree.Fetched(item.Path, item.Address), nil
}

// openGit returns a repository, whose submodules Argo CD checks out too.
func openGit(scope *gitops.Scope, ref cache.GitRef, paths []string) (tree.Tree, error) {
	files, err := scope.Git(ref, paths...)
	if err != nil {
		return nil, err
	}
	return scope.Watch(tree.Repository(files)), nil
}

// ociRef reads a targetRevision as a digest, a range of versions or a tag.
func ociRef(url, revision string) cache.OCIRef {
	if strings.HasPrefix(revision, "sha256:") {
		return cache.OCIRef{URL: url, Digest: revision}
	}
	_, versionErr := semver.NewVersion(revision)
	_, rangeErr := semver.NewConstraint(revision)
	if versionErr != nil && rangeErr == nil {
		return cache.OCIRef{URL: url, Semver: revision}
	}
	// A tag cannot hold the + of a version.
	return cache.OCIRef{URL: url, Tag: strings.ReplaceAll(revision, "+", "_")}
}

// chartFolderOrRoot enters the one folder of an artifact that is a packed chart.
func chartFolderOrRoot(files tree.Tree) string {
	entries, err := files.ReadDir(".")
	if err == nil && len(entries) == 1 && hasFile(files, entries[0].Name(), "Chart.yaml") {
		return entries[0].Name()
	}
	return "."
}

// unreadable explains a file or folder that the source names and that cannot be opened.
func (s *source) unreadable(what string, file tree.File, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		message := fmt.Sprintf("%s %s cannot be read: %v", what, file.Path, err)
		return &gap.Error{Kind: gap.Unreadable, Message: message, Help: helpCorrect}
	}
	// This checkout stands in for every revision, and another one may well have the file.
	isDefaultBranch := slices.Contains([]string{"", "HEAD", "main", "master"}, s.TargetRevision)
	if !file.Fetched && !isDefaultBranch {
		return &gap.Error{
			Kind:    gap.NotFollowed,
			Message: fmt.Sprintf("%s %s is not in this checkout, but may be in %s", what, file.Path, s.TargetRevision),
			Help:    "check out the targetRevision, and run nodefit there",
		}
	}
	if !file.Fetched && s.app.scope.IsOtherRemote(s.RepoURL) {
		return &gap.Error{
			Kind:    gap.NotFollowed,
			Message: fmt.Sprintf("%s %s is not in this checkout, but may be in %s", what, file.Path, redact.URL(s.RepoURL)),
			Help:    "check out the repoURL, and run nodefit there",
		}
	}
	return &gap.Error{Kind: gap.Unreadable, Message: what + " " + file.Path + " does not exist", Help: helpCorrect}
}

// checkResolved refuses text with a variable that some tool replaces before Argo CD sees it.
func checkResolved(what, text string) error {
	variables := placeholder.Find(text)
	if len(variables) == 0 {
		return nil
	}
	return &gap.Error{
		Kind:    gap.UnresolvedVariable,
		Message: fmt.Sprintf("%s depends on %s, which is not replaced", what, variables[0]),
		Help:    "check the text after its variables are replaced, as in: envsubst < FILE | nodefit check -",
	}
}
