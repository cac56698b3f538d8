package helm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/words"
)

// maxDependencies bounds what one chart can have read, since charts in folders may name each other many times over.
const maxDependencies = 256

// dependency is a chart that another one names, and that its charts/ lacks.
type dependency struct {
	// parent is the Chart.yaml of the chart that names it.
	parent     chartEntry
	name       string
	version    string
	repository string
}

// dependencyKey tells dependencies apart. Aliases of one chart share it.
type dependencyKey struct {
	parent  string
	name    string
	version string
}

func (d dependency) key() dependencyKey {
	return dependencyKey{parent: d.parent.name, name: d.name, version: d.version}
}

// failedDependency is one that could not be had.
type failedDependency struct {
	dependency
	err error
}

// resolver does in memory what helm dependency build does on disk, and goes on into the subcharts.
type resolver struct {
	chart *chart
	local localCharts
	// folders holds the place of each chart that came from file://, by its folder among the entries.
	folders map[string]string
	tried   map[dependencyKey]bool
	failed  []failedDependency
}

// addDependencies completes the chart's files. It reports false if the chart cannot be rendered.
func (c *chart) addDependencies(local localCharts) bool {
	r := &resolver{chart: c, local: local, folders: map[string]string{}, tried: map[dependencyKey]bool{}}
	if err := r.resolve(); err != nil {
		c.install.Fail(gap.NotRendered, err, "correct the chart and its dependencies")
		return false
	}
	c.digest = c.digestOfFiles()
	return r.reportFailures()
}

func (r *resolver) resolve() error {
	for {
		wanted, err := r.wanted()
		if err != nil || len(wanted) == 0 {
			return err
		}
		if len(r.tried) > maxDependencies {
			cause := fmt.Sprintf("the chart has more than the limit of %d dependencies", maxDependencies)
			return &object.Error{File: r.chart.path(), Cause: cause}
		}
		if err := r.addAll(wanted); err != nil {
			return err
		}
	}
}

// metadata reads the top chart's Chart.yaml.
func (c *chart) metadata() (*chartv2.Metadata, error) {
	loaded, err := c.loadOnly(func(entry chartEntry) bool { return isMetadataFile(entry.name) })
	if err != nil {
		return nil, err
	}
	return loaded.Metadata, nil
}

func (c *chart) loadOnly(isWanted func(chartEntry) bool) (*chartv2.Chart, error) {
	var buffered []*archive.BufferedFile
	for _, entry := range c.entries {
		if isWanted(entry) {
			buffered = append(buffered, &archive.BufferedFile{Name: entry.name, Data: entry.data})
		}
	}
	loaded, err := loader.LoadFiles(buffered)
	if err != nil {
		return nil, c.loadError(err)
	}
	return loaded, nil
}

// wanted returns the missing dependencies that the values leave on, and that have not been tried.
func (r *resolver) wanted() ([]dependency, error) {
	c := r.chart
	// Most charts lack nothing, and their values need not be parsed to see that.
	loaded, err := c.loadOnly(func(entry chartEntry) bool {
		_, inChart := splitSubcharts(entry.name)
		return isMetadataFile(inChart)
	})
	if err != nil || !lacksSubcharts(loaded) {
		return nil, err
	}
	loaded, err = c.load(variation{})
	if err != nil {
		return nil, err
	}
	// Helm itself decides what is on, with an empty chart in the place of each missing one.
	missing := map[*common.File]dependency{}
	r.addBlanks(loaded, "", missing)
	if err := chartutil.ProcessDependencies(loaded, c.given); err != nil {
		return nil, object.FileError(c.path(), err)
	}
	var wanted []dependency
	for _, d := range blanksIn(loaded, missing) {
		if !r.tried[d.key()] {
			r.tried[d.key()] = true
			wanted = append(wanted, d)
		}
	}
	return wanted, nil
}

func lacksSubcharts(loaded *chartv2.Chart) bool {
	return len(missingSubcharts(loaded)) > 0 || slices.ContainsFunc(loaded.Dependencies(), lacksSubcharts)
}

// missingSubcharts goes by name alone, as Helm does.
func missingSubcharts(parent *chartv2.Chart) []*chartv2.Dependency {
	present := map[string]bool{}
	for _, subchart := range parent.Dependencies() {
		present[subchart.Name()] = true
	}
	var missing []*chartv2.Dependency
	for _, wanted := range parent.Metadata.Dependencies {
		if !present[wanted.Name] {
			missing = append(missing, wanted)
		}
	}
	return missing
}

// addBlanks records each blank by its one file, which the copies that Helm makes of a chart share.
func (r *resolver) addBlanks(loaded *chartv2.Chart, folder string, missing map[*common.File]dependency) {
	for _, subchart := range loaded.Dependencies() {
		r.addBlanks(subchart, r.folderOf(subchart, folder), missing)
	}
	parent, _ := r.chart.entry(folder + ChartFile)
	for _, wanted := range missingSubcharts(loaded) {
		marker := &common.File{}
		missing[marker] = pinned(parent, wanted, loaded.Lock)
		blank := blankFor(wanted, len(missing))
		blank.Raw = []*common.File{marker}
		loaded.AddDependency(blank)
	}
}

