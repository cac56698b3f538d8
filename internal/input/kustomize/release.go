package kustomize

import (
	"bytes"
	"fmt"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/konfig"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
)

// inputAnnotation tells which of a chart's objects a resource was. Kustomize keeps the annotations of this domain
// even when a JSON patch replaces all others.
const inputAnnotation = konfig.ConfigAnnoDomain + "/nodefit-input"

// release is a rendered chart whose objects go through Kustomize.
type release struct {
	*source
	content install.Content
	// uncertainty is nil unless the chart was rendered without some of its values.
	uncertainty install.Uncertainty
	// inflated marks a chart under helmCharts, to which Kustomize gives no namespace.
	inflated bool
	// bypasses picks the objects that do not go through Kustomize. It may be nil.
	bypasses func(*object.Object) bool
	// unfinished picks those of them that are not finished either. It may be nil.
	unfinished func(*object.Object) bool
}

// input is one object of a release.
type input struct {
	release *release
	object  *object.Object
}

// addRelease makes a chart's objects a resource of a layer.
func (p *plan) addRelease(l *layer, r *release, shown string) {
	name := p.disk.attach(l.dir, "chart.yaml", attachment{shown: shown})
	r.path = filepath.Join(l.dir, name)
	l.built.Resources = append(l.built.Resources, name)
	p.releases = append(p.releases, r)
}

func (i input) isBypassing() bool { return i.release.bypasses != nil && i.release.bypasses(i.object) }

func (i input) isUnfinished() bool {
	return i.release.unfinished != nil && i.release.unfinished(i.object)
}

// text is the object alone, even if the chart put it in a List.
func (i input) text() ([]byte, error) {
	if len(i.object.Origin.Prefix) == 0 {
		return i.object.Origin.Text, nil
	}
	return i.object.JSON()
}

// node is the object as Kustomize gets it.
func (i input) node() (*kyaml.RNode, error) {
	text, err := i.text()
	if err != nil {
		return nil, err
	}
	node, err := kyaml.Parse(string(text))
	if err != nil {
		return nil, err
	}
	if err := node.DeAnchor(); err != nil {
		return nil, err
	}
	// A mapping in flow style would have a block inside once it is annotated.
	node.YNode().Style = 0
	if !i.release.inflated {
		return node, nil
	}
	return node, node.PipeE(kyaml.SetAnnotation(konfig.HelmGeneratedAnnotation, "true"))
}

// renderedFiles returns the text of each release, by path. Each object is marked with its index.
func (p *plan) renderedFiles(inputs []input) (map[string][]byte, error) {
	texts := map[string][]byte{}
	for _, r := range p.releases {
		texts[r.path] = nil
	}
	for index, i := range inputs {
		if i.isBypassing() {
			continue
		}
		text, err := i.marked(index)
		if err != nil {
			return nil, object.FileError(i.object.Origin.File, err)
		}
		texts[i.release.path] = fmt.Appendf(texts[i.release.path], "---\n%s\n", bytes.TrimSuffix(text, []byte("\n")))
	}
	return texts, nil
}

func (i input) marked(index int) ([]byte, error) {
	node, err := i.node()
	if err != nil {
		return nil, err
	}
	if err := node.PipeE(kyaml.SetAnnotation(inputAnnotation, fmt.Sprint(index))); err != nil {
		return nil, err
	}
	text, err := node.String()
	return []byte(text), err
}

// inputs returns the objects of all releases, as they are on a cluster with more APIs.
func (p *plan) inputs(apiVersions []string) ([]input, error) {
	var inputs []input
	for _, r := range p.releases {
		objects := r.content.Objects()
		if len(apiVersions) > 0 {
			var err error
			objects, err = r.content.Serving(apiVersions)
			if err != nil {
				return nil, err
			}
		}
		for _, o := range objects {
			inputs = append(inputs, input{release: r, object: o})
		}
	}
	return inputs, nil
}
