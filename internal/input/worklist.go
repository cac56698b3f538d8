package input

import (
	"maps"
	"slices"

	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/kustomize"
	"nodefit.dev/nodefit/internal/input/parallel"
	"nodefit.dev/nodefit/internal/model/gap"
)

// loading is one call of Load.
type loading struct {
	*Loader
	set *Set
	// claimed holds the identities of the files and folders that some kustomization is responsible for.
	claimed map[string]bool
	// listed holds the parts of failed kustomizations that are on the work list. Each overlay gets its own.
	listed map[part]bool
	// installs are keyed by the position of the candidate that led to them, so that reports follow the inputs' order.
	installs map[int][]*install.Install
	built    []*kustomization
	// tasks has the task that led to each install.
	tasks map[*install.Install]task
}

// task is a candidate on the work list.
type task struct {
	candidate
	position int
}

// part is a resource of the kustomization at a position, or of one of its bases.
type part struct {
	position int
	identity string
}

// run loads the candidates in rounds, because an install may name more.
func (l *loading) run(candidates []candidate) {
	l.listed = map[part]bool{}
	list := l.withoutBases(candidates)
	for len(list) > 0 {
		list = l.loadRound(list)
	}
	for _, position := range slices.Sorted(maps.Keys(l.installs)) {
		l.set.Installs = append(l.set.Installs, l.installs[position]...)
	}
}

// withoutBases drops the kustomizations that another one builds on, and claims all that the others name.
func (l *loading) withoutBases(candidates []candidate) []task {
	l.claimed = map[string]bool{}
	var dirs []string
	for _, c := range candidates {
		if c.Kind == install.Kustomization {
			dirs = append(dirs, c.Path)
		}
	}
	isRoot := l.graph.Roots(dirs)
	for _, dir := range dirs {
		if isRoot[dir] {
			claim(l.claimed, l.graph.Uses(dir))
		}
	}
	var list []task
	for position, c := range candidates {
		t := task{candidate: c, position: position}
		isInflated := c.Kind == install.Chart && c.found && l.claimed[c.identity]
		switch {
		case isInflated && !c.request.Declared:
			// It is judged with the values of the kustomization that has it under helmCharts.
		case c.Kind != install.Kustomization || c.request.Declared:
			list = append(list, t)
		case l.graph.References(c.Path).IsComponent && !l.claimed[c.identity]:
			l.skipComponent(c)
		case isRoot[c.Path]:
			list = append(list, t)
		}
	}
	return list
}

// skipComponent claims a component's patches. Its resources are whole manifests, and are judged on their own.
func (l *loading) skipComponent(c candidate) {
	for _, path := range l.graph.References(c.Path).Others {
		l.claimed[files.Identity(path)] = true
	}
	l.set.Gaps = append(l.set.Gaps, gap.Gap{
		Kind:    gap.NotInstalled,
		File:    kustomize.FileIn(c.Path),
		Message: "no kustomization among the inputs uses this component, so its patches were not judged",
		Help:    "add a kustomization that uses the component to the inputs, or leave it out with --exclude",
	})
}

// noteSkipped makes gaps of the places that were not searched, unless other inputs have led to what they hold.
func (l *loading) noteSkipped(places []skippedPlace, candidates []candidate) {
	reached := map[sourceKey]bool{}
	for _, c := range candidates {
		reached[c.key()] = true
	}
	isReached := func(c candidate) bool { return reached[c.key()] || l.claimed[c.identity] }
	for _, place := range places {
		if g, open := place.gap(isReached); open {
			l.set.Gaps = append(l.set.Gaps, g)
		}
	}
}

func claim(claimed map[string]bool, identities []string) {
	for _, identity := range identities {
		claimed[identity] = true
	}
}

