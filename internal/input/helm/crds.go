package helm

import (
	"crypto/sha256"
	"path/filepath"
	"strings"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/model/object"
)

// definition is the part of a CustomResourceDefinition that discovery shows.
type definition struct {
	Spec struct {
		Group string `json:"group"`
		Names struct {
			Kind string `json:"kind"`
		} `json:"names"`
		Versions []struct {
			Name   string `json:"name"`
			Served bool   `json:"served"`
		} `json:"versions"`
	} `json:"spec"`
}

// ownAPIs returns what the crds/ folders of a chart and its subcharts define.
// helm install applies those first, and only then asks the cluster for its capabilities.
func ownAPIs(loaded *chartv2.Chart) []string {
	var apis []string
	for _, crd := range loaded.CRDObjects() {
		text := crd.File.Data
		defined, _ := definedAPIs.get(sha256.Sum256(text), func() ([]string, error) { return apisDefinedIn(text), nil })
		apis = append(apis, defined...)
	}
	return apis
}

// addCRDs adds the files of the crds/ folders, which are no templates.
func (c *chart) addCRDs(loaded *chartv2.Chart, result *output) {
	for _, crd := range loaded.CRDObjects() {
		chartPath := strings.TrimSuffix(filepath.ToSlash(crd.Filename), "/"+crd.Name)
		result.add(result.folders[chartPath]+crd.Name, string(crd.File.Data))
	}
}

func apisDefinedIn(text []byte) []string {
	var apis []string
	for _, doc := range decode.Split(object.Origin{Text: text}) {
		crd, err := decode.Document[definition](doc)
		if err != nil {
			continue // the API server would refuse it, so it defines nothing
		}
		for _, version := range crd.Spec.Versions {
			if version.Served {
				groupVersion := crd.Spec.Group + "/" + version.Name
				apis = append(apis, groupVersion, groupVersion+"/"+crd.Spec.Names.Kind)
			}
		}
	}
	return apis
}
