package kustomize

import (
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/render"
	"nodefit.dev/nodefit/internal/model/object"
)

// References are the local files and folders that one kustomization names.
type References struct {
	// IsComponent means that it can be built only as part of another kustomization.
	IsComponent bool
	// Resources are its manifests and its bases.
	Resources  []string
	Components []string
	// Others are patches, charts, generators' files and the like, which are no manifests of their own.
	Others []string
}

// referencesOf reads a folder's kustomization without building it. One that cannot be read names nothing.
func referencesOf(dir string) References {
	file := FileIn(dir)
	if file == "" {
		return References{}
	}
	text, err := decode.ReadFile(file)
	if err != nil || render.CheckAliases(file, text.UTF8) != nil {
		return References{}
	}
	k, err := parse(file, text.UTF8)
	if err != nil {
		return References{}
	}
	others := otherReferences(k)
	for _, chart := range append(chartsUnder(k), inflatersOf(dir, k)...) {
		others = append(others, chart.dir(), chart.ValuesFile)
		others = append(others, chart.AdditionalValuesFiles...)
	}
	return References{
		IsComponent: k.Kind == types.ComponentKind,
		Resources:   existing(dir, k.Resources),
		Components:  existing(dir, k.Components),
		Others:      existing(dir, others),
	}
}

// inflatersOf returns the charts among a kustomization's generators.
func inflatersOf(dir string, k *types.Kustomization) []*chart {
	var charts []*chart
	for _, entry := range k.Generators {
		text := decode.Text{UTF8: []byte(entry)}
		if !isInline(entry) {
			text, _ = decode.ReadFile(resolve(dir, entry)) // building it gives the error
		}
		for _, doc := range decode.Split(object.Origin{Text: text.UTF8}) {
			if c := chartIn(doc); c != nil {
				charts = append(charts, c)
			}
		}
	}
	return charts
}

func existing(dir string, names []string) []string {
	var paths []string
	for _, name := range names {
		if path := resolve(dir, name); name != "" && files.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// resolve joins as Kustomize does: if the folder is reached through a link, .. leads to the parent of the link's target.
func resolve(dir, name string) string {
	joined := filepath.Join(dir, name)
	if !strings.HasPrefix(filepath.Clean(name), "..") {
		return joined
	}
	throughLink := filepath.Join(files.Identity(dir), name)
	if files.Identity(joined) == files.Identity(throughLink) {
		return joined
	}
	return shownPath(throughLink)
}

// parse reads a kustomization, and moves the deprecated bases into its resources.
func parse(file string, text []byte) (*types.Kustomization, error) {
	// Kustomize's own message about bad syntax has no line.
	for _, doc := range decode.Split(object.Origin{File: file, Text: text}) {
		if _, err := decode.JSON(doc); err != nil {
			return nil, err
		}
	}
	var k types.Kustomization
	if err := k.Unmarshal(text); err != nil {
		return nil, object.FileError(file, err)
	}
	k.FixKustomization()
	return &k, nil
}

// otherReferences lists every field that Kustomize may load from, besides the resources and the components.
func otherReferences(k *types.Kustomization) []string {
	var names []string
	mapOtherReferences(k, func(name string) string {
		names = append(names, name)
		return name
	})
	return names
}

// mapOtherReferences replaces each of those fields that is set.
func mapOtherReferences(k *types.Kustomization, replace func(name string) string) {
	update := func(name *string) {
		if *name != "" {
			*name = replace(*name)
		}
	}
	lists := [][]string{k.Crds, k.Configurations, k.Generators, k.Transformers, k.Validators}
	for _, sources := range generatorSources(k) {
		lists = append(lists, sources.EnvSources)
		for i, entry := range sources.FileSources {
			_, name := splitFileSource(entry)
			sources.FileSources[i] = strings.TrimSuffix(entry, name) + replace(name)
		}
	}
	for _, names := range lists {
		for i := range names {
			update(&names[i])
		}
	}
	if name := k.OpenAPI["path"]; name != "" {
		k.OpenAPI["path"] = replace(name)
	}
	for _, patches := range [][]types.Patch{k.Patches, k.PatchesJson6902} { //nolint:staticcheck // users' files still have it
		for i := range patches {
			update(&patches[i].Path)
		}
	}
	merges := k.PatchesStrategicMerge //nolint:staticcheck // users' files still have it
	for i := range merges {
		update((*string)(&merges[i]))
	}
	for i := range k.Replacements {
		update(&k.Replacements[i].Path)
	}
}

func generatorSources(k *types.Kustomization) []types.KvPairSources {
	var sources []types.KvPairSources
	for _, generator := range k.ConfigMapGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, generator := range k.SecretGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	return sources
}

// splitFileSource reads one of a generator's files, which is a path or key=path.
func splitFileSource(entry string) (key, name string) {
	if key, name, found := strings.Cut(entry, "="); found {
		return key, name
	}
	return path.Base(entry), entry
}
