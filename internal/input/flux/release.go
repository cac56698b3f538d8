package flux

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/kustomize"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

type releaseSpec struct {
	Chart *struct {
		Spec chartSpec `json:"spec"`
	} `json:"chart"`
	ChartRef        *reference        `json:"chartRef"`
	ReleaseName     string            `json:"releaseName"`
	TargetNamespace string            `json:"targetNamespace"`
	KubeConfig      kubeConfig        `json:"kubeConfig"`
	ValuesFrom      []valuesReference `json:"valuesFrom"`
	Values          json.RawMessage   `json:"values"`

	PostRenderers      []postRenderer `json:"postRenderers"`
	PostRenderStrategy string         `json:"postRenderStrategy"`
	CommonMetadata     commonMetadata `json:"commonMetadata"`

	Install   action   `json:"install"`
	Upgrade   action   `json:"upgrade"`
	Rollback  action   `json:"rollback"`
	Uninstall action   `json:"uninstall"`
	Test      testSpec `json:"test"`
}

// action has the settings of an install, an upgrade, a rollback or an uninstall.
type action struct {
	DisableHooks            bool   `json:"disableHooks"`
	DisableSchemaValidation bool   `json:"disableSchemaValidation"`
	SkipCRDs                bool   `json:"skipCRDs"`
	CRDs                    string `json:"crds"`
}

type postRenderer struct {
	Kustomize *struct {
		Images []image `json:"images"`
		betaPatches
	} `json:"kustomize"`
}

func followHelmRelease(scope *gitops.Scope) {
	spec, err := specOf[releaseSpec](scope.Owner.Object)
	if err != nil {
		scope.Fail(gap.Malformed, err, helpRefused)
		return
	}
	checkDependencies(scope)

	namespace := namespaceOf(scope.Owner)
	in := scope.NewInstall(install.Chart, scope.Owner.Object.Origin.File)
	in.Release = spec.releaseName(scope.Owner.Object.Name)
	in.Namespace = cmp.Or(spec.TargetNamespace, namespace)
	in.Destination = spec.KubeConfig.destination(namespace)

	sources := &sources{scope: scope}
	if err := spec.render(in, sources); err != nil {
		in.Fail(gap.NotRendered, err, helpRefused)
	}
	sources.reportMissing(in)
}

func (s releaseSpec) render(in *install.Install, sources *sources) error {
	scope := sources.scope
	chart, err := sources.chartOf(s)
	if err != nil {
		return err
	}
	in.Values, err = s.layers(scope)
	if err != nil {
		return err
	}
	chart.IncludeCRDs = !s.Install.SkipCRDs && s.Install.CRDs != "Skip"
	chart.CanLookUp = true
	chart.Options = scope.Helm
	if s.Install.DisableSchemaValidation {
		chart.Options.ValidateSchema = false
	}
	helm.LoadSpec(in, chart)
	if in.Content == nil {
		return nil
	}
	s.postRender(in, scope.Owner)
	in.Drop(s.isIdleHook)
	return nil
}

// Helm refuses a longer name, so helm-controller ends one with a hash.
const (
	maxReleaseName = 53
	keptOfName     = 40
)

func (s releaseSpec) releaseName(objectName string) string {
	name := objectName
	if s.TargetNamespace != "" {
		name = s.TargetNamespace + "-" + objectName
	}
	name = cmp.Or(s.ReleaseName, name)
	if len(name) <= maxReleaseName {
		return name
	}
	hashed := fmt.Sprintf("%s-%x", name[:keptOfName], sha256.Sum256([]byte(name)))
	return hashed[:maxReleaseName]
}

func (s releaseSpec) postRender(in *install.Install, owner install.Field) {
	var passes []kustomize.PostRenderer
	for i, renderer := range s.PostRenderers {
		if renderer.Kustomize == nil {
			continue
		}
		patches := owner.To("spec")
		patches.Path = patches.Path.At("postRenderers", i).To("kustomize", "patches")
		passes = append(passes, kustomize.PostRenderer{Patches: patches, Edit: renderer.edit})
	}
	if len(passes) == 0 && s.CommonMetadata.isEmpty() {
		return
	}
	kustomize.PostRender(in, passes, s.skipsPostRenderers, s.CommonMetadata.addTo)
}

// skipsPostRenderers is true of the files in crds/, which the controller applies by itself, and perhaps of hooks.
func (s releaseSpec) skipsPostRenderers(o *object.Object) bool {
	file := "/" + filepath.ToSlash(o.Origin.File)
	isTemplate := strings.Contains(file, "/templates/")
	if o.Kind == "CustomResourceDefinition" && !isTemplate {
		return true
	}
	if s.PostRenderStrategy != "nohooks" {
		return false
	}
	_, isHook := hookEvents(o)
	return isHook
}

func (p postRenderer) edit(k *types.Kustomization) error {
	for _, image := range p.Kustomize.Images {
		k.Images = append(k.Images, image.forKustomize())
	}
	p.Kustomize.addTo(k)
	return nil
}
