package argocd

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/pkg/util"
	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/kustomize"
	"nodefit.dev/nodefit/internal/input/tree"
)

func (s *source) loadKustomization(files tree.Tree, dir string) {
	in := s.app.newInstall(install.Kustomization, files.File(dir).Path)
	kustomize.LoadSpec(in, kustomize.Spec{
		Tree:    files,
		Dir:     dir,
		Patches: s.setting("kustomize", "patches"),
		Edit:    func(k *types.Kustomization) error { return s.editKustomization(k, files, dir) },
		// Argo CD's kustomize.buildOptions are rarely among the inputs, so they are taken to allow what the folder does.
		Unrestricted: true,
		Options: kustomize.Options{
			AllowRemote: s.app.scope.AllowRemote,
			Helm:        s.helmSettings(s.Kustomize.KubeVersion, s.Kustomize.APIVersions),
		},
	})
}

// editKustomization does what the kustomize edit commands of util/kustomize/kustomize.go do.
func (s *source) editKustomization(k *types.Kustomization, files tree.Tree, dir string) error {
	options := s.Kustomize
	k.NamePrefix = cmp.Or(options.NamePrefix, k.NamePrefix)
	k.NameSuffix = cmp.Or(options.NameSuffix, k.NameSuffix)
	k.Namespace = cmp.Or(options.Namespace, k.Namespace)
	for _, component := range options.Components {
		if options.IgnoreMissingComponents && !exists(files, dir, component) {
			continue
		}
		if !slices.Contains(k.Components, component) {
			k.Components = append(k.Components, component)
		}
	}
	return firstError(s.setImages(k), s.setReplicas(k), s.addLabels(k), s.addAnnotations(k))
}

func exists(files tree.Tree, dir, relative string) bool {
	name, err := tree.Join(dir, relative)
	return err == nil && tree.Exists(files, name)
}

func (s *source) setImages(k *types.Kustomization) error {
	if len(s.Kustomize.Images) == 0 {
		return nil
	}
	own := map[string]types.Image{}
	for _, image := range k.Images {
		own[image.Name] = image
	}
	images := maps.Clone(own)
	for _, text := range s.Kustomize.Images {
		image, err := parseImage(s.expand(text))
		if err != nil {
			return err
		}
		old := own[image.Name]
		image.NewName = keepIfStar(image.NewName, old.NewName)
		image.NewTag = keepIfStar(image.NewTag, old.NewTag)
		image.Digest = keepIfStar(image.Digest, old.Digest)
		images[image.Name] = image
	}
	// The order matters where one entry renames an image to another's name.
	k.Images = slices.SortedFunc(maps.Values(images), func(a, b types.Image) int { return cmp.Compare(a.Name, b.Name) })
	return nil
}

// parseImage reads NAME=NEW-NAME:TAG@DIGEST, of which one part after the first is enough.
func parseImage(text string) (types.Image, error) {
	if name, replacement, renames := strings.Cut(text, "="); renames {
		newName, tag, digest := util.SplitImageName(replacement)
		return types.Image{Name: name, NewName: newName, NewTag: tag, Digest: digest}, nil
	}
	name, tag, digest := util.SplitImageName(text)
	if name == text {
		return types.Image{}, fmt.Errorf("kustomize.images: %s has no new name, tag or digest", text)
	}
	return types.Image{Name: name, NewTag: tag, Digest: digest}, nil
}

func keepIfStar(value, old string) string {
	if value == "*" {
		return old
	}
	return value
}

func (s *source) setReplicas(k *types.Kustomization) error {
	for _, entry := range s.Kustomize.Replicas {
		count, err := strconv.ParseInt(entry.Count.String(), 10, 64)
		if err != nil {
			return fmt.Errorf("kustomize.replicas: the count of %s must be a number", entry.Name)
		}
		k.Replicas = slices.DeleteFunc(k.Replicas, func(old types.Replica) bool { return old.Name == entry.Name })
		k.Replicas = append(k.Replicas, types.Replica{Name: entry.Name, Count: count})
	}
	return nil
}

//nolint:staticcheck // kustomize edit add label still writes the deprecated commonLabels.
func (s *source) addLabels(k *types.Kustomization) error {
	options := s.Kustomize
	if len(options.CommonLabels) == 0 {
		return nil
	}
	labels := s.expandValues(options.CommonLabels)
	if !options.LabelWithoutSelector {
		if options.LabelIncludeTemplates {
			return errors.New("kustomize.labelIncludeTemplates needs labelWithoutSelector")
		}
		return addPairs(&k.CommonLabels, labels, options.ForceCommonLabels, "forceCommonLabels")
	}
	for i, entry := range k.Labels {
		if !entry.IncludeSelectors && entry.IncludeTemplates == options.LabelIncludeTemplates {
			return addPairs(&k.Labels[i].Pairs, labels, options.ForceCommonLabels, "forceCommonLabels")
		}
	}
	k.Labels = append(k.Labels, types.Label{Pairs: labels, IncludeTemplates: options.LabelIncludeTemplates})
	return nil
}

func (s *source) addAnnotations(k *types.Kustomization) error {
	annotations := s.Kustomize.CommonAnnotations
	if s.Kustomize.CommonAnnotationsEnvsubst {
		annotations = s.expandValues(annotations)
	}
	return addPairs(&k.CommonAnnotations, annotations, s.Kustomize.ForceCommonAnnotations, "forceCommonAnnotations")
}

func (s *source) expandValues(pairs map[string]string) map[string]string {
	expanded := map[string]string{}
	for key, value := range pairs {
		expanded[key] = s.expand(value)
	}
	return expanded
}

func addPairs(own *map[string]string, pairs map[string]string, force bool, forceOption string) error {
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		if _, taken := (*own)[key]; taken && !force {
			return fmt.Errorf("the kustomization already sets %s, and kustomize.%s is not set", key, forceOption)
		}
		if *own == nil {
			*own = map[string]string{}
		}
		(*own)[key] = pairs[key]
	}
	return nil
}
