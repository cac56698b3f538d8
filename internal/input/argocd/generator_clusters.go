package argocd

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"nodefit.dev/nodefit/internal/model/gap"
)

type clustersGenerator struct {
	Selector metav1.LabelSelector `json:"selector"`
	Values   map[string]string    `json:"values"`
	FlatList bool                 `json:"flatList"`
}

// clusters takes the cluster Secrets among the inputs to be all that there are, if there are any.
func (r *generation) clusters(g generator) ([]parameters, error) {
	spec, err := decodeGenerator[clustersGenerator](g)
	if err != nil {
		return nil, err
	}
	known := r.secrets.list(r.scope)
	slices.SortStableFunc(known, func(a, b *cluster) int { return cmp.Compare(a.name, b.name) })
	selected, incomplete := r.selectClusters(known, spec.Selector)
	if incomplete != nil {
		incomplete = g.errorf("%w", incomplete)
	}
	var sets []parameters
	for _, c := range selected {
		set := parameters{values: r.clusterValues(c), assumed: len(known) == 0}
		if err := r.addValues(g, spec.Values, &set); err != nil {
			return nil, firstError(incomplete, err)
		}
		sets = append(sets, set)
	}
	if !spec.FlatList {
		return sets, incomplete
	}
	if incomplete != nil {
		return nil, incomplete
	}
	var all []map[string]any
	for _, set := range sets {
		all = append(all, set.values)
	}
	return []parameters{{values: map[string]any{"clusters": all}}}, nil
}

func (r *generation) selectClusters(known []*cluster, selector metav1.LabelSelector) ([]*cluster, error) {
	// The local cluster needs no Secret, and without one it has no labels to select.
	takesLocal := len(selector.MatchLabels)+len(selector.MatchExpressions) == 0
	var selected []*cluster
	var incomplete error
	if len(known) == 0 {
		incomplete = missingClusters("no cluster Secret is among the inputs, so its clusters are unknown")
		// A template that reads labels was written for clusters that have a Secret.
		takesLocal = takesLocal && !r.readsClusterMetadata
	}
	for _, c := range known {
		matches, err := selects(selector, c.labels)
		if err != nil {
			return nil, err
		}
		if !matches {
			continue
		}
		if c.name == "" || c.server == "" {
			incomplete = missingClusters(fmt.Sprintf("the name or server in %s cannot be read", c.secret.Long()))
			continue
		}
		selected = append(selected, c)
	}
	// A Secret that is among the inputs twice is still one cluster.
	selected = slices.CompactFunc(selected, func(a, b *cluster) bool { return a.name == b.name })
	if takesLocal && !slices.ContainsFunc(selected, func(c *cluster) bool { return isLocal(c.address) }) {
		selected = append(selected, &cluster{name: localName, server: localServer})
	}
	return selected, incomplete
}

func missingClusters(message string) error {
	return &gap.Error{Kind: gap.NotFollowed, Message: message, Help: helpClusterSecrets}
}

// clusterValues leaves the project empty, since it is in the Secret's data.
func (r *generation) clusterValues(c *cluster) map[string]any {
	values := map[string]any{"name": c.name, "nameNormalized": normalize(c.name), "server": c.server, "project": ""}
	if c.labels == nil {
		return values
	}
	meta := map[string]any{"labels": c.labels}
	if len(c.annotations) > 0 {
		meta["annotations"] = c.annotations
	}
	r.setValue(values, "metadata", meta)
	return values
}
