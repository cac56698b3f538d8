package argocd

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// These are the fields of pkg/apis/application/v1alpha1 that decide what an Application installs.

type applicationSpec struct {
	Project        string            `json:"project"`
	Source         json.RawMessage   `json:"source"`
	Sources        []json.RawMessage `json:"sources"`
	SourceHydrator struct {
		DrySource json.RawMessage `json:"drySource"`
	} `json:"sourceHydrator"`
	Destination destination `json:"destination"`
	SyncPolicy  struct {
		SyncOptions              []string `json:"syncOptions"`
		ManagedNamespaceMetadata metadata `json:"managedNamespaceMetadata"`
	} `json:"syncPolicy"`
}

type destination struct {
	Server    string `json:"server"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

type metadata struct {
	Name        string            `json:"name,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// location is the part of a source that no .argocd-source file can override.
type location struct {
	RepoURL        string `json:"repoURL"`
	TargetRevision string `json:"targetRevision"`
	Path           string `json:"path"`
	Chart          string `json:"chart"`
	Ref            string `json:"ref"`
}

// tools is the rest of a source. At most one may be set.
type tools struct {
	Helm      *helmOptions      `json:"helm,omitempty"`
	Kustomize *kustomizeOptions `json:"kustomize,omitempty"`
	Directory *directoryOptions `json:"directory,omitempty"`
	Plugin    *pluginOptions    `json:"plugin,omitempty"`
}

type helmOptions struct {
	ReleaseName             string                     `json:"releaseName,omitempty"`
	Namespace               string                     `json:"namespace,omitempty"`
	ValueFiles              []string                   `json:"valueFiles,omitempty"`
	IgnoreMissingValueFiles bool                       `json:"ignoreMissingValueFiles,omitempty"`
	Values                  string                     `json:"values,omitempty"`
	ValuesObject            map[string]json.RawMessage `json:"valuesObject,omitzero"`
	Parameters              []helmParameter            `json:"parameters,omitempty"`
	FileParameters          []helmFileParameter        `json:"fileParameters,omitempty"`
	SkipCRDs                bool                       `json:"skipCrds,omitempty"`
	SkipTests               bool                       `json:"skipTests,omitempty"`
	SkipSchemaValidation    bool                       `json:"skipSchemaValidation,omitempty"`
	KubeVersion             string                     `json:"kubeVersion,omitempty"`
	APIVersions             []string                   `json:"apiVersions,omitempty"`
	// These only choose the tool.
	Version         string `json:"version,omitempty"`
	PassCredentials bool   `json:"passCredentials,omitempty"`
}

type helmParameter struct {
	Name        string `json:"name"`
	Value       string `json:"value"`
	ForceString bool   `json:"forceString"`
}

type helmFileParameter struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

type kustomizeOptions struct {
	NamePrefix                string            `json:"namePrefix,omitempty"`
	NameSuffix                string            `json:"nameSuffix,omitempty"`
	Namespace                 string            `json:"namespace,omitempty"`
	Images                    []string          `json:"images,omitempty"`
	Replicas                  []replicas        `json:"replicas,omitempty"`
	CommonLabels              map[string]string `json:"commonLabels,omitempty"`
	ForceCommonLabels         bool              `json:"forceCommonLabels,omitempty"`
	LabelWithoutSelector      bool              `json:"labelWithoutSelector,omitempty"`
	LabelIncludeTemplates     bool              `json:"labelIncludeTemplates,omitempty"`
	CommonAnnotations         map[string]string `json:"commonAnnotations,omitempty"`
	ForceCommonAnnotations    bool              `json:"forceCommonAnnotations,omitempty"`
	CommonAnnotationsEnvsubst bool              `json:"commonAnnotationsEnvsubst,omitempty"`
	Patches                   []json.RawMessage `json:"patches,omitempty"`
	Components                []string          `json:"components,omitempty"`
	IgnoreMissingComponents   bool              `json:"ignoreMissingComponents,omitempty"`
	KubeVersion               string            `json:"kubeVersion,omitempty"`
	APIVersions               []string          `json:"apiVersions,omitempty"`
}

type replicas struct {
	Name  string             `json:"name"`
	Count intstr.IntOrString `json:"count"`
}

type directoryOptions struct {
	Recurse                bool   `json:"recurse,omitempty"`
	Include                string `json:"include,omitempty"`
	Exclude                string `json:"exclude,omitempty"`
	DisableExtensionFilter bool   `json:"disableExtensionFilter,omitempty"`
}

type pluginOptions struct {
	Name string `json:"name,omitempty"`
}

// dropEmpty is NormalizeSource of util/argo: a block that sets nothing chooses no tool. A plugin's does.
func (t *tools) dropEmpty() {
	t.Helm = unlessEmpty(t.Helm)
	t.Kustomize = unlessEmpty(t.Kustomize)
	t.Directory = unlessEmpty(t.Directory)
}

func unlessEmpty[T any](options *T) *T {
	if string(encodeJSON(options)) == "{}" {
		return nil
	}
	return options
}

func orEmpty[T any](options *T) *T {
	if options == nil {
		return new(T)
	}
	return options
}
