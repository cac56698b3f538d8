package cli

import (
	"reflect"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/cli/config"
	"nodefit.dev/nodefit/internal/input"
	"nodefit.dev/nodefit/internal/input/files"
)

// plan is one environment of the config, with the flags laid over it.
type plan struct {
	config.Settings
	// name is empty if the config has no environments.
	name string
	live bool
	// pathsGiven means that the inputs come from the command line.
	pathsGiven bool
	// partial means that they leave out some of what the config gives to this environment.
	partial bool
	// bystander means that the plan is loaded only so that fix does it no harm.
	bystander bool
	// twins are the config's other environments with the same inputs.
	twins  []string
	bounds input.Bounds
}

func (p plan) hasInputs() bool { return len(p.Inputs) > 0 || len(p.Installs) > 0 }

func installedPlaces(installs []config.Install) []files.Place {
	var all []files.Place
	for _, in := range installs {
		all = append(all, matchedPlaces(in.Path)...)
	}
	return all
}

func matchedPlaces(paths ...string) []files.Place {
	return files.Resolve(files.Matches(paths...)...)
}

// outside returns those of the list that the places do not hold.
func outside(list []files.Place, places files.Places) []files.Place {
	return slices.DeleteFunc(slices.Clone(list), places.HoldPlace)
}

// planner lays the command line over the config.
type planner struct {
	flags config.Settings
	live  bool
	// paths are the inputs of the command line.
	paths []string
	// matched are those with their patterns matched, and named the same as a set.
	matched []string
	named   files.Places
	// ownFiles are the facts and values files of the flags and of every environment.
	ownFiles     []files.Place
	clusterFiles input.ClusterFiles
	// installed and listed are what some environment has under installs and under inputs.
	installed []files.Place
	listed    []files.Place
	// targets are the cluster files that some environment has.
	targets []files.Place
}

func newPlanner(c *config.Config, flags config.Settings, live bool, paths []string) *planner {
	p := &planner{flags: flags, live: live, paths: paths, matched: files.Matches(paths...)}
	p.named = files.PlacesOf(p.matched...)
	p.clusterFiles = input.ClusterFiles{}
	p.clusterFiles.Add(slices.Concat(flags.Cluster, c.Cluster)...)
	p.ownFiles = files.Resolve(slices.Concat(flags.OwnFiles(), c.OwnFiles())...)
	for _, env := range c.Environments {
		p.clusterFiles.Add(env.Cluster...)
		p.targets = append(p.targets, files.Resolve(env.Cluster...)...)
		p.ownFiles = append(p.ownFiles, files.Resolve(env.OwnFiles()...)...)
		p.installed = append(p.installed, installedPlaces(env.Installs)...)
		p.listed = append(p.listed, matchedPlaces(env.Inputs...)...)
	}
	return p
}

// plans returns the environments of the config that the command line asks for, and then any bystanders.
func (r *requestFlags) plans(c *config.Config, paths []string) []plan {
	p := newPlanner(c, r.settings, r.live, paths)
	hasTarget := r.settings.HasTarget() || r.live
	asConfigured := !hasTarget && len(paths) == 0

	var plans []plan
	// A target, with inputs that no environment has, describes an environment of its own.
	selfContained := hasTarget && len(paths) > 0 && len(r.environments) == 0 && !p.touchesAnEnvironment()
	if selfContained {
		plans = []plan{p.plan("", c.Settings)}
	} else {
		plans = p.plans(c)
	}
	if !r.keepBystanders || !asConfigured {
		plans = slices.DeleteFunc(plans, func(each plan) bool { return !r.mayWant(each.name) })
	}
	sharesFiles := len(c.Environments) > 0 || len(c.Installs) > 0
	if r.keepBystanders && !asConfigured && sharesFiles {
		plans = append(plans, r.bystanders(c)...)
	}
	return plans
}

// bystanders returns every environment as the config has it, whatever inputs and target the command line gives.
func (r *requestFlags) bystanders(c *config.Config) []plan {
	flags := r.settings
	flags.Platforms = nil
	flags.Cluster = nil
	flags.Without = nil
	plans := newPlanner(c, flags, false, nil).plans(c)
	for i := range plans {
		plans[i].bystander = true
	}
	return slices.DeleteFunc(plans, func(p plan) bool { return !p.hasInputs() })
}

// mayWant reports whether --env names the environment, or one of its overlays as in eu/prod.
func (r *requestFlags) mayWant(name string) bool {
	if len(r.environments) == 0 || name == "" {
		return true
	}
	return slices.ContainsFunc(r.environments, func(wanted string) bool {
		return wanted == name || strings.HasPrefix(wanted, name+"/")
	})
}

func (p *planner) plans(c *config.Config) []plan {
	if len(c.Environments) == 0 {
		return []plan{p.plan("", c.Settings)}
	}
	var plans []plan
	for _, env := range c.Environments {
		each := p.plan(env.Name, env.Over(c.Settings))
		each.twins = twinsOf(env, c.Environments)
		plans = append(plans, each)
	}
	return plans
}

func twinsOf(env config.Environment, all []config.Environment) []string {
	var names []string
	for _, other := range all {
		if other.Name != env.Name && slices.Equal(other.Inputs, env.Inputs) && reflect.DeepEqual(other.Installs, env.Installs) {
			names = append(names, other.Name)
		}
	}
	return names
}

