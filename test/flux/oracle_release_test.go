package flux

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/chartutil"
	fluxkustomize "github.com/fluxcd/pkg/kustomize"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"nodefit.dev/nodefit/test/remote"
)

// charts serves some versions of the chart, and lets helm choose among them.
type charts struct {
	server *remote.Server
	home   string
	pulled map[string]pulledChart
}

type pulledChart struct {
	dir string
	// digest is that of the manifest, for a chart from a registry.
	digest string
}

func newCharts(t *testing.T, server *remote.Server) *charts {
	for _, version := range []string{"1.0.0", "1.10.0", "1.4.0", "2.0.0", "3.0.0-rc.1"} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS("testdata/chart")))
		setVersion(t, dir, version)
		must(t, server.AddChart(dir))
	}
	return &charts{server: server, home: t.TempDir(), pulled: map[string]pulledChart{}}
}

var (
	versionLine = regexp.MustCompile(`(?m)^version: (.*)$`)
	digestLine  = regexp.MustCompile(`Digest: sha256:(\w+)`)
)

// setVersion takes ${1} for the old version.
func setVersion(t *testing.T, chartDir, version string) {
	file := filepath.Join(chartDir, "Chart.yaml")
	text, err := os.ReadFile(file)
	must(t, err)
	must(t, os.WriteFile(file, versionLine.ReplaceAll(text, []byte("version: "+version)), 0o644))
}

func (c *charts) helm(args ...string) *exec.Cmd {
	cmd := exec.Command("helm", args...)
	cmd.Env = []string{"HOME=" + c.home}
	return cmd
}

func (c *charts) pull(t *testing.T, fromRegistry bool, version string) pulledChart {
	args := []string{"web", "--repo", c.server.URL}
	if fromRegistry {
		args = []string{"oci://" + c.server.Host() + "/charts/web", "--plain-http"}
	}
	key := fmt.Sprint(args, version)
	if known, found := c.pulled[key]; found {
		return known
	}
	dir := filepath.Join(c.home, fmt.Sprint("pulled", len(c.pulled)))
	args = append([]string{"pull", "--untar", "--untardir", dir, "--version", version}, args...)
	said, err := c.helm(args...).CombinedOutput()
	if err != nil {
		t.Fatalf("helm pull: %v\n%s", err, said)
	}
	chart := pulledChart{dir: filepath.Join(dir, "web")}
	if digest := digestLine.FindSubmatch(said); digest != nil {
		chart.digest = string(digest[1])
	}
	c.pulled[key] = chart
	return chart
}

type chartSpec struct {
	Chart, Version string
	SourceRef      sourceReference
	ValuesFiles    []string
}

type releaseSpec struct {
	Chart                        struct{ Spec chartSpec }
	ChartRef                     sourceReference
	ReleaseName, TargetNamespace string
	Values                       fields
	ValuesFrom                   []meta.ValuesReference
	PostRenderers                []struct{ Kustomize fields }
	PostRenderStrategy           string
	CommonMetadata               commonMetadata
	Test                         struct{ Enable bool }
	Install                      struct {
		DisableHooks bool
		CRDs         string
	}
}