// blankFor returns an empty chart, and makes the dependency name it.
func blankFor(wanted *chartv2.Dependency, number int) *chartv2.Chart {
	name := cmp.Or(wanted.Alias, wanted.Name)
	// A dependency's own defaults can turn it on, although its tags are off.
	defaults := values{}
	for condition := range strings.SplitSeq(strings.TrimSpace(wanted.Condition), ",") {
		if key, isOwn := strings.CutPrefix(condition, name+"."); isOwn && len(wanted.Tags) > 0 {
			defaults = valueChange{key: strings.Split(key, "."), value: true}.over(defaults)
		}
	}
	// Under its own name, Helm would refuse a condition such as metrics: false.
	if len(defaults) == 0 {
		name = fmt.Sprintf("nodefit-%d", number)
	}
	*wanted = chartv2.Dependency{Name: name, Version: "*", Condition: wanted.Condition, Tags: wanted.Tags}
	return &chartv2.Chart{Metadata: &chartv2.Metadata{Name: name, Version: "1.0.0"}, Values: defaults}
}

// folderOf returns the folder of a subchart among the entries, with its last slash.
func (r *resolver) folderOf(subchart *chartv2.Chart, parentFolder string) string {
	chartFile := subchart.Raw[slices.IndexFunc(subchart.Raw, isNamed(ChartFile))]
	for _, entry := range r.chart.entries {
		folder, name := path.Split(entry.name)
		isChild := path.Dir(path.Clean(folder)) == parentFolder+"charts"
		if isChild && name == ChartFile && bytes.Equal(entry.data, chartFile.Data) {
			return folder
		}
	}
	return parentFolder
}

func blanksIn(loaded *chartv2.Chart, missing map[*common.File]dependency) []dependency {
	if d, isBlank := missing[loaded.Raw[0]]; isBlank {
		return []dependency{d}
	}
	var blanks []dependency
	for _, subchart := range loaded.Dependencies() {
		blanks = append(blanks, blanksIn(subchart, missing)...)
	}
	return blanks
}

// pinned takes the version from the lock file, unless that is out of date.
func pinned(parent chartEntry, wanted *chartv2.Dependency, lock *chartv2.Lock) dependency {
	d := dependency{parent: parent, name: wanted.Name, version: wanted.Version, repository: wanted.Repository}
	if lock == nil {
		return d
	}
	// The lock has the URL that a name of helm repo add stood for.
	isNamed := strings.HasPrefix(d.repository, "@") || strings.HasPrefix(d.repository, "alias:")
	for _, locked := range lock.Dependencies {
		if locked == nil || locked.Name != d.name {
			continue
		}
		isSameRepository := isNamed || strings.TrimSuffix(locked.Repository, "/") == strings.TrimSuffix(d.repository, "/")
		if isSameRepository && chartutil.IsCompatibleRange(cmp.Or(d.version, "*"), locked.Version) {
			d.version = locked.Version
			d.repository = locked.Repository
			break
		}
	}
	return d
}

// addAll reads the dependencies at once, and puts each into the charts/ of its parent.
func (r *resolver) addAll(wanted []dependency) error {
	found := make([]foundChart, len(wanted))
	errs := make([]error, len(wanted))
	var readers sync.WaitGroup
	for i, d := range wanted {
		readers.Go(func() { found[i], errs[i] = r.read(d) })
	}
	readers.Wait()

	all := &chartReader{root: r.chart.path(), entries: slices.Clip(r.chart.entries)}
	all.size = int64(sizeOfEntries(all.entries))
	for i, d := range wanted {
		if errs[i] != nil {
			r.failed = append(r.failed, failedDependency{dependency: d, err: errs[i]})
			continue
		}
		// The name is not the dependency's, which might hold a slash or be taken.
		folder := fmt.Sprintf("%scharts/nodefit-%d/", strings.TrimSuffix(d.parent.name, ChartFile), len(all.entries))
		r.folders[folder] = found[i].place
		for _, entry := range found[i].entries {
			entry.name = folder + entry.name
			if err := all.add(entry); err != nil {
				return err
			}
		}
	}
	r.chart.entries = all.entries
	return nil
}

// reportFailures makes a gap for each chart that still lacks something. It reports false if the top chart does.
// Helm checks only that one's dependencies, and would install a subchart without its own.
func (r *resolver) reportFailures() bool {
	byParent := map[string][]failedDependency{}
	for _, failure := range r.failed {
		byParent[failure.parent.name] = append(byParent[failure.parent.name], failure)
	}
	for _, parent := range slices.Sorted(maps.Keys(byParent)) {
		r.chart.reportMissing(byParent[parent])
	}
	return len(byParent[ChartFile]) == 0
}

func (c *chart) reportMissing(failures []failedDependency) {
	var names, causes []string
	kind := gap.NotFetched
	help := "in the chart's folder, run: helm dependency build"
	parent := failures[0].parent
	for _, failure := range failures {
		names = append(names, failure.name)
		if !errors.Is(failure.err, errNoRepository) {
			causes = append(causes, failure.err.Error())
		}
		download, isDownload := errors.AsType[*gap.Error](failure.err)
		if isDownload {
			help = download.Help + "; or in the chart's folder, run: helm dependency build"
		}
		// A controller downloads what is missing, but helm install refuses the chart.
		isBroken := !isDownload || c.isInput()
		if isBroken && parent.name == ChartFile {
			kind = gap.MissingSubchart
		}
	}
	names = words.Distinct(names)
	n := len(names)
	message := fmt.Sprintf("%s %s %s missing from charts/",
		words.Agree(n, "subchart", "subcharts"), words.List(names), words.Agree(n, "is", "are"))
	if len(causes) > 0 {
		message += ": " + words.Some(words.Distinct(causes), 2, "and")
	}
	c.install.Fail(kind, &object.Error{File: filepath.ToSlash(parent.shown), Cause: message}, help)
}
