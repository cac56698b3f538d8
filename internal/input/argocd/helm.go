package argocd

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
)

func (s *source) loadChartFolder(files tree.Tree, dir string) {
	// Reading it claims the chart, which is then not judged with its defaults if its values cannot be had.
	_, _ = files.ReadFile(path.Join(dir, helm.ChartFile))
	s.loadChart(helm.Spec{Tree: files, Name: dir}, files.File(dir).Path, valueFolder{files: treeFiles{files}, dir: dir})
}

func (s *source) loadRemoteChart() error {
	s.Helm = orEmpty(s.Helm)
	if err := checkResolved("its chart", s.RepoURL+s.Chart+s.TargetRevision); err != nil {
		return err
	}
	chart, err := s.app.scope.Helm.Cache.Chart(s.chartRef())
	if err != nil {
		return err
	}
	s.loadChart(helm.Spec{Archive: chart}, chart.Address, valueFolder{files: newChartFiles(chart), dir: "."})
	return nil
}

func (s *source) chartRef() cache.ChartRef {
	ref := cache.ChartRef{Repository: s.RepoURL, Name: s.Chart, Version: s.TargetRevision}
	switch {
	case !strings.Contains(s.RepoURL, "://"):
		ref.Repository = ociScheme + s.RepoURL
	case strings.HasPrefix(s.RepoURL, ociScheme) && path.Base(s.RepoURL) == s.Chart:
		// With the scheme, Argo CD takes the URL for the chart's own.
		ref.Name = ""
	}
	return ref
}

// loadChart renders as helmTemplate of reposerver/repository does.
func (s *source) loadChart(spec helm.Spec, shown string, folder valueFolder) {
	in := s.app.newInstall(install.Chart, shown)
	in.Release = cmp.Or(s.Helm.ReleaseName, s.app.name)
	layers, err := s.layers(folder)
	if err != nil {
		in.Fail(gap.NotRendered, err, helpCorrect)
		return
	}
	in.Values = layers
	spec.ReleaseNamespace = s.Helm.Namespace
	spec.IncludeCRDs = !s.Helm.SkipCRDs
	spec.Options = s.helmSettings(s.Helm.KubeVersion, s.Helm.APIVersions)
	if s.Helm.SkipSchemaValidation {
		spec.Options.ValidateSchema = false
	}
	helm.LoadSpec(in, spec)
	if s.Helm.SkipTests {
		in.Drop(isHelmTest)
	}
}

// helmSettings lets a source's own version and APIs take the place of the cluster's.
func (s *source) helmSettings(kubeVersion string, apiVersions []string) helm.Options {
	options := s.app.scope.Helm
	options.KubeVersion = cmp.Or(kubeVersion, options.KubeVersion)
	if len(apiVersions) > 0 {
		options.APIVersions = apiVersions
		options.ServesNoOthers = false
	}
	return options
}

// layers returns the values from lowest to highest.
func (s *source) layers(folder valueFolder) ([]install.Layer, error) {
	files, err := s.valueFileLayers(folder)
	if err != nil {
		return nil, err
	}
	fileParameters, err := s.fileParameterLayers(folder)
	if err != nil {
		return nil, err
	}
	inline := s.inlineLayers()
	if len(inline) == 0 {
		// A fix goes here if no file can take it, or if other Applications share the file.
		valuesObject := s.holders[0].To("helm", "valuesObject")
		inline = []install.Layer{{Field: &valuesObject}}
	}
	return slices.Concat(files, inline, s.parameterLayers(), fileParameters), nil
}

// inlineLayers returns valuesObject, or else values. Argo CD never uses both.
func (s *source) inlineLayers() []install.Layer {
	if s.Helm.ValuesObject == nil && s.Helm.Values == "" {
		return nil
	}
	if s.Helm.ValuesObject == nil {
		values := s.setting("helm", "values")
		return []install.Layer{{Field: &values, Text: decode.Text{UTF8: []byte(s.Helm.Values)}}}
	}
	// An .argocd-source file merges into valuesObject, so each has a layer with what is left of its own keys.
	merged, _ := field.Decode(encodeJSON(s.Helm.ValuesObject))
	var layers []install.Layer
	for _, h := range s.holders {
		own := h.to("helm", "valuesObject")
		if own.value == nil {
			continue
		}
		text := decode.Text{UTF8: encodeJSON(onlyKeysOf(merged, own.value))}
		layers = append(layers, install.Layer{Field: &own.Field, Text: text})
	}
	return layers
}

// onlyKeysOf returns the values without the keys that the model lacks.
func onlyKeysOf(model, values field.Tree) field.Tree {
	wanted, modelIsMapping := model.(map[string]field.Tree)
	members, isMapping := values.(map[string]field.Tree)
	if !modelIsMapping || !isMapping {
		return values
	}
	kept := map[string]field.Tree{}
	for key, value := range members {
		if below, found := wanted[key]; found {
			kept[key] = onlyKeysOf(below, value)
		}
	}
	return kept
}

// parameterLayers puts the strings last, because Helm applies --set-string after --set wherever the flags stand.
func (s *source) parameterLayers() []install.Layer {
	var typed, forced []install.Layer
	list := s.setting("helm", "parameters")
	for i, parameter := range s.Helm.Parameters {
		value := list.To(strconv.Itoa(i), "value")
		layer := install.Layer{
			Key:   parameter.Name,
			Field: &value,
			Text:  decode.Text{UTF8: []byte(escapeCommas(s.expand(parameter.Value)))},
		}
		if parameter.ForceString {
			layer.Form = install.String
			forced = append(forced, layer)
		} else {
			typed = append(typed, layer)
		}
	}
	return append(typed, forced...)
}

// escapeCommas is cleanSetParameters of util/helm: only a value in braces is a list.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return strings.NewReplacer(`\,`, `\,`, `,`, `\,`).Replace(value)
}

func (s *source) fileParameterLayers(folder valueFolder) ([]install.Layer, error) {
	var layers []install.Layer
	for _, parameter := range s.Helm.FileParameters {
		file, err := s.resolveValueFile(folder, parameter.Path)
		if err != nil {
			return nil, err
		}
		layer, err := s.readLayer(file)
		if err != nil {
			return nil, fmt.Errorf("fileParameters: %w", err)
		}
		if isEncrypted(layer) {
			layer = unknownFile(layer)
		}
		layer.Key = parameter.Name
		layer.Form = install.Literal
		layers = append(layers, layer)
	}
	return layers, nil
}
