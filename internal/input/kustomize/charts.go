package kustomize

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/kustomize/api/types"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/render"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

const inflaterKind = "HelmChartInflationGenerator"

// chart is an entry of helmCharts, or the configuration of a HelmChartInflationGenerator.
// It is rendered as in Kustomize's api/internal/builtins/HelmChartInflationGenerator.go.
type chart struct {
	types.HelmGlobals
	types.HelmChart
	Kind string `json:"kind"`

	// entry is the kustomization's field that names it, and place finds one of its own fields.
	entry field.Path
	place func(field.Path) (install.Place, bool)
}

// dir is where Kustomize looks for the chart, and would unpack it.
func (c *chart) dir() string {
	home := cmp.Or(c.ChartHome, types.HelmDefaultHome)
	if c.Repo != "" && c.Version != "" {
		return filepath.Join(home, c.Name+"-"+c.Version, c.Name)
	}
	return filepath.Join(home, c.Name)
}

// chartsUnder returns the entries of helmCharts.
func chartsUnder(k *types.Kustomization) []*chart {
	var charts []*chart
	for i, entry := range k.HelmCharts {
		c := &chart{HelmChart: entry, entry: field.Path{}.At("helmCharts", i)}
		if k.HelmGlobals != nil {
			c.HelmGlobals = *k.HelmGlobals
		}
		charts = append(charts, c)
	}
	return charts
}

// chartIn returns nil if a document configures anything else.
func chartIn(doc object.Origin) *chart {
	if !bytes.Contains(doc.Text, []byte(inflaterKind)) {
		return nil
	}
	c, err := decode.Document[chart](doc)
	if err != nil || c.Kind != inflaterKind {
		return nil
	}
	return c
}

// addCharts renders a layer's charts, and makes them resources. Kustomize itself would run the helm program.
func (p *plan) addCharts(l *layer) error {
	charts := chartsUnder(l.built)
	for _, c := range charts {
		c.Namespace = cmp.Or(c.Namespace, l.namespace())
		c.place = func(path field.Path) (install.Place, bool) { return l.placeOfChart(c.entry, path) }
	}
	l.built.HelmCharts = nil
	l.built.HelmGlobals = nil
	charts = append(charts, p.takeInflaters(l)...)
	if p.spec.RefusesCharts && len(charts) > 0 {
		return l.errorf("it has helmCharts, which Flux does not render; use a HelmRelease")
	}
	for _, c := range charts {
		if p.late {
			p.leaveOut(chartLeftOut(l, "chart "+c.Name+" under helmCharts"))
			continue
		}
		p.inflate(l, c)
	}
	return nil
}

// namespace is that of the nearest kustomization that sets one.
func (l *layer) namespace() string {
	if l.built.Namespace != "" || l.parent == nil {
		return l.built.Namespace
	}
	return l.parent.namespace()
}

func (l *layer) placeOfChart(entry, path field.Path) (install.Place, bool) {
	place, found := l.place(entry)
	if !found || place.ReadOnly != "" {
		return place, found
	}
	if !place.Spot().Exact {
		place.Path = field.Path{"helmChartInflationGenerator"}
		place.ReadOnly = "helmChartInflationGenerator is deprecated; run: kustomize edit fix"
		return place, true
	}
	place.Path = entry.To(path...)
	return place, !credential.MatchString(place.Spot().Text)
}

// takeInflaters takes the charts out of a layer's generators.
func (p *plan) takeInflaters(l *layer) []*chart {
	var charts []*chart
	kept := l.built.Generators[:0:0]
	for _, entry := range l.built.Generators {
		configurations := p.configurations(l, "generators", entry)
		var others []string
		before := len(charts)
		for i, doc := range configurations.documents() {
			c := chartIn(doc)
			if c == nil {
				others = append(others, string(doc.Text)+"\n")
				continue
			}
			c.entry = l.entryOf("generators", entry)
			c.place = func(path field.Path) (install.Place, bool) { return configurations.place(i, path) }
			charts = append(charts, c)
		}
		if len(charts) == before {
			others = []string{entry}
		}
		kept = append(kept, others...)
	}
	l.built.Generators = kept
	return charts
}

// inflate leaves out a chart that cannot be rendered, with a gap.
func (p *plan) inflate(l *layer, c *chart) {
	owner := p.ownerOf(c)
	in := &install.Install{
		ID:        p.install.ID,
		Source:    install.Source{Kind: install.Chart, Path: p.shownIn(l, c.dir()).Path},
		Namespace: cmp.Or(c.Namespace, p.install.Namespace),
		Parent:    p.install,
		Owner:     &owner,
		Drafts:    p.install.Drafts,
	}
	if err := p.render(l, c, in); err != nil {
		in.Fail(gap.NotRendered, err, "correct the entry under helmCharts")
	}
	p.disk.noteRead(in.Reads...)
	for _, g := range in.Gaps {
		p.leaveOut(c.gapIn(l, g, owner.Object.Ref))
	}
	if in.Content == nil {
		p.lacksChart = true
		return
	}
	in.Drop(c.skips)
	r := &release{source: l.newSource(c.entry), content: in.Content, uncertainty: in.Uncertainty, inflated: true}
	p.addRelease(l, r, in.Source.Path)
}

