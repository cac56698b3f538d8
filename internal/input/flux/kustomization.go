package flux

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/kustomize"
	"nodefit.dev/nodefit/internal/input/render"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
)

type kustomizationSpec struct {
	SourceRef               reference      `json:"sourceRef"`
	Path                    string         `json:"path"`
	TargetNamespace         string         `json:"targetNamespace"`
	NamePrefix              string         `json:"namePrefix"`
	NameSuffix              string         `json:"nameSuffix"`
	Components              []string       `json:"components"`
	IgnoreMissingComponents bool           `json:"ignoreMissingComponents"`
	Images                  []image        `json:"images"`
	CommonMetadata          commonMetadata `json:"commonMetadata"`
	PostBuild               *postBuild     `json:"postBuild"`
	KubeConfig              kubeConfig     `json:"kubeConfig"`
	betaPatches
}

func followKustomization(scope *gitops.Scope) {
	spec, err := specOf[kustomizationSpec](scope.Owner.Object)
	if err != nil {
		scope.Fail(gap.Malformed, err, helpRefused)
		return
	}
	checkDependencies(scope)

	dir, err := nameIn("the path", spec.Path)
	if err == nil {
		err = checkKnown("a component", spec.Components...)
	}
	if err != nil {
		scope.Fail(gap.NotRendered, err, helpRefused)
		return
	}
	sources := &sources{scope: scope}
	files, err := sources.open(spec.SourceRef.source(namespaceOf(scope.Owner)), dir)
	if err != nil {
		scope.Fail(gap.NotRendered, err, helpRefused)
		return
	}
	in := build(scope, spec, files, dir)
	sources.reportMissing(in)
}

// nameIn turns a path that an object gives into a name in its source.
func nameIn(what, written string) (string, error) {
	if err := checkKnown(what, written); err != nil {
		return "", err
	}
	name, err := tree.Join(written)
	if err != nil {
		return "", fmt.Errorf("%s %s leads outside its source", what, written)
	}
	return name, nil
}

// build adds the install of one folder, as kustomize-controller applies it.
func build(scope *gitops.Scope, spec kustomizationSpec, files tree.Tree, dir string) *install.Install {
	in := scope.NewInstall(install.Kustomization, files.File(dir).Path)
	in.Namespace = spec.TargetNamespace
	in.Destination = spec.KubeConfig.destination(namespaceOf(scope.Owner))

	generated, err := generate(files, dir)
	if err != nil {
		in.Fail(gap.NotRendered, err, helpRefused)
		return in
	}
	variables, err := loadVariables(scope, scope.Owner, spec.PostBuild)
	if err != nil {
		in.Fail(gap.NotRendered, err, helpRefused)
		return in
	}
	finisher := newFinisher(variables, spec.CommonMetadata)
	toBuild := kustomize.Spec{
		Tree:          files,
		Dir:           dir,
		Generated:     generated,
		Edit:          func(k *types.Kustomization) error { return spec.edit(k, files, dir) },
		Patches:       scope.Owner.To("spec", "patches"),
		Unrestricted:  true,
		Finish:        finisher.finish,
		RefusesCharts: true,
		Options:       kustomize.Options{AllowRemote: scope.AllowRemote, Helm: scope.Helm},
	}
	kustomize.LoadSpec(in, toBuild)
	if in.Content == nil && generated != nil {
		buildManifestsOnly(in, toBuild)
	}
	finisher.report(scope, in)
	return in
}

// buildManifestsOnly tries a generated kustomization again without the files that stop it, so that they hide no others.
func buildManifestsOnly(in *install.Install, spec kustomize.Spec) {
	const help = "correct the file, or leave it out with .sourceignore or a kustomization.yaml"
	var manifests, refused []string
	for _, resource := range spec.Generated.Resources {
		name := path.Join(spec.Dir, resource)
		if isNoManifest(spec.Tree, name) {
			refused = append(refused, spec.Tree.File(name).Path)
		} else {
			manifests = append(manifests, resource)
		}
	}
	if len(refused) == 0 {
		return
	}
	failures := in.Gaps
	in.Gaps = nil
	for _, file := range refused {
		// The build has told the line of a syntax error, but only of the first.
		hasLine := func(g gap.Gap) bool { return strings.HasPrefix(g.Message, file+":") }
		if i := slices.IndexFunc(failures, hasLine); i >= 0 {
			in.Gaps = append(in.Gaps, failures[i])
			continue
		}
		err := fmt.Errorf("%s is not a valid Kubernetes manifest, so Flux applies nothing of this path", file)
		in.Fail(gap.NotRendered, err, help)
	}
	spec.Generated = &types.Kustomization{TypeMeta: spec.Generated.TypeMeta, Resources: manifests}
	kustomize.LoadSpec(in, spec)
}

