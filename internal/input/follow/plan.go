package follow

import (
	"maps"
	"path"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/lists"
)

// Result is all that some inputs install.
type Result struct {
	// Clusters has at least one.
	Clusters []Cluster
	// Reads holds the identities of the user's files that owners install, or take values from.
	Reads map[string]bool
	// Strays are the inputs that were judged beside the entry points, though none of those installs them.
	Strays  []*Input
	Notices []string
}

// Cluster is installs that are applied together.
type Cluster struct {
	// Name is empty for the entry points of a repository with one cluster.
	Name string
	// SoleName is what reports call a cluster that has no Name, such as its folder below clusters.
	SoleName string
	// Paths are those of the entry points and overlays that are the cluster's alone.
	Paths    []string
	Installs []*install.Install
}

// Overlays names the environment of each input that is an overlay. It is given the inputs that no owner installs,
// and the files that owners do.
type Overlays func(inputs []*Input, reads map[string]bool) map[*install.Install]string

// Run follows the inputs' owners. An input that some owner installs is left out, since it is judged as it is installed.
func (f *Follower) Run(inputs []*Input, overlays Overlays) Result {
	for {
		p := f.newPlan(inputs)
		p.overlays = overlays(p.inputs, p.reads)
		result, readByOthers := p.follow()
		// A release may install a chart that looked like an input, with owners of its own.
		remaining := slices.DeleteFunc(slices.Clone(inputs), func(in *Input) bool { return readByOthers[in] })
		if len(remaining) == len(inputs) || len(remaining) == 0 {
			return result
		}
		inputs = remaining
	}
}

// plan says which input goes to which cluster.
type plan struct {
	*Follower
	// inputs are the entry points and what none of them installs, in the user's order.
	inputs  []*Input
	entries map[*Input]*entryPoint
	reads   map[string]bool
	folders clusterFolders
	// names has the cluster of each innermost folder, and overlays that of each overlay.
	names    map[string]string
	overlays map[*install.Install]string
}

func (f *Follower) newPlan(inputs []*Input) *plan {
	p := &plan{Follower: f, entries: map[*Input]*entryPoint{}, reads: map[string]bool{}}
	entries := f.entryPoints(inputs)
	for _, entry := range entries {
		p.entries[entry.Input] = entry
		maps.Copy(p.reads, entry.reads)
	}
	for _, in := range inputs {
		if p.entries[in] != nil || !in.isReadBy(p.reads) {
			p.inputs = append(p.inputs, in)
		}
	}
	p.folders = findClusters(entries)
	p.names = p.folders.names()
	return p
}

