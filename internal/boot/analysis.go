package boot

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/manifest"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/workload"
)

// Analysis is the outcome of starting every site.
type Analysis struct {
	Deadlocks []Deadlock
	// Stranded are taints whose lifter cannot be placed on the nodes.
	Stranded []Unlifted
	// Unseen are taints that nothing in the inputs or the target lifts.
	Unseen []Unlifted

	cluster   *fleet.Cluster
	pods      []*fit.Pod
	hooks     []*fit.Pod
	providers map[platform.Service][]*fit.Pod
	services  []manifest.Typed[*corev1.Service]
	stockDNS  *fit.Pod
	sites     []*Site
	// siteOf is where a pod that may run anywhere would meet a class.
	siteOf   map[*fleet.Class]*Site
	ownNeeds map[*fit.Pod][]Need
}

// Unlifted is a start-up taint that stays.
type Unlifted struct {
	Taint corev1.Taint
	Sites []*Site
	// Lifter is set when there is one that cannot get there.
	Lifter *fit.Pod
}

// Analyse starts the cluster on paper. Editable says which pods a cure may change.
func Analyse(cluster *fleet.Cluster, pods []*fit.Pod, editable func(*fit.Pod) bool) *Analysis {
	a := &Analysis{
		cluster: cluster, pods: pods, services: fleet.All[*corev1.Service](cluster), sites: sitesOf(cluster), stockDNS: stockDNS(cluster),
		providers: map[platform.Service][]*fit.Pod{}, siteOf: map[*fleet.Class]*Site{}, ownNeeds: map[*fit.Pod][]Need{},
	}
	for _, site := range slices.Backward(a.sites) {
		a.siteOf[site.Class] = site
	}
	for _, service := range []platform.Service{platform.CloudController, platform.CNI, platform.DNS} {
		a.providers[service] = a.where(func(p *fit.Pod) bool { return p.Provides(service) })
	}
	a.hooks = a.where(func(p *fit.Pod) bool {
		return p.Mode == workload.OneOff && !p.Owner.Origin.InCluster && p.IsHook("pre-install")
	})
	g := a.solve(nil)
	a.findUnlifted(g)
	a.findDeadlocks(g, editable)
	return a
}

// stockDNS stands for the platform's own cluster DNS, which no input shows.
func stockDNS(cluster *fleet.Cluster) *fit.Pod {
	tolerations := cluster.Platform.Startup.DNSTolerations
	if len(tolerations) == 0 || cluster.Lacks(platform.DNS) {
		return nil
	}
	deployment := &appsv1.Deployment{}
	deployment.Spec.Template.Spec = corev1.PodSpec{Tolerations: tolerations, DNSPolicy: corev1.DNSDefault}
	object := &manifest.Object{Ref: manifest.Ref{Kind: "Deployment", Namespace: "kube-system", Name: "coredns"}, Body: deployment}
	object.Origin.InCluster = true
	return fit.NewPod(workload.Expand([]*manifest.Object{object}, cluster.Facts)[0], cluster)
}

func (a *Analysis) findUnlifted(g *graph) {
	add := func(list *[]Unlifted, taint corev1.Taint, site *Site, lifter *fit.Pod) {
		i := slices.IndexFunc(*list, func(u Unlifted) bool { return u.Taint.Key == taint.Key && u.Lifter == lifter })
		if i < 0 {
			i, *list = len(*list), append(*list, Unlifted{Taint: taint, Lifter: lifter})
		}
		if !slices.Contains((*list)[i].Sites, site) {
			(*list)[i].Sites = append((*list)[i].Sites, site)
		}
	}
	for _, site := range a.sites {
		for _, taint := range site.Taints {
			root := g.need(Need{Lifted, taint.Key}, site)
			if root.unseen {
				add(&a.Unseen, taint, site, nil)
			} else if lifter := root.excludedLifter(); lifter != nil {
				add(&a.Stranded, taint, site, lifter)
			}
		}
	}
}

// excludedLifter finds the pod that would lift a taint if only it could be placed.
func (g *goal) excludedLifter() *fit.Pod {
	switch {
	case g.met || g.Kind == runsHere || g.Kind == runsSomewhere:
		return nil
	case len(g.parts) == 0:
		return g.excluded
	}
	for _, part := range g.parts {
		if lifter := part.excludedLifter(); lifter != nil {
			return lifter
		}
	}
	return nil
}