// loadRound returns the tasks that this round's installs have named.
func (l *loading) loadRound(list []task) []task {
	l.buildKustomizations(list)
	var failed []task
	var plain []task
	var charts []task
	for _, t := range list {
		switch t.Kind {
		case install.Chart:
			charts = append(charts, t)
		case install.Kustomization:
			in := l.loadKustomization(t)
			if in.Content == nil {
				t.parent = in
				failed = append(failed, t)
			}
		case install.File:
			plain = append(plain, t)
		}
	}
	l.loadCharts(charts)
	// Files come last, because a kustomization may have read some that it does not name itself.
	l.loadFiles(plain)

	var next []task
	for _, t := range failed {
		next = append(next, l.resourcesOf(t)...)
	}
	return next
}

func (l *loading) keep(t task, in *install.Install) {
	l.installs[t.position] = append(l.installs[t.position], in)
	l.tasks[in] = t
}

// loadCharts reads several at once, so that the downloads of their dependencies overlap.
func (l *loading) loadCharts(list []task) {
	const atOnce = 16
	var unread []*install.Install
	unreadTasks := map[*install.Install]task{}
	for _, t := range list {
		in, isNew := l.install(t.candidate)
		l.keep(t, in)
		if isNew {
			unread = append(unread, in)
			unreadTasks[in] = t
		}
	}
	parallel.MapOn(atOnce, unread, func(in *install.Install) *install.Install {
		t := unreadTasks[in]
		helm.Load(in, t.request.Helm, t.namedFolder, l.stdin())
		return in
	})
}

// buildKustomizations reads several at once, so that their downloads overlap. Kustomize itself builds one at a time.
func (l *loading) buildKustomizations(list []task) {
	const atOnce = 8
	var unread []*install.Install
	options := map[*install.Install]kustomize.Options{}
	for _, t := range list {
		if t.Kind != install.Kustomization {
			continue
		}
		if in, isNew := l.install(t.candidate); isNew {
			unread = append(unread, in)
			options[in] = kustomize.Options{AllowRemote: t.request.AllowRemote, Helm: t.request.Helm}
		}
	}
	parallel.MapOn(atOnce, unread, func(in *install.Install) *install.Install {
		kustomize.Load(in, options[in])
		return in
	})
}

func (l *loading) loadKustomization(t task) *install.Install {
	in, _ := l.install(t.candidate)
	claim(l.claimed, in.Reads)
	l.listed[part{position: t.position, identity: t.identity}] = true
	if t.parent == nil {
		l.built = append(l.built, &kustomization{Install: in, bases: l.graph.Bases(t.Path), declared: t.request.Declared})
	}
	l.keep(t, in)
	return in
}

// resourcesOf returns the parts of a kustomization that did not build, so that one bad part does not hide the others.
// The task's parent is the install that failed.
func (l *loading) resourcesOf(failed task) []task {
	var list []task
	for _, path := range l.graph.References(failed.Path).Resources {
		t := failed
		t.Source = install.Source{Kind: install.File, Path: path}
		t.identity = files.Identity(path)
		t.found = true
		if kustomize.FileIn(path) != "" {
			t.Kind = install.Kustomization
		} else if !files.IsYAML(path) {
			continue
		}
		key := part{position: t.position, identity: t.identity}
		if !l.listed[key] {
			l.listed[key] = true
			list = append(list, t)
		}
	}
	return list
}

func (l *loading) loadFiles(list []task) {
	list = slices.DeleteFunc(list, func(t task) bool { return t.found && t.parent == nil && l.claimed[t.identity] })
	installs := make([]*install.Install, len(list))
	unread := map[string][]files.Request{}
	for i, t := range list {
		in, isNew := l.install(t.candidate)
		installs[i] = in
		if isNew {
			unread[in.Namespace] = append(unread[in.Namespace], files.Request{Install: in, Found: t.found})
		}
	}
	for namespace, requests := range unread {
		files.Read(requests, namespace, l.stdin())
	}
	for i, t := range list {
		if installs[i].Content == nil && len(installs[i].Gaps) == 0 {
			l.set.PassedOver = append(l.set.PassedOver, t.Path)
		} else {
			l.keep(t, installs[i])
		}
	}
}
