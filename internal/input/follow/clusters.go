package follow

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/files"
)

// clusterFolders are the folders, or single files, that each stand for a cluster or a group of clusters.
// They are identities with forward slashes, and each has the entry points that it holds.
type clusterFolders map[string][]*entryPoint

func (in *Input) slashPath() string { return filepath.ToSlash(files.Identity(in.Root().Source.Path)) }

// findClusters looks for the folders at which entry points that cannot share a cluster part ways.
func findClusters(entries []*entryPoint) clusterFolders {
	paths := map[*entryPoint][]string{}
	for _, entry := range entries {
		paths[entry] = strings.Split(entry.slashPath(), "/")
	}
	found := clusterFolders{}
	found.divide(entries, paths, 1)
	return found
}

// divide takes entry points whose paths are the same up to a depth.
func (c clusterFolders) divide(entries []*entryPoint, paths map[*entryPoint][]string, depth int) {
	if len(entries) < 2 {
		return
	}
	branches := clusterFolders{}
	for _, entry := range entries {
		if len(paths[entry]) > depth {
			folder := strings.Join(paths[entry][:depth+1], "/")
			branches[folder] = append(branches[folder], entry)
		}
	}
	for _, folder := range slices.Concat(branches.clashing(), branches.byConvention()) {
		c[folder] = branches[folder]
	}
	for _, branch := range branches {
		c.divide(branch, paths, depth+1)
	}
}

// clashing returns the folders that apply an object which another also does.
func (c clusterFolders) clashing() []string {
	if len(c) < 2 {
		return nil
	}
	clash := map[string]bool{}
	appliedBy := map[placedRef]string{}
	for folder, entries := range c {
		for _, entry := range entries {
			for ref := range entry.applies {
				if other, taken := appliedBy[ref]; taken && other != folder {
					clash[folder] = true
					clash[other] = true
				}
				appliedBy[ref] = folder
			}
		}
	}
	return slices.Collect(maps.Keys(clash))
}

// byConvention returns the folders below one named clusters, which is the layout that Flux documents.
func (c clusterFolders) byConvention() []string {
	var folders []string
	for folder := range c {
		if folderInClusters(folder) == folder {
			folders = append(folders, folder)
		}
	}
	if len(folders) < 2 {
		return nil
	}
	return folders
}

// folderInClusters returns the innermost folder that holds a path and lies in one named clusters, or "".
func folderInClusters(name string) string {
	for ; name != path.Dir(name); name = path.Dir(name) {
		if path.Base(path.Dir(name)) == "clusters" && !files.IsYAML(name) {
			return name
		}
	}
	return ""
}

// ClusterFolder returns the identity of the cluster's folder that holds a path in the layout that Flux documents, or "".
func ClusterFolder(name string) string {
	return filepath.FromSlash(folderInClusters(filepath.ToSlash(files.Identity(name))))
}

// holding returns the innermost folder that holds a path, or "".
func (c clusterFolders) holding(name string) string {
	for ; name != path.Dir(name); name = path.Dir(name) {
		if c[name] != nil {
			return name
		}
	}
	return ""
}

// names gives each innermost folder the shortest end of its path that tells it from its rivals.
// Folders that keep one name go together, as apps/web/prod.yaml and apps/db/prod.yaml do.
func (c clusterFolders) names() map[string]string {
	depths := map[string]int{}
	for folder := range c {
		depths[folder] = 1
	}
	for folder := range c {
		delete(depths, c.holding(path.Dir(folder)))
	}
	for {
		names := map[string]string{}
		namesakes := map[string]clusterFolders{}
		for folder, depth := range depths {
			name := lastElements(folder, depth)
			names[folder] = name
			if namesakes[name] == nil {
				namesakes[name] = clusterFolders{}
			}
			namesakes[name][folder] = c[folder]
		}
		lengthened := false
		for _, same := range namesakes {
			for _, folder := range same.clashing() {
				if depths[folder] < strings.Count(folder, "/") {
					depths[folder]++
					lengthened = true
				}
			}
		}
		if !lengthened {
			return names
		}
	}
}

func lastElements(name string, count int) string {
	if files.IsYAML(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	elements := strings.Split(name, "/")
	return strings.Join(elements[max(len(elements)-count, 0):], "/")
}
