package placement

import (
	"fmt"
	"regexp"

	corev1 "k8s.io/api/core/v1"

	"nodefit.dev/nodefit/internal/fit"
	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/yamledit"
)

// WrongArchitecture finds images for one processor that can land on another.
var WrongArchitecture = lint.Rule{
	Name:    "placement/wrong-architecture",
	Summary: "An image that is named for one processor can land on nodes with another.",
	Page: `A pod whose image is for amd64 ends in "exec format error" on an Arm node, and only GKE taints
those. nodefit does not look into registries, so it speaks only of images whose name or tag says
amd64, x86_64, arm64 or aarch64.

Fix (safe): adds a nodeSelector on kubernetes.io/arch. An image for several architectures is better.`,
	Check: lint.EachPod(checkWrongArchitecture),
}

var architectureInName = regexp.MustCompile(`(?:^|[-_./:])(amd64|x86_64|arm64|aarch64)(?:v8)?(?:$|[-_./:@])`)

func checkWrongArchitecture(_ *lint.Model, pod *fit.Pod) []lint.Finding {
	for _, c := range pod.Containers {
		match := architectureInName.FindStringSubmatch(c.Image)
		if match == nil {
			continue
		}
		built := map[bool]string{true: "arm64", false: "amd64"}[match[1] == "arm64" || match[1] == "aarch64"]
		return lint.Across(pod, pod.Reach(), func(class *fleet.Class) (lint.Finding, bool) {
			have := class.Label(corev1.LabelArchStable)
			finding := lint.On(pod, lint.Warning, c.Field.To("image"), fmt.Sprintf("image %s is named for %s, but the pod can land on %s nodes", c.Image, built, have.Value))
			finding.Container, finding.Help = c.Name, "use an image for several architectures, or select "+corev1.LabelArchStable+"="+built
			finding.Fix = lint.ChangePod(pod, "keep the pods on "+built+" nodes", yamledit.Set(pod.Field("nodeSelector", corev1.LabelArchStable), built))
			return finding, have.Present && have.Value != built
		})
	}
	return nil
}
