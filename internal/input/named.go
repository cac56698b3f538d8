package input

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/follow"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/kustomize"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/lists"
	"nodefit.dev/nodefit/internal/text/words"
)

// followOwners adds what the inputs' Flux, Argo CD and k3s objects install, and makes an alternative of each cluster.
func (l *loading) followOwners(bounds Bounds) {
	var elsewhere map[string]bool
	if bounds.Followed != nil {
		elsewhere = bounds.Followed()
	}
	var inputs []*follow.Input
	for _, in := range l.set.Installs {
		input := l.inputOf(in)
		if !l.tasks[in].isFollowedElsewhere(input.Identity, elsewhere) {
			inputs = append(inputs, input)
		}
	}
	result := l.follower.Run(inputs, l.overlaysAmong)
	l.set.Followed = result.Reads

	l.set.Installs = nil
	for _, cluster := range result.Clusters {
		l.set.Installs = append(l.set.Installs, cluster.Installs...)
		l.set.Alternatives = append(l.set.Alternatives, Alternative(cluster))
	}
	l.set.Installs = lists.Distinct(l.set.Installs)
	if len(l.set.Alternatives) == 1 {
		only := &l.set.Alternatives[0]
		only.Paths = append(only.Paths, only.Name)
		only.Name = ""
	}
	l.set.Notices = append(l.set.Notices, result.Notices...)
	l.noteStrays(result.Strays)
	l.claimReads(result.Reads)
	l.claimReads(elsewhere)
}

// isFollowedElsewhere is true of what a walk found outside this environment's inputs, if the config's owners install it.
func (t task) isFollowedElsewhere(identity string, followed map[string]bool) bool {
	return followed[identity] && t.found && !t.request.Declared && !t.request.OwnInputs.Hold(identity)
}

// claimReads takes back what was said of files that seemed to be unused.
func (l *loading) claimReads(reads map[string]bool) {
	maps.Copy(l.claimed, reads)
	isRead := func(path string) bool { return reads[files.Identity(path)] }
	l.set.PassedOver = slices.DeleteFunc(l.set.PassedOver, isRead)
	l.set.Gaps = slices.DeleteFunc(l.set.Gaps, func(g gap.Gap) bool {
		if sources := l.set.toolSources[g]; len(sources) > 0 {
			return !slices.ContainsFunc(sources, func(path string) bool { return !isRead(path) })
		}
		return g.Kind == gap.NotInstalled && isRead(g.File)
	})
}

func (l *loading) inputOf(in *install.Install) *follow.Input {
	t := l.tasks[in]
	options := t.request.Helm
	// The flags' values are for the charts that the user names.
	hasOwnValues := options.SetsValues() && !t.found
	isDeclared := t.request.Declared || hasOwnValues
	options.ValueFiles = nil
	options.Overrides = nil
	return &follow.Input{
		Install:     in,
		Settings:    gitops.Settings{Helm: options, AllowRemote: t.request.AllowRemote, Drafts: l.drafts},
		NamedFolder: t.namedFolder,
		Identity:    markerIdentity(in.Root().Source),
		Declared:    isDeclared && in.Source.Kind == install.Chart,
		Excludes:    newExcluder(t.request.Exclude, t.folder()).excludesWithin,
	}
}

// folder is the one that the user named, or else the source's own.
func (c candidate) folder() string {
	if c.namedFolder != "" {
		return c.namedFolder
	}
	return filepath.Dir(c.Path)
}

// markerIdentity is that of the file which makes a source what it is.
func markerIdentity(source install.Source) string {
	switch {
	case source.Kind == install.Kustomization:
		return files.Identity(kustomize.FileIn(source.Path))
	case source.Kind == install.Chart && isChartFolder(source.Path):
		return files.Identity(filepath.Join(source.Path, helm.ChartFile))
	}
	return files.Identity(source.Path)
}

// overlaysAmong names the overlays that no owner installs. A kustomization is one too if an owner installs
// its workloads in another way.
func (l *loading) overlaysAmong(inputs []*follow.Input, reads map[string]bool) map[*install.Install]string {
	rest := &Set{}
	remains := map[*install.Install]*follow.Input{}
	for _, in := range inputs {
		rest.Installs = append(rest.Installs, in.Install)
		remains[in.Install] = in
	}
	built := slices.DeleteFunc(slices.Clone(l.built), func(k *kustomization) bool { return remains[k.Install] == nil })
	names, _ := rest.overlayNames(built)
	isInstalled := func(o *object.Object) bool { return o.BringsPods() && reads[files.Identity(o.Origin.File)] }
	for _, k := range built {
		_, isNamed := names[k.Install]
		if isNamed || k.declared || remains[k.Install].MayBeEntryPoint() {
			continue
		}
		if slices.ContainsFunc(k.Objects(), isInstalled) {
			names[k.Install] = filepath.Base(files.Identity(k.Source.Path))
		}
	}
	return names
}

// noteStrays explains findings in files that the user may think of as turned off.
func (l *loading) noteStrays(strays []*follow.Input) {
	var paths []string
	for _, in := range strays {
		if l.tasks[in.Install].found && slices.ContainsFunc(in.Objects(), (*object.Object).BringsPods) {
			paths = append(paths, in.Source.Path)
		}
	}
	if len(paths) == 0 {
		return
	}
	const format = "no Kustomization or Application was seen to install %s, so %s judged as %s; name the entry points to leave such files out"
	n := len(paths)
	notice := fmt.Sprintf(format, words.Some(paths, 3, "or"), words.Agree(n, "it was", "they were"), words.Agree(n, "it is", "they are"))
	l.set.Notices = append(l.set.Notices, notice)
}
