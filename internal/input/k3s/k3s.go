// Package k3s reads the chart that a HelmChart of k3s or RKE2 installs.
//
// It mirrors pkg/controllers/chart of k3s-io/helm-controller, and the entry script of k3s-io/klipper-helm.
package k3s

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/placeholder"
	"nodefit.dev/nodefit/internal/text/redact"
)

const (
	group = "helm.cattle.io"
	// unmanagedAnnotation makes the controller leave a HelmChart alone.
	unmanagedAnnotation = "helmcharts.helm.cattle.io/unmanaged"
	// apiServerVariable stands for the API server, which serves the charts that are bundled with k3s.
	apiServerVariable = "%{KUBERNETES_API}%"
	onlyJob           = "so only the install Job was judged"
	helpRender        = "render the chart with the object's values: " +
		"helm template NAME CHART --values FILE | nodefit check -"
)

var (
	chartKind  = schema.GroupKind{Group: group, Kind: "HelmChart"}
	configKind = schema.GroupKind{Group: group, Kind: "HelmChartConfig"}
)

type helmChart struct {
	Spec chartSpec `json:"spec"`
}

type chartSpec struct {
	Chart           string                        `json:"chart"`
	ChartContent    string                        `json:"chartContent"`
	Repo            string                        `json:"repo"`
	Version         string                        `json:"version"`
	TargetNamespace string                        `json:"targetNamespace"`
	Set             map[string]intstr.IntOrString `json:"set"`
	valuesSpec
}

// Followers returns the reader of each kind that installs something.
func Followers() map[schema.GroupKind]gitops.Follower {
	return map[schema.GroupKind]gitops.Follower{chartKind: followChart, configKind: followConfig}
}

// followConfig names a HelmChartConfig whose chart is out of sight. Any other is read with its HelmChart.
func followConfig(scope *gitops.Scope) {
	const help = "add the HelmChart to the inputs, with a chart that can be fetched; " +
		"or check it where it runs: nodefit check --live"
	config := scope.Owner.Object
	if _, found := scope.Find(object.NewRef(chartKind, config.Namespace, config.Name)); !found {
		err := errors.New("its values were not judged, since its HelmChart is bundled with k3s or RKE2, or not in Git")
		scope.Fail(gap.NotFollowed, err, help)
	}
}

func followChart(scope *gitops.Scope) {
	owner := scope.Owner.Object
	in := scope.NewInstall(install.Chart, owner.Long())
	if _, unmanaged := owner.Annotations[unmanagedAnnotation]; unmanaged {
		return
	}
	chart, err := object.Into[helmChart](owner)
	if err != nil {
		// The install Job can be judged all the same.
		in.Fail(gap.NotFollowed, err, "correct the HelmChart")
		return
	}
	if chart.Spec.Chart == "" && chart.Spec.ChartContent == "" {
		return
	}
	in.Release = owner.Name
	in.Namespace = cmp.Or(chart.Spec.TargetNamespace, owner.Namespace)
	spec, err := chart.Spec.source(scope.Helm.Cache)
	if err != nil {
		in.Fail(gap.NotFollowed, err, helpRender)
		return
	}
	in.Values, err = chart.Spec.layers(scope)
	if err != nil {
		in.Fail(gap.NotFollowed, err, "correct the HelmChartConfig")
		return
	}
	spec.IncludeCRDs = true
	spec.CanLookUp = true
	spec.Options = scope.Helm
	helm.LoadSpec(in, spec)
	in.Drop(isTest)
}

// source finds the chart. Its content, if given, beats its name.
func (s chartSpec) source(charts *cache.Cache) (helm.Spec, error) {
	if s.ChartContent != "" {
		packed, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(s.ChartContent), ""))
		if err != nil || !bytes.HasPrefix(packed, gzipMagic) {
			return helm.Spec{}, errors.New("chartContent is not a packed chart in base64, " + onlyJob)
		}
		return helm.Spec{Packed: packed}, nil
	}
	ref, err := s.chartRef()
	if err != nil {
		return helm.Spec{}, err
	}
	item, err := charts.Chart(ref)
	return helm.Spec{Archive: item}, err
}

var gzipMagic = []byte{0x1f, 0x8b}

func (s chartSpec) chartRef() (cache.ChartRef, error) {
	address := s.Repo + " " + s.Chart + " " + s.Version
	if variables := placeholder.Find(address); len(variables) > 0 {
		return cache.ChartRef{}, fmt.Errorf("the chart's address has %s in it, %s", variables[0], onlyJob)
	}
	switch {
	case strings.Contains(address, apiServerVariable):
		return cache.ChartRef{}, errors.New("the cluster's own API server serves the chart, " + onlyJob)
	case strings.Contains(s.Chart, "://"):
		return cache.ChartRef{Repository: s.Chart, Version: s.Version}, nil
	case s.Repo != "":
		return cache.ChartRef{Repository: s.Repo, Name: s.Chart, Version: s.Version}, nil
	}
	return cache.ChartRef{}, fmt.Errorf("the chart %s has no repo, %s", redact.URL(s.Chart), onlyJob)
}

// isTest is true of the hooks that only helm test runs.
func isTest(o *object.Object) bool {
	events := strings.TrimSpace(o.Annotations["helm.sh/hook"])
	return events == "test" || events == "test-success"
}