func (o *oracle) reconcileRelease(release *unstructured.Unstructured) {
	var spec releaseSpec
	o.convert(release.Object["spec"], &spec)
	namespace := cmp.Or(spec.TargetNamespace, release.GetNamespace())
	values, err := chartutil.ChartValuesFromReferences(o.t.Context(), logr.Discard(), o, release.GetNamespace(),
		spec.Values, spec.ValuesFrom...)
	must(o.t, err)

	cmd := o.charts.helm("template", releaseName(release, spec), o.chartOf(spec), "--namespace", namespace, "--values", "-")
	if spec.Install.CRDs != "Skip" {
		cmd.Args = append(cmd.Args, "--include-crds")
	}
	cmd.Stdin = strings.NewReader(o.repo.yaml(values))

	var objects, postRendered []*unstructured.Unstructured
	for _, document := range documentsOf(output(o.t, cmd)) {
		u := parse(o.t, document)
		event := u.GetAnnotations()["helm.sh/hook"]
		switch {
		case event == "test" && !spec.Test.Enable:
		case strings.Contains(event, "install") && spec.Install.DisableHooks:
		case event != "" && spec.PostRenderStrategy == "nohooks":
			objects = append(objects, u)
		case u.GetKind() == "CustomResourceDefinition":
			// The controller applies crds/ by itself.
			o.apply(u)
		default:
			postRendered = append(postRendered, u)
		}
	}
	for _, u := range append(objects, o.postRender(postRendered, spec)...) {
		u.SetNamespace(cmp.Or(u.GetNamespace(), namespace))
		o.apply(u)
	}
}

func releaseName(release *unstructured.Unstructured, spec releaseSpec) string {
	name := cmp.Or(spec.ReleaseName, strings.TrimPrefix(spec.TargetNamespace+"-"+release.GetName(), "-"))
	if len(name) > 53 {
		sum := sha256.Sum256([]byte(name))
		return fmt.Sprintf("%.40s-%x", name, sum[:6])
	}
	return name
}

// chartOf returns a new folder with the release's chart.
func (o *oracle) chartOf(spec releaseSpec) string {
	switch ref := spec.ChartRef; ref.Kind {
	case "ExternalArtifact":
		return filepath.Join(o.artifact(ref), "web")
	case "OCIRepository":
		var source sourceSpec
		o.specOf(ref.Kind, ref.Name, &source)
		chart := o.charts.pull(o.t, true, cmp.Or(source.Ref.Semver, source.Ref.Tag))
		dir := o.t.TempDir()
		o.cp(chart.dir+"/.", dir)
		setVersion(o.t, dir, "${1}+"+chart.digest[:12])
		return dir
	case "HelmChart":
		o.specOf(ref.Kind, ref.Name, &spec.Chart.Spec)
	}
	return o.buildChart(spec.Chart.Spec)
}

func (o *oracle) buildChart(chart chartSpec) string {
	var root, dir string
	if chart.SourceRef.Kind == "HelmRepository" {
		var source sourceSpec
		o.specOf(chart.SourceRef.Kind, chart.SourceRef.Name, &source)
		root = o.t.TempDir()
		dir = root
		o.cp(o.charts.pull(o.t, source.Type == "oci", cmp.Or(chart.Version, "*")).dir+"/.", dir)
	} else {
		root = o.artifact(chart.SourceRef)
		dir = filepath.Join(root, chart.Chart)
	}
	var files []string
	for _, name := range chart.ValuesFiles {
		files = append(files, filepath.Join(root, name))
	}
	if len(files) > 0 {
		o.mergeFiles(filepath.Join(dir, "values.yaml"), files...)
	}
	return dir
}

// postRender has each pass built as a Kustomization, whose patches and images are the same fields.
func (o *oracle) postRender(objects []*unstructured.Unstructured, spec releaseSpec) []*unstructured.Unstructured {
	for _, pass := range spec.PostRenderers {
		dir := o.t.TempDir()
		for i, u := range objects {
			o.repo.write(dir, fmt.Sprint(i, ".yaml"), u.Object)
		}
		ks := unstructured.Unstructured{Object: fields{"spec": pass.Kustomize}}
		_, err := fluxkustomize.NewGenerator(dir, ks).WriteFile(dir)
		must(o.t, err)
		built, err := fluxkustomize.SecureBuild(dir, dir, false)
		must(o.t, err)
		objects = nil
		for _, resource := range built.Resources() {
			objects = append(objects, parse(o.t, resource.MustYaml()))
		}
	}
	for _, u := range objects {
		o.addMetadata(u, spec.CommonMetadata)
	}
	return objects
}
