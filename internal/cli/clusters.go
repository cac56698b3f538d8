package cli

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"nodefit.dev/nodefit/internal/engine"
	"nodefit.dev/nodefit/internal/input"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/follow"
	"nodefit.dev/nodefit/internal/input/install"
)

// ownAlternatives leaves each Flux cluster and Argo CD destination to the environment of its name, if the config has one.
func (p plan) ownAlternatives(set *input.Set) []input.Alternative {
	if set.Followed == nil {
		return set.Alternatives
	}
	return slices.DeleteFunc(slices.Clone(set.Alternatives), func(a input.Alternative) bool {
		return !a.IsCalled(p.name) && slices.ContainsFunc(p.twins, a.IsCalled)
	})
}

// followedByConfig returns the files that the config's environments install through owners which lie in the paths.
// An environment that cannot be read adds none, and says why when it is judged.
func (r *reader) followedByConfig(paths []string) map[string]bool {
	named := files.PlacesOf(files.Matches(paths...)...)
	followed := map[string]bool{}
	for _, p := range newPlanner(r.config, r.settings, r.live, nil).plans(r.config) {
		own := slices.Concat(matchedPlaces(p.Inputs...), installedPlaces(p.Installs))
		if !slices.ContainsFunc(own, named.HoldPlace) {
			continue
		}
		if set, err := r.setOf(p); err == nil {
			maps.Copy(followed, set.Followed)
		}
	}
	return followed
}

func (r *reader) setOf(p plan) (*input.Set, error) {
	target, kubeNamespace, err := r.targets.read(p)
	if err != nil {
		return nil, err
	}
	requests, err := r.requestsOf(p, target, kubeNamespace)
	if err != nil {
		return nil, err
	}
	return r.loader.Load(requests...)
}

// otherClusters returns as bystanders the clusters beside those that the plan names, since they often share a base.
func (r *reader) otherClusters(p plan, environments []*engine.Environment) []*engine.Environment {
	if !slices.ContainsFunc(environments, followsOwners) {
		return nil
	}
	var bystanders []*engine.Environment
	for _, folder := range foldersBeside(files.Matches(p.Inputs...)) {
		other := p
		other.name = filepath.Base(folder)
		other.bystander = true
		other.Inputs = []string{folder}
		other.Installs = nil
		other.bounds.Named = nil
		// All that could fail has been read for the plan itself.
		more, _ := r.environmentsOf(other)
		bystanders = append(bystanders, more...)
	}
	return bystanders
}

func followsOwners(env *engine.Environment) bool {
	return slices.ContainsFunc(env.Installs, func(in *install.Install) bool { return in.Owner != nil })
}

// foldersBeside returns the other folders of each clusters folder that holds one of the paths.
func foldersBeside(paths []string) []string {
	seen := map[string]bool{}
	for _, path := range paths {
		seen[follow.ClusterFolder(path)] = true
	}
	var folders []string
	for _, path := range paths {
		own := follow.ClusterFolder(path)
		root := cmp.Or(files.RepositoryRoot(path), files.Identity("."))
		if _, inProject := files.Within(filepath.Dir(own), root); own == "" || !inProject {
			continue
		}
		entries, _ := os.ReadDir(filepath.Dir(own)) // what cannot be listed cannot be read either
		for _, entry := range entries {
			folder := filepath.Join(filepath.Dir(own), entry.Name())
			if entry.IsDir() && !seen[folder] {
				seen[folder] = true
				folders = append(folders, writtenLike(path, folder))
			}
		}
	}
	return folders
}

// writtenLike makes a path relative if the user's is, so that a file which both lead to has one name.
func writtenLike(given, identity string) string {
	relative, err := filepath.Rel(files.Identity("."), identity)
	if err != nil || filepath.IsAbs(given) {
		return identity
	}
	return relative
}
