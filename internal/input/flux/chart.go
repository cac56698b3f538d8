package flux

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/object"
)

// chartSpec is the spec of a HelmChart, or a HelmRelease's template for one.
type chartSpec struct {
	Chart                    string    `json:"chart"`
	Version                  scalar    `json:"version"`
	SourceRef                reference `json:"sourceRef"`
	ValuesFiles              []string  `json:"valuesFiles"`
	IgnoreMissingValuesFiles bool      `json:"ignoreMissingValuesFiles"`
	// ValuesFile is of the beta API versions. It adds to values.yaml, where ValuesFiles replace it.
	ValuesFile string `json:"valuesFile"`
}

// digestLength is how much of an artifact's digest helm-controller adds to the chart's version.
const digestLength = 12

// chartOf finds a release's chart.
func (s *sources) chartOf(release releaseSpec) (helm.Spec, error) {
	namespace := namespaceOf(s.scope.Owner)
	switch {
	case release.ChartRef != nil:
		return s.referencedChart(release.ChartRef.source(namespace))
	case release.Chart != nil:
		return s.chart(release.Chart.Spec, namespace)
	}
	return helm.Spec{}, errNoSource
}

func (s *sources) referencedChart(ref object.Ref) (helm.Spec, error) {
	if ref.Kind == "" || ref.Name == "" {
		return helm.Spec{}, errNoSource
	}
	switch ref.Kind {
	case kindOCIRepository:
		item, err := s.layer(ref)
		_, digest, _ := strings.Cut(item.Revision, ":")
		return helm.Spec{Archive: item, BuildMetadata: digest[:min(len(digest), digestLength)]}, err
	case kindHelmChart:
		spec, err := findSpec[chartSpec](s, ref)
		if err != nil {
			return helm.Spec{}, err
		}
		return s.chart(spec, ref.Namespace)
	case kindExternalArtifact:
		files, err := s.open(ref, ".")
		if err != nil {
			return helm.Spec{}, err
		}
		return helm.Spec{Tree: files, Name: chartFolder(files)}, nil
	}
	return helm.Spec{}, fmt.Errorf("chartRef names the kind %q, which gives no chart", ref.Kind)
}

// findSpec decodes a source that must be among the inputs.
func findSpec[Spec any](s *sources, ref object.Ref) (Spec, error) {
	var none Spec
	source, found := s.scope.Find(ref)
	if found {
		return specOf[Spec](source.Object)
	}
	if err := checkKnown("the source's name", ref.Namespace, ref.Name); err != nil {
		return none, err
	}
	return none, notAmongInputs(ref)
}

func (s *sources) layer(ref object.Ref) (cache.Item, error) {
	spec, err := findSpec[sourceSpec](s, ref)
	if err != nil {
		return cache.Item{}, err
	}
	if err := spec.checkAddress(ref); err != nil {
		return cache.Item{}, err
	}
	return s.scope.Helm.Cache.Layer(spec.ociRef())
}

// chartFolder finds the chart in an artifact, which has it in a folder as a packed chart does.
func chartFolder(files tree.Tree) string {
	entries, _ := files.ReadDir(".") // reading the chart says what is wrong
	for _, entry := range entries {
		if entry.IsDir() && isFile(files, path.Join(entry.Name(), "Chart.yaml")) {
			return entry.Name()
		}
	}
	return "."
}

func (s *sources) chart(spec chartSpec, namespace string) (helm.Spec, error) {
	source := spec.SourceRef.source(namespace)
	chart := helm.Spec{IgnoreMissingDefaults: spec.IgnoreMissingValuesFiles}
	var err error
	if source.Kind == kindHelmRepository {
		chart.Archive, err = s.packedChart(source, spec)
	} else {
		chart.Name, err = nameIn("the chart's path", spec.Chart)
		if err == nil {
			chart.Tree, err = s.open(source, chart.Name)
		}
	}
	if err != nil {
		return helm.Spec{}, err
	}
	chart.Defaults, err = spec.defaults(chart.Name)
	return chart, err
}

func (s *sources) packedChart(repository object.Ref, chart chartSpec) (cache.Item, error) {
	spec, err := findSpec[sourceSpec](s, repository)
	if err != nil {
		return cache.Item{}, err
	}
	if err := checkKnown("the chart's address", spec.URL, chart.Chart, string(chart.Version)); err != nil {
		return cache.Item{}, err
	}
	if chart.Chart == "" {
		return cache.Item{}, errors.New("the chart has no name")
	}
	return s.scope.Helm.Cache.Chart(cache.ChartRef{Repository: spec.URL, Name: chart.Chart, Version: string(chart.Version)})
}

// defaults returns the files that replace values.yaml. They start at the source's root, or inside a packed chart.
func (c chartSpec) defaults(chartDir string) ([]string, error) {
	written := c.ValuesFiles
	if c.ValuesFile != "" {
		written = append([]string{path.Join(chartDir, "values.yaml"), c.ValuesFile}, written...)
	}
	var names []string
	for _, file := range written {
		name, err := nameIn("the values file", file)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

// openToCopy is open for an ArtifactGenerator, whose sources may also be packed charts.
func (s *sources) openToCopy(ref object.Ref, wanted string) (tree.Tree, error) {
	if ref.Kind != kindHelmChart {
		return s.open(ref, wanted)
	}
	chart, err := s.referencedChart(ref)
	if err != nil {
		return nil, err
	}
	if chart.Tree != nil {
		artifact := &composed{root: chart.Tree}
		artifact.add(mount{source: chart.Tree, from: chart.Name, to: path.Base(chart.Name)})
		return artifact, nil
	}
	data, err := decode.InputBytes(chart.Archive.Path, nil)
	if err != nil {
		return nil, fmt.Errorf("the cache's copy of %s cannot be read", chart.Archive.Address)
	}
	return untar(data, chart.Archive.Address)
}
