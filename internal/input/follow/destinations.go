package follow

import (
	"path"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/lists"
)

// localCluster is Argo CD's name for the cluster that it runs in.
const localCluster = "in-cluster"

// byDestination splits a cluster whose controller deploys to others. The user's own inputs go to each.
// So does a cluster that holds only Applications, since it has nothing to judge alone.
func (c Cluster) byDestination() []Cluster {
	var destinations []string
	hasLocal := false
	for _, in := range c.Installs {
		isLocal := in.Destination == "" && in.Owner != nil && mayRunPods(in)
		hasLocal = hasLocal || isLocal
		if isLocal || in.Destination != "" {
			destinations = append(destinations, in.Destination)
		}
	}
	destinations = lists.Distinct(destinations)
	if len(destinations) == 1 {
		c.Paths = append(c.Paths, nameOf(destinations[0]))
	}
	if len(destinations) < 2 {
		return []Cluster{c}
	}
	var clusters []Cluster
	for _, destination := range destinations {
		isElsewhere := func(in *install.Install) bool {
			if in.Owner == nil || in.Destination == destination {
				return false
			}
			return in.Destination != "" || hasLocal
		}
		clusters = append(clusters, Cluster{
			Name:     path.Join(c.Name, nameOf(destination)),
			Paths:    slices.Concat(c.Paths, []string{c.Name, nameOf(destination)}),
			Installs: slices.DeleteFunc(slices.Clone(c.Installs), isElsewhere),
		})
	}
	return clusters
}

func mayRunPods(in *install.Install) bool {
	if in.Content == nil {
		return in.Source.Kind != install.File
	}
	return slices.ContainsFunc(in.Objects(), func(o *object.Object) bool { return o.BringsPods() && !IsOwner(o) })
}

func nameOf(destination string) string {
	if destination == "" {
		return localCluster
	}
	return strings.TrimPrefix(destination, "https://")
}
