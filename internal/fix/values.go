package fix

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/engine"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
)

// release is a chart's install, with the first environment that has it.
type release struct {
	*install.Install
	environment string
}

// valuesFiles returns the file for each release's new values, by install ID. No two releases get the same one,
// since a value that cures one was never tried on the other.
func valuesFiles(environments []*engine.Environment, chosen string) map[string]string {
	releases := releasesOf(environments)
	picked := releasesOf(slices.DeleteFunc(slices.Clone(environments), func(env *engine.Environment) bool { return env.Bystander }))
	if len(picked) == 1 && chosen != "" {
		return map[string]string{picked[0].ID: chosen}
	}
	// A chart that did not render counts too: it reads the file once it is mended.
	readers := map[string]int{}
	for _, in := range engine.Installs(environments...) {
		for _, identity := range in.Reads {
			readers[identity]++
		}
	}
	sameChart := map[string]int{}
	sameChartName := map[string]int{}
	for _, r := range releases {
		sameChart[r.Source.Path]++
		sameChartName[r.chartName()]++
	}
	names := map[string]string{}
	for _, r := range releases {
		if last := r.lastValuesFile(); last != "" && readers[files.Identity(last)] == 1 {
			names[r.ID] = last
			continue
		}
		if own := r.wrapperValues(); own != "" && readers[files.Identity(own)] <= 1 && sameChart[r.Source.Path] == 1 {
			names[r.ID] = own
			continue
		}
		stem := "nodefit-values"
		if sameChartName[r.chartName()] > 1 {
			stem += "-" + strings.ReplaceAll(r.environment, "/", "-") + "-" + r.Release
		}
		if len(releases) > 1 {
			stem += "-" + r.chartName()
		}
		name := stem + ".yaml"
		for n := 2; readers[files.Identity(name)] > 0; n++ {
			name = fmt.Sprintf("%s-%d.yaml", stem, n)
		}
		readers[files.Identity(name)]++
		names[r.ID] = name
	}
	return names
}

func releasesOf(environments []*engine.Environment) []release {
	var releases []release
	seen := map[string]bool{}
	for _, env := range environments {
		for _, in := range env.Installs {
			isOwnChart := in.Source.Kind == install.Chart && in.Owner == nil
			if isOwnChart && in.Content != nil && !seen[in.ID] {
				seen[in.ID] = true
				releases = append(releases, release{Install: in, environment: env.Name})
			}
		}
	}
	return releases
}

// chartName leaves out the version of an address.
func (r release) chartName() string {
	name := filepath.Base(r.Source.Path)
	if end := strings.IndexAny(name, ":@"); end > 0 && helm.IsAddress(r.Source.Path) {
		return name[:end]
	}
	return name
}

func (r release) wrapperValues() string {
	if chart, isChart := r.Content.(*helm.Release); isChart {
		return chart.WrapperValues()
	}
	return ""
}

// lastValuesFile is empty if there is none, or if it is the standard input or a pipe.
func (r release) lastValuesFile() string {
	if len(r.Values) == 0 {
		return ""
	}
	last := r.Values[len(r.Values)-1].Path
	info, err := os.Stat(last)
	if last == "-" || err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return last
}