// touchesAnEnvironment reports whether an input of the command line holds, or lies in, something that an environment names.
func (p *planner) touchesAnEnvironment() bool {
	claimed := slices.Concat(p.installed, p.listed)
	holdsOne := slices.ContainsFunc(claimed, p.named.HoldPlace)
	liesInOne := slices.ContainsFunc(p.matched, files.SetOf(claimed).LeadTo)
	return holdsOne || liesInOne
}

func (p *planner) plan(name string, configured config.Settings) plan {
	installedHere := installedPlaces(configured.Installs)
	installedElsewhere := outside(p.installed, files.SetOf(installedHere))
	listedHere := matchedPlaces(configured.Inputs...)
	notInputs := slices.Concat(p.ownFiles, installedElsewhere)
	bounds := input.Bounds{
		Named:        p.named,
		NotInputs:    files.SetOf(notInputs),
		OwnInputs:    files.SetOf(listedHere),
		Elsewhere:    notInputs,
		ClusterFiles: p.clusterFiles,
	}
	partial := false
	if len(p.paths) > 0 {
		here := slices.Concat(installedHere, listedHere)
		givenHere := files.SetOf(slices.Concat(here, files.Resolve(configured.Cluster...)))
		listedElsewhere := outside(slices.Concat(p.listed, p.targets), givenHere)
		bounds.OthersInputs = files.SetOf(listedElsewhere)
		bounds.Elsewhere = slices.Concat(notInputs, listedElsewhere)
		inputs := p.namedInputs(configured.Inputs, bounds, installedHere, installedElsewhere)
		// With no environments, the command line's inputs simply replace the config's.
		if name != "" {
			elsewhere := slices.Concat(listedElsewhere, installedElsewhere)
			inputs = append(inputs, p.outOfReach(configured.Inputs, elsewhere)...)
			// With no inputs of its own, an environment audits its cluster, which no path covers.
			isAudit := len(here) == 0 && len(configured.Cluster) > 0
			partial = isAudit || len(outside(here, p.named)) > 0
		}
		configured.Inputs = inputs
		configured.Installs = p.namedInstalls(configured.Installs)
	}
	if p.live {
		configured.Platforms = nil
		configured.Cluster = nil
		configured.Without = nil
	}
	result := plan{
		Settings:   p.flags.Over(configured),
		name:       name,
		live:       p.live,
		pathsGiven: len(p.paths) > 0,
		partial:    partial,
		bounds:     bounds,
	}
	// The flags override an install's own settings too, so they are laid over each.
	result.Installs = nil
	for _, in := range configured.Installs {
		in.Release = p.flags.Release.Over(in.Over(configured.Release))
		result.Installs = append(result.Installs, in)
	}
	return result
}

// namedInputs returns the command line's inputs, less those that are part of an install or only of other environments.
func (p *planner) namedInputs(configured []string, bounds input.Bounds, installedHere, installedElsewhere []files.Place) []string {
	// Like a folder, a pattern passes by what another environment installs.
	listedByName := files.PlacesOf(slices.DeleteFunc(slices.Clone(configured), files.IsGlob)...)
	here := input.NewInstalled(installedHere)
	elsewhere := files.SetOf(installedElsewhere)
	isInput := func(path string) bool {
		switch {
		case path == "-":
			return true
		case here.Hold(path):
			return here.LeaveUnused(path)
		case elsewhere.Hold(path):
			return listedByName[files.Identity(path)]
		}
		return !bounds.OthersInputs.Hold(path) || bounds.OwnInputs.LeadTo(path)
	}
	return slices.DeleteFunc(slices.Clone(p.paths), func(path string) bool { return !isInput(path) })
}

// outOfReach returns the configured inputs that name something in the command line's folders which their walk would pass by.
// A pattern stays one, so that its matches are searched as they are without the command line.
func (p *planner) outOfReach(configured []string, elsewhere []files.Place) []string {
	passedBy := files.SetOf(elsewhere)
	isOutOfReach := func(path string) bool {
		return p.named.Hold(path) && (passedBy.Hold(path) || p.named.Hide(path))
	}
	var inputs []string
	for _, path := range configured {
		if slices.ContainsFunc(files.Matches(path), isOutOfReach) {
			inputs = append(inputs, path)
		}
	}
	return inputs
}

// namedInstalls keeps the installs that the command line's inputs touch, so that nodefit check . has their values.
func (p *planner) namedInstalls(installs []config.Install) []config.Install {
	var kept []config.Install
	for _, in := range installs {
		matches := matchedPlaces(in.Path)
		if len(outside(matches, p.named)) == 0 {
			kept = append(kept, in)
			continue
		}
		for _, match := range matches {
			for _, part := range p.namedParts(match.Path) {
				in.Path = part
				kept = append(kept, in)
			}
		}
	}
	return kept
}

// namedParts returns what the command line names of an install. A chart or a kustomization is taken whole.
func (p *planner) namedParts(path string) []string {
	if p.named.Hold(path) {
		return []string{path}
	}
	inInstall := files.PlacesOf(path)
	parts := slices.DeleteFunc(slices.Clone(p.matched), func(named string) bool { return named == "-" || !inInstall.Hold(named) })
	if len(parts) > 0 && input.IsWhole(path) {
		return []string{path}
	}
	return parts
}