// ownClusters returns the clusters of an input that only some have.
func (p *plan) ownClusters(in *Input) []string {
	folder := p.folders.holding(in.slashPath())
	if name, isInnermost := p.names[folder]; isInnermost {
		return []string{name}
	}
	if name, isOverlay := p.overlays[in.Root()]; isOverlay {
		return []string{name}
	}
	var names []string
	for inner, name := range p.names {
		if folder != "" && strings.HasPrefix(inner, folder+"/") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// clustersWanting returns the clusters that name an input which does not build. It is nil if that is none, or all.
func (p *plan) clustersWanting(in *Input) []string {
	var names []string
	for _, entry := range p.entries {
		if !entry.unbuilt[in.Identity] {
			continue
		}
		own := p.ownClusters(entry.Input)
		if len(own) == 0 {
			return nil
		}
		names = append(names, own...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// members returns the clusters' names, and the inputs of each.
func (p *plan) members() ([]string, map[string][]*Input) {
	own := map[*Input][]string{}
	var all, entered []string
	for _, in := range p.inputs {
		own[in] = p.clustersWanting(in)
		if own[in] == nil {
			own[in] = p.ownClusters(in)
		}
		all = append(all, own[in]...)
		if p.entries[in] != nil {
			entered = append(entered, own[in]...)
		}
	}
	// An overlay that no entry point installs is a cluster apart, and must not get their objects too.
	needsDefault := len(all) == 0 || len(p.entries) > 0
	if len(entered) == 0 && needsDefault {
		entered = []string{""}
	}
	entered = lists.Distinct(entered)
	all = lists.Distinct(slices.Concat(entered, all))

	members := map[string][]*Input{}
	for _, in := range p.inputs {
		clusters := own[in]
		if len(clusters) == 0 {
			clusters = all
			if p.entries[in] != nil {
				clusters = entered
			}
		}
		for _, name := range clusters {
			members[name] = append(members[name], in)
		}
	}
	return all, members
}

// follow also returns the inputs that turn out to be installed through another.
func (p *plan) follow() (Result, map[*Input]bool) {
	result := Result{Reads: map[string]bool{}}
	readers := map[string][]*Input{}
	names, members := p.members()
	for _, name := range names {
		seeds := p.seedsOf(members[name])
		installed := map[*Input][]*install.Install{}
		for _, root := range p.settle(seeds).roots {
			reads := map[string]bool{}
			root.each(func(n *node) {
				installed[n.input] = append(installed[n.input], n.judged()...)
				result.Notices = append(result.Notices, n.outcome.notices...)
				n.addReads(reads)
			})
			for identity := range reads {
				result.Reads[identity] = true
				readers[identity] = append(readers[identity], root.input)
			}
		}
		installs := inOrder(seeds, installed)
		cluster := Cluster{Name: name, Paths: p.pathsOf(name, members[name]), Installs: withoutRepeats(installs)}
		if name == "" {
			cluster.SoleName = p.soleName()
		}
		result.Clusters = append(result.Clusters, cluster.byDestination()...)
	}
	result.Notices = lists.Distinct(result.Notices)

	readByOthers := map[*Input]bool{}
	for _, in := range p.inputs {
		isOther := func(reader *Input) bool { return reader != in }
		readByOthers[in] = !in.Declared && slices.ContainsFunc(readers[in.Identity], isOther)
		if len(p.entries) > 0 && p.entries[in] == nil {
			result.Strays = append(result.Strays, in)
		}
	}
	return result, readByOthers
}

// inOrder puts each input before what it installs. An input that bootstraps a controller loses
// the objects which that controller then takes over.
func inOrder(seeds []seed, installed map[*Input][]*install.Install) []*install.Install {
	type written struct {
		kind, name, file string
	}
	writtenAs := func(o *object.Object) written { return written{kind: o.Kind, name: o.Name, file: o.Origin.File} }
	takenOver := map[written]bool{}
	for _, in := range slices.Concat(slices.Collect(maps.Values(installed))...) {
		for _, o := range in.Objects() {
			takenOver[writtenAs(o)] = true
		}
	}
	isTakenOver := func(o *object.Object) bool { return takenOver[writtenAs(o)] }

	var installs []*install.Install
	for _, s := range seeds {
		own := s.Install
		if own.Source.Kind == install.Kustomization {
			own = without(own, isTakenOver)
		}
		if !s.superseded {
			installs = append(installs, own)
		}
		installs = append(installs, installed[s.Input]...)
	}
	return installs
}

func (p *plan) seedsOf(inputs []*Input) []seed {
	var seeds []seed
	for _, in := range inputs {
		if entry := p.entries[in]; entry != nil {
			seeds = append(seeds, entry.seed)
		} else {
			seeds = append(seeds, seedOf(in))
		}
	}
	return seeds
}

// soleName returns the name of the one folder below clusters that has entry points, or "".
func (p *plan) soleName() string {
	var folders []string
	for in := range p.entries {
		if folder := folderInClusters(in.slashPath()); folder != "" {
			folders = append(folders, folder)
		}
	}
	folders = lists.Distinct(folders)
	if len(folders) != 1 {
		return ""
	}
	return path.Base(folders[0])
}

// pathsOf returns the paths by which --env may name a cluster, as the user would write them.
func (p *plan) pathsOf(name string, inputs []*Input) []string {
	var paths []string
	for _, in := range inputs {
		written := in.Root().Source.Path
		full := in.slashPath()
		if folder := p.folders.holding(full); p.names[folder] == name && folder != "" {
			paths = append(paths, strings.TrimSuffix(written, strings.TrimPrefix(full, folder)))
		} else if _, isOverlay := p.overlays[in.Root()]; isOverlay {
			paths = append(paths, written)
		} else if folder := folderInClusters(full); name == "" && p.entries[in] != nil && folder != "" {
			// A cluster keeps its name when it is checked alone.
			paths = append(paths, path.Base(folder), strings.TrimSuffix(written, strings.TrimPrefix(full, folder)))
		}
	}
	return lists.Distinct(paths)
}