// gapIn moves a gap of the chart as a whole to its entry.
func (c *chart) gapIn(l *layer, g gap.Gap, whole object.Ref) gap.Gap {
	if g.Object != whole {
		return g
	}
	g.Object = object.Ref{}
	g.Message = "chart " + c.Name + " under helmCharts: " + g.Message
	g.File = l.file.Path
	g.Line = 0
	if place, found := c.place(field.Path{"name"}); found && !l.file.Fetched {
		g.File = place.Doc.File
		g.Line = place.Spot().Line
	}
	return g
}

func (p *plan) render(l *layer, c *chart, in *install.Install) error {
	if c.Name == "" {
		return errors.New("it has no name")
	}
	var err error
	in.Release, err = c.releaseName()
	if err != nil {
		return err
	}
	spec, err := p.findChart(l, c)
	if err != nil {
		return err
	}
	in.Values, err = p.valuesOf(l, c, *in.Owner, spec)
	if err != nil {
		return err
	}
	spec.IncludeCRDs = c.IncludeCRDs
	spec.Options = p.spec.Helm
	// The flags' values are for the charts that the user names.
	spec.Options.ValueFiles = nil
	spec.Options.Overrides = nil
	spec.Options.KubeVersion = cmp.Or(c.KubeVersion, spec.Options.KubeVersion)
	spec.Options.APIVersions = slices.Concat(spec.Options.APIVersions, c.ApiVersions)
	helm.LoadSpec(in, spec)
	return nil
}

func (c *chart) releaseName() (string, error) {
	if c.NameTemplate == "" {
		return cmp.Or(c.ReleaseName, helm.DefaultRelease), nil
	}
	if c.ReleaseName != "" {
		return "", errors.New("it has both releaseName and nameTemplate, which Helm refuses")
	}
	name, err := template.New("nameTemplate").Funcs(sprig.HermeticTxtFuncMap()).Parse(c.NameTemplate)
	if err != nil {
		// It draws on chance, the time or the environment, so no name would be the true one.
		return helm.DefaultRelease, nil //nolint:nilerr
	}
	return render.WithinLimits(func(context.Context) (string, error) {
		var text strings.Builder
		err := name.Execute(&text, nil)
		return text.String(), err
	})
}

// findChart prefers the copy beside the kustomization, as Kustomize does.
func (p *plan) findChart(l *layer, c *chart) (helm.Spec, error) {
	if err := p.checkInside(l, c.dir()); err != nil {
		return helm.Spec{}, err
	}
	dir := l.pathOf(c.dir())
	shown := p.shownIn(l, c.dir())
	// A submodule that is not checked out leaves an empty folder.
	if p.disk.exists(filepath.Join(dir, "Chart.yaml")) {
		if m, name, found := p.disk.mountOf(dir); found {
			return helm.Spec{Tree: m.tree, Name: name}, nil
		}
		return p.chartOnDisk(files.Identity(dir), shown.Path), nil
	}
	// People keep charts/ out of Git and fill it before a build, so the input need not be at fault.
	if c.Repo == "" {
		return helm.Spec{}, &gap.Error{
			Kind:    gap.NotFetched,
			Message: "it has no repo, and there is no chart at " + shown.Path,
			Help:    "put the chart there, or give the entry a repo and pass --fetch",
		}
	}
	ref := cache.ChartRef{Repository: c.Repo, Name: c.Name, Version: c.Version}
	if c.Devel && c.Version == "" {
		ref.Version = ">0.0.0-0"
	}
	item, err := p.spec.Helm.Cache.Chart(ref)
	return helm.Spec{Archive: item}, err
}

// chartOnDisk lets a chart's links and dependencies lead anywhere in its repository, or else to the charts beside it.
func (p *plan) chartOnDisk(dir, shown string) helm.Spec {
	root := cmp.Or(files.RepositoryRoot(dir), filepath.Dir(dir))
	name, _ := files.Within(dir, root)
	own := tree.Own(root, p.install.Drafts, func(identity string) { p.disk.noteRead(identity) })
	return helm.Spec{Tree: seenFrom{Tree: own, name: name, shown: shown}, Name: filepath.ToSlash(name)}
}

// seenFrom shows the files of a tree by the way to them from one folder, as the user has written that.
type seenFrom struct {
	tree.Tree
	name  string
	shown string
}

// File implements tree.Tree.
func (s seenFrom) File(name string) tree.File {
	way, _ := filepath.Rel(s.name, filepath.FromSlash(name)) // both are relative
	return tree.File{Path: filepath.Join(s.shown, way)}
}

// skips is true of what helm template leaves out under --no-hooks or --skip-tests.
func (c *chart) skips(o *object.Object) bool {
	hooks := hooksOf(o)
	if c.SkipHooks && hooks != "" {
		return true
	}
	isTest := func(hook string) bool {
		return slices.Contains([]string{"test", "test-success"}, strings.ToLower(strings.TrimSpace(hook)))
	}
	return c.SkipTests && slices.ContainsFunc(strings.Split(hooks, ","), isTest)
}

// hooksOf reads the text, because the annotations of kinds that never make pods are not decoded.
func hooksOf(o *object.Object) string {
	const annotation = "helm.sh/hook"
	if !bytes.Contains(o.Origin.Text, []byte(annotation)) {
		return ""
	}
	value, _ := field.Get(treeOfObject(o), field.Path{"metadata", "annotations", annotation})
	hooks, _ := value.(string)
	return hooks
}

func chartLeftOut(l *layer, what string) gap.Gap {
	return gap.Gap{
		Kind:    gap.NotFollowed,
		File:    l.file.Path,
		Message: what + " is not rendered",
		Help:    "have Kustomize render its helmCharts, and pipe the output to: nodefit check -",
	}
}
