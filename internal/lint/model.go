package lint

import (
	"path"

	"nodefit.dev/nodefit/internal/boot"
	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/manifest"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/workload"
)

// Model is the inputs placed on one target. Every rule reads the same one.
type Model struct {
	*fleet.Cluster
	// Pods are the workloads being checked.
	Pods []*fit.Pod
	// Everyone adds those that already run and that no input replaces.
	Everyone []*fit.Pod
	// Previous are the workloads that the inputs replace.
	Previous []*workload.Workload
	// Chosen are all the platforms of the run; a fix must suit each.
	Chosen []*platform.Profile
	// Audit means that there are no inputs, so the cluster's own objects are checked.
	Audit bool
	// Namespace narrows an audit.
	Namespace string

	boot                 *boot.Analysis
	byHostPath, byDriver map[string][]*fit.Pod
}

// Checks reports whether findings on the object are wanted.
func (m *Model) Checks(object *manifest.Object) bool {
	if object == nil || object.Origin.InCluster != m.Audit {
		return false
	}
	return !m.Audit || m.Namespace == "" || object.Namespace == "" || object.Namespace == m.Namespace
}

// Boot is the start-up analysis, which several rules share.
func (m *Model) Boot() *boot.Analysis {
	if m.boot == nil {
		m.boot = boot.Analyse(m.Cluster, m.Everyone, func(pod *fit.Pod) bool { return m.Checks(pod.Owner) && pod.Owner.Origin.File != "" })
	}
	return m.boot
}

// EachPod makes a rule's Check of a function that looks at one pod.
func EachPod(check func(*Model, *fit.Pod) []Finding) func(*Model) []Finding {
	return func(m *Model) []Finding {
		var findings []Finding
		for _, pod := range m.Pods {
			findings = append(findings, check(m, pod)...)
		}
		return findings
	}
}

// UsersOf returns the pods that mount a host path themselves.
func (m *Model) UsersOf(hostPath string) []*fit.Pod {
	if m.byHostPath == nil {
		m.byHostPath = map[string][]*fit.Pod{}
		for _, pod := range m.Everyone {
			for _, v := range pod.Volumes {
				if v.Source.HostPath == nil || len(v.Mounts) == 0 {
					continue
				}
				key := path.Clean(v.Source.HostPath.Path)
				if users := m.byHostPath[key]; len(users) == 0 || users[len(users)-1] != pod {
					m.byHostPath[key] = append(users, pod)
				}
			}
		}
	}
	return m.byHostPath[path.Clean(hostPath)]
}

// PluginsOf returns the DaemonSets that run a CSI driver's node plugin.
func (m *Model) PluginsOf(driver string) []*fit.Pod {
	if m.byDriver == nil {
		m.byDriver = map[string][]*fit.Pod{}
		for _, pod := range m.Everyone {
			for _, name := range pod.Drivers {
				if !pod.Installer {
					m.byDriver[name] = append(m.byDriver[name], pod)
				}
			}
		}
	}
	return m.byDriver[driver]
}
