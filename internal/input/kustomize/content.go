package kustomize

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"nodefit.dev/nodefit/internal/model/object"
)

// content is the output of a build, with the way back to its files.
type content struct {
	plan *plan
	*output

	mutex sync.Mutex
	// served caches the output for more APIs.
	served map[string]*output
}

// newContent builds a plan.
func newContent(p *plan) (*content, error) {
	inputs, err := p.inputs(nil)
	if err != nil {
		return nil, err
	}
	result, err := p.build(inputs)
	if err != nil {
		return nil, err
	}
	return &content{plan: p, output: result, served: map[string]*output{}}, nil
}

// load builds a plan unless making it has failed, and fills in its install. It returns nil if there is no content.
func load(p *plan, err error) *content {
	var c *content
	if err == nil {
		c, err = newContent(p)
	}
	p.install.Reads = append(p.install.Reads, p.disk.reads()...)
	p.report(err)
	if err != nil {
		p.install.Content = nil
		return nil
	}
	p.install.Gaps = append(p.install.Gaps, c.gaps...)
	p.install.Content = c
	p.install.Incomplete = p.lacksComponent || p.retries > 0
	if p.hasUnknownValues() {
		p.install.Uncertainty = uncertainty{content: c}
	}
	return c
}

// Objects implements install.Content.
func (c *content) Objects() []*object.Object { return c.objects }

// Serving implements install.Content. Only charts differ from cluster to cluster.
func (c *content) Serving(apiVersions []string) ([]*object.Object, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	key := strings.Join(apiVersions, ",")
	if known := c.served[key]; known != nil {
		return known.objects, nil
	}
	inputs, err := c.plan.inputs(apiVersions)
	if err != nil {
		return nil, err
	}
	if slices.Equal(inputs, c.inputs) {
		return c.objects, nil
	}
	result, err := c.plan.build(inputs)
	if err != nil {
		return nil, err
	}
	if len(result.gaps) > len(c.gaps) {
		return nil, result.gaps[len(result.gaps)-1].Err()
	}
	usual := map[object.Ref]*object.Object{}
	for _, o := range c.objects {
		usual[o.Ref] = o
	}
	for i, adapted := range result.objects {
		same := usual[adapted.Ref]
		if same != nil && bytes.Equal(same.Origin.Text, adapted.Origin.Text) {
			result.objects[i] = same
		}
	}
	c.served[key] = result
	return result.objects, nil
}

// builtOf returns nil for an object of some other content.
func (c *content) builtOf(o *object.Object) *built {
	if b := c.built[o]; b != nil {
		return b
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, served := range c.served {
		if b := served.built[o]; b != nil {
			return b
		}
	}
	return nil
}
