package helm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

// Spec is a release that an object or a kustomization describes.
// Its name, namespace and values are the install's Release, Namespace and Values.
type Spec struct {
	// The chart is the folder or archive at Name in Tree, or else Archive, or else the archive in Packed.
	Tree    tree.Tree
	Name    string
	Archive cache.Item
	Packed  []byte
	// ReleaseNamespace, if set, is what templates are told. Objects that name no namespace still get the install's.
	ReleaseNamespace string
	// BuildMetadata is added to the chart's version after a +.
	BuildMetadata string
	// Defaults, if not nil, replace the chart's values.yaml. A later one wins.
	// They are names in Tree, or in the archive.
	Defaults              []string
	IgnoreMissingDefaults bool
	// IncludeCRDs adds the objects of the crds/ folders to the output.
	IncludeCRDs bool
	// CanLookUp means that the installer runs lookup against the cluster, which helm template does not.
	CanLookUp bool
	// Options has no values of its own.
	Options Options
}

// LoadSpec fills in the content and gaps of such a release, and the install's Source.Path.
// The content has the hooks too. It may be called from many goroutines.
func LoadSpec(in *install.Install, spec Spec) {
	const helpChart = "correct the chart, or name another"
	c := &chart{install: in, options: spec.Options, isNamed: true, spec: spec}
	if err := c.readSpec(); err != nil {
		in.Fail(gap.NotRendered, err, helpChart)
		return
	}
	metadata, err := c.metadata()
	if err == nil && metadata.Type == "library" {
		err = &object.Error{File: c.path(), Cause: "a library chart cannot be installed"}
	}
	if err != nil {
		in.Fail(gap.NotRendered, err, helpChart)
		return
	}
	if err := c.replaceDefaults(); err != nil {
		in.Fail(gap.NotRendered, err, "correct valuesFiles, or the file that it names")
		return
	}
	if err := c.mergeValues(); err != nil {
		in.Fail(gap.Malformed, err, "correct the values")
		return
	}
	in.Secrets = secretsOf(in.Values)
	c.reportUnknownLayers()
	if c.addDependencies(treeCharts{tree: spec.Tree, root: spec.Name}) {
		c.renderSpec()
	}
}

// readSpec reads the chart's files, and names the install after them.
func (c *chart) readSpec() (err error) {
	source := &c.install.Source
	switch spec := c.spec; {
	case spec.Tree != nil:
		source.Path = spec.Tree.File(spec.Name).Path
		c.entries, err = readTreeChart(spec.Tree, spec.Name)
	case spec.Archive.Path != "":
		source.Path = spec.Archive.Address
		c.entries, err = readDownload(spec.Archive)
	default:
		source.Path = cmp.Or(source.Path, "chart")
		c.entries, err = readPacked(source.Path, spec.Packed)
	}
	return err
}

// replaceDefaults puts the spec's files in the place of the chart's values.yaml.
func (c *chart) replaceDefaults() error {
	if c.spec.Defaults == nil {
		return nil
	}
	c.ownDefaults = []install.Layer{}
	merged := values{}
	for _, name := range c.spec.Defaults {
		layer, err := c.readDefaults(name)
		if c.spec.IgnoreMissingDefaults && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		merged, err = applyLayer(merged, layer)
		if err != nil {
			return err
		}
		c.ownDefaults = append(c.ownDefaults, layer)
	}
	replacement, _ := c.entry(ChartFile)
	replacement.name = valuesFile
	replacement.shown = replacement.shownFolder() + valuesFile
	replacement.data, _ = json.Marshal(merged) // they were read from YAML
	isReplaced := func(entry chartEntry) bool { return entry.name == valuesFile }
	c.entries = append(slices.DeleteFunc(slices.Clone(c.entries), isReplaced), replacement)
	return nil
}

func (c *chart) readDefaults(written string) (install.Layer, error) {
	name, err := tree.Join(written)
	if err != nil {
		return install.Layer{}, err
	}
	entry, found := c.entry(name)
	if c.spec.Tree != nil {
		entry, err = readTreeFile(c.spec.Tree, name)
	} else if !found {
		err = &fs.PathError{Op: "open", Path: c.path() + "/" + name, Err: fs.ErrNotExist}
	}
	if err != nil {
		return install.Layer{}, err
	}
	text, err := decode.TextOf(entry.shown, entry.data)
	return install.Layer{Path: entry.shown, Fetched: !entry.isEditable(), Text: text}, err
}

func (c *chart) renderSpec() {
	in := c.install
	c.unknown = c.findUnknown()
	rendered := c.renderOrFail()
	if rendered == nil {
		return
	}
	for _, g := range rendered.gaps {
		if c.unknown.mayExplain(g.Err()) {
			c.failUnknown("an object is not valid without", g.Err())
		} else {
			c.fail(g.Kind, g.Err(), g.Help)
		}
	}
	release := &Release{chart: c, original: rendered, current: rendered}
	in.Content = release
	if !c.unknown.isEmpty() || c.hasAssumptions() {
		in.Uncertainty = newUncertainty(release)
	}
}

func (c *chart) renderOrFail() *rendering {
	rendered, err := c.renderWithAPIs()
	if err == nil {
		return rendered
	}
	if errors.Is(err, errKubeVersion) {
		c.fail(gap.NotRendered, err, helpKubeVersion)
		return nil
	}
	if c.needsLookup(err) {
		return c.renderWithoutLookups(err)
	}
	if !c.unknown.mayExplain(err) {
		c.fail(gap.NotRendered, err, "correct the release's values, or its chart")
		return nil
	}
	rendered = c.renderWithStandIns()
	if rendered == nil {
		c.failUnknown("the chart does not render without", err)
	} else if len(c.unknown.sources) == 0 {
		// One unknown key seldom explains a failure, so the user should see it.
		c.failUnknown("the chart renders only with stand-ins for", err)
	}
	return rendered
}

func (c *chart) failUnknown(what string, cause error) {
	c.fail(gap.UnknownValue, fmt.Errorf("%s %s: %w", what, c.unknown.names(), cause), helpUnknown)
}

// fail leaves out the values of Secrets, which a chart's own messages may quote.
func (c *chart) fail(kind gap.Kind, err error, help string) {
	c.install.Fail(kind, err, help)
	added := &c.install.Gaps[len(c.install.Gaps)-1]
	added.Message = c.install.Secrets.Hide(added.Message)
}

func (c *chart) withoutSecrets(err error) error {
	g := gap.FromError(gap.NotRendered, c.path(), err, "")
	g.Message = c.install.Secrets.Hide(g.Message)
	return g.Err()
}
