package startup

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/model/workload"
)

// needsOf lists what a pod waits for before it works on a site.
func (a *Analysis) needsOf(pod *placement.Pod, site *Site) []Need {
	var needs []Need
	for _, taint := range site.Taints {
		need := needLifted(taint)
		if !pod.Tolerates(taint) && !slices.Contains(needs, need) {
			needs = append(needs, need)
		}
	}
	own, known := a.ownNeeds[pod]
	if !known {
		own = a.needsAnywhere(pod)
		a.ownNeeds[pod] = own
	}
	return append(needs, own...)
}

// needsAnywhere lists what a pod waits for on every site.
func (a *Analysis) needsAnywhere(pod *placement.Pod) []Need {
	var needs []Need
	if !pod.Spec.HostNetwork {
		needs = append(needs, Need{Kind: Network})
	}
	backends, namesService := a.backendNeeds(pod)
	resolvesNames := namesService || isKnownToNeed(pod, facts.DNS) || fetchesChart(pod)
	if resolvesNames && usesClusterDNS(pod.Spec) {
		needs = append(needs, Need{Kind: ClusterDNS})
	}
	if isKnownToNeed(pod, facts.NodeAddress) || advertisesNodeAddress(pod) {
		needs = append(needs, Need{Kind: Address})
	}
	return slices.Concat(needs, backends, componentNeeds(pod), driverNeeds(pod), a.hookNeeds(pod), a.installNeeds(pod))
}

// installNeeds makes the pods of a HelmChart's chart wait for the Job that creates them.
func (a *Analysis) installNeeds(pod *placement.Pod) []Need {
	if a.installJobs[pod.InstalledBy.Long()] == nil {
		return nil
	}
	return []Need{{Kind: Installed, Key: pod.InstalledBy.Long()}}
}

func componentNeeds(pod *placement.Pod) []Need {
	var needs []Need
	for _, component := range pod.Components {
		for _, name := range component.After {
			if !pod.Is(name) {
				needs = append(needs, Need{Kind: Component, Key: name})
			}
		}
	}
	return needs
}

func driverNeeds(pod *placement.Pod) []Need {
	var needs []Need
	for _, v := range pod.Volumes {
		if claim := pod.Claims[v]; claim != nil && claim.Provisioner != "" {
			needs = append(needs, Need{Kind: Driver, Key: claim.Provisioner})
		} else if v.Source.CSI != nil {
			needs = append(needs, Need{Kind: Driver, Key: v.Source.CSI.Driver})
		}
	}
	return needs
}

// hookNeeds mirrors Helm, which creates nothing else of a release until its pre-install hooks have finished.
func (a *Analysis) hookNeeds(pod *placement.Pod) []Need {
	if pod.Owner.Origin.InCluster || isPreInstallHook(pod) {
		return nil
	}
	var needs []Need
	for _, hook := range a.hooks {
		if hook.Owner.Origin.Install == pod.Owner.Origin.Install {
			needs = append(needs, Need{Kind: Hook, Key: hook.Owner.Long()})
		}
	}
	return needs
}

// isKnownToNeed reports whether the facts say that a program of the pod needs the service.
func isKnownToNeed(pod *placement.Pod, service facts.Service) bool {
	// An installer's components run in pods that it makes later, so their needs are not its own.
	if pod.Installer {
		return false
	}
	for _, component := range pod.Components {
		if slices.Contains(component.Needs, service) {
			return true
		}
	}
	return false
}

// fetchesChart reports whether the pod is an installer that must look up a host name to get its chart.
func fetchesChart(pod *placement.Pod) bool {
	if !pod.Installer {
		return false
	}
	vars := pod.Containers[0].Vars
	if vars["REPO"] != "" {
		return true
	}
	// k3s serves its bundled charts from the API server, whose address replaces this placeholder.
	chart := vars["CHART"]
	return strings.Contains(chart, "://") && !strings.Contains(chart, "%{KUBERNETES_API}%")
}

func usesClusterDNS(spec *corev1.PodSpec) bool {
	switch spec.DNSPolicy {
	case corev1.DNSClusterFirstWithHostNet:
		return true
	case corev1.DNSClusterFirst, "":
		// On the host network, the kubelet falls back on the node's resolver.
		return !spec.HostNetwork
	default:
		return false
	}
}

// advertisesNodeAddress is true when the node's IP, which is empty before the cloud controller
// has run, is put on the command line.
func advertisesNodeAddress(pod *placement.Pod) bool {
	if pod.Provides(facts.CloudController) {
		return false
	}
	for _, c := range pod.Containers {
		for _, variable := range c.Env {
			if IsNodeAddress(variable, pod.Spec.HostNetwork) && isOnCommandLine(c, variable) {
				return true
			}
		}
	}
	return false
}

func isOnCommandLine(c *workload.Container, variable corev1.EnvVar) bool {
	reference := "$(" + variable.Name + ")"
	for _, word := range slices.Concat(c.Command, c.Args) {
		if strings.Contains(word, reference) {
			return true
		}
	}
	return false
}

// IsNodeAddress reports whether a variable holds the node's IP.
func IsNodeAddress(variable corev1.EnvVar, hostNetwork bool) bool {
	if variable.ValueFrom == nil || variable.ValueFrom.FieldRef == nil {
		return false
	}
	switch variable.ValueFrom.FieldRef.FieldPath {
	case "status.hostIP":
		return true
	case "status.podIP":
		return hostNetwork
	default:
		return false
	}
}

// backendNeeds finds the Services, other than its own, whose address or name the pod is configured with.
// It also reports whether any is given by name.
func (a *Analysis) backendNeeds(pod *placement.Pod) (needs []Need, anyByName bool) {
	for _, service := range a.services {
		byName := mentionsServiceName(pod, service.Ref)
		if !byName && !mentionsClusterIP(pod, service.Body) {
			continue
		}
		if Selects(service.Body, pod) {
			continue
		}
		needs = append(needs, Need{Kind: Backend, Key: service.Long()})
		if byName {
			anyByName = true
		}
	}
	return needs, anyByName
}

func mentionsServiceName(pod *placement.Pod, service object.Ref) bool {
	if pod.Mentions("//" + service.Name + "." + service.Namespace) {
		return true
	}
	return service.Namespace == pod.Pod.Namespace && pod.Mentions("//"+service.Name+":")
}

func mentionsClusterIP(pod *placement.Pod, service *corev1.Service) bool {
	address := service.Spec.ClusterIP
	if address == "" || address == corev1.ClusterIPNone {
		return false
	}
	return pod.Mentions("//" + address + ":")
}

// Selects reports whether the pod stands behind the Service.
func Selects(service *corev1.Service, pod *placement.Pod) bool {
	if len(service.Spec.Selector) == 0 || service.Namespace != pod.Pod.Namespace {
		return false
	}
	return labels.ValidatedSetSelector(service.Spec.Selector).Matches(labels.Set(pod.Pod.Labels))
}
