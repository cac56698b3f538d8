package placement

import (
	"fmt"
	"regexp"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/model/fleet"
	"nodefit.dev/nodefit/internal/model/workload"
	"nodefit.dev/nodefit/internal/rules/rule"
)

// WrongArchitecture finds images for one processor that can land on another.
var WrongArchitecture = rule.Rule{
	Name:    "placement/wrong-architecture",
	Summary: "An image that is named for one processor can land on nodes with another.",
	Page: `A pod whose image is for amd64 ends in "exec format error" on an Arm node, and only GKE taints
those. nodefit does not look into registries, so it speaks only of images whose name or tag says
amd64, x86_64, arm64 or aarch64.

Fix (safe): adds a nodeSelector on kubernetes.io/arch. An image for several architectures is better.`,
	Check: rule.EachPod(checkWrongArchitecture),
}

var architectureInName = regexp.MustCompile(`(?:^|[-_./:])(amd64|x86_64|arm64|aarch64)(?:v8)?(?:$|[-_./:@])`)

func checkWrongArchitecture(_ *rule.Model, pod *placement.Pod) []rule.Finding {
	for _, c := range pod.Containers {
		if built := architectureOf(c.Image); built != "" {
			return checkImageArchitecture(pod, c, built)
		}
	}
	return nil
}

// architectureOf returns the architecture that an image's name or tag states, or "".
func architectureOf(image string) string {
	match := architectureInName.FindStringSubmatch(image)
	if match == nil {
		return ""
	}
	if match[1] == "arm64" || match[1] == "aarch64" {
		return "arm64"
	}
	return "amd64"
}

func checkImageArchitecture(pod *placement.Pod, c *workload.Container, built string) []rule.Finding {
	return rule.AcrossNodes(pod, pod.Reach(), func(class *fleet.Class) (rule.Finding, bool) {
		actual := class.Label(corev1.LabelArchStable)
		if !actual.Present || actual.Value == built {
			return rule.Finding{}, false
		}
		message := fmt.Sprintf("image %s is named for %s, but the pod can land on %s nodes", c.Image, built, actual.Value)
		finding := rule.OnPod(pod, rule.Warning, c.Field.To("image"), message)
		finding.Container = c.Name
		finding.Help = "use an image for several architectures, or select " + corev1.LabelArchStable + "=" + built
		edits, _ := selectLabel(pod, corev1.LabelArchStable, built)
		finding.Fix = rule.NewPodFix(pod, "keep the pods on "+built+" nodes", edits...)
		return finding, true
	})
}