// isNoManifest is Flux's own test. It is false for what cannot be read, which the build reports.
func isNoManifest(files tree.Tree, name string) bool {
	data, err := files.ReadFile(name)
	if err != nil {
		return false
	}
	text, err := decode.TextOf(name, data)
	if err != nil || render.CheckAliases(name, text.UTF8) != nil {
		return false
	}
	_, err = provider.NewDefaultDepProvider().GetResourceFactory().SliceFromBytes(text.UTF8)
	return err != nil
}

// generate returns the kustomization that Flux writes for a folder with none, and nil for any other folder.
func generate(files tree.Tree, dir string) (*types.Kustomization, error) {
	info, err := files.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the path %s does not exist, or its source ignores it", files.File(dir).Path)
	}
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("the path %s is not a folder", files.File(dir).Path)
	}
	if hasKustomization(files, dir) {
		return nil, nil
	}
	resources, err := manifestsIn(files, dir, ".")
	if err != nil {
		return nil, err
	}
	return &types.Kustomization{
		TypeMeta:  types.TypeMeta{APIVersion: types.KustomizationVersion, Kind: types.KustomizationKind},
		Resources: resources,
	}, nil
}

// manifestsIn lists the YAML files below a folder. A subfolder with a kustomization is one entry.
func manifestsIn(files tree.Tree, dir, shownAs string) ([]string, error) {
	entries, err := files.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var resources []string
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		resource := shownAs + "/" + entry.Name()
		switch {
		case !entry.IsDir():
			if extension := path.Ext(name); extension == ".yaml" || extension == ".yml" {
				resources = append(resources, resource)
			}
		case hasKustomization(files, name):
			resources = append(resources, resource)
		default:
			below, err := manifestsIn(files, name, resource)
			if err != nil {
				return nil, err
			}
			resources = append(resources, below...)
		}
	}
	return resources, nil
}

func hasKustomization(files tree.Tree, dir string) bool {
	return slices.ContainsFunc(konfig.RecognizedKustomizationFileNames(), func(name string) bool {
		return isFile(files, path.Join(dir, name))
	})
}

// edit changes the folder's own kustomization. Flux makes no overlay, so its namespace and affixes replace the file's.
func (s kustomizationSpec) edit(k *types.Kustomization, files tree.Tree, dir string) error {
	if s.TargetNamespace != "" {
		k.Namespace = s.TargetNamespace
	}
	if s.NamePrefix != "" {
		k.NamePrefix = s.NamePrefix
	}
	if s.NameSuffix != "" {
		k.NameSuffix = s.NameSuffix
	}
	for _, component := range s.Components {
		name, err := tree.Join(dir, component)
		if err != nil || path.IsAbs(component) {
			return fmt.Errorf("the component %s must be a relative path inside the source", component)
		}
		if !s.IgnoreMissingComponents || tree.Exists(files, name) {
			k.Components = append(k.Components, component)
		}
	}
	s.addTo(k)
	for _, image := range s.Images {
		mergeImage(k, image.forKustomize())
	}
	// Kustomize refuses a kustomization with no field, and Flux applies an empty folder.
	if k.CheckEmpty() != nil {
		k.Resources = []string{}
		k.Namespace = "default"
	}
	return nil
}

// mergeImage changes the kustomization's own entry for an image, if it has one. Tag and digest change as a pair.
func mergeImage(k *types.Kustomization, change types.Image) {
	i := slices.IndexFunc(k.Images, func(own types.Image) bool { return own.Name == change.Name })
	if i < 0 {
		k.Images = append(k.Images, change)
		return
	}
	if change.NewName != "" {
		k.Images[i].NewName = change.NewName
	}
	if change.NewTag != "" || change.Digest != "" {
		k.Images[i].NewTag = change.NewTag
		k.Images[i].Digest = change.Digest
	}
}
