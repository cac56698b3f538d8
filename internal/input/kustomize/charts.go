package kustomize

import (
	"nodefit.dev/nodefit/internal/model/gap"
)

func (p *plan) addCharts(l *layer) error {
	if p.spec.RefusesCharts && len(l.built.HelmCharts) > 0 {
		return l.errorf("it has helmCharts, which Flux does not render; use a HelmRelease")
	}
	for _, chart := range l.built.HelmCharts {
		p.leaveOut(chartLeftOut(l, "chart "+chart.Name+" under helmCharts"))
	}
	l.built.HelmCharts = nil
	l.built.HelmGlobals = nil
	return nil
}

func chartLeftOut(l *layer, what string) gap.Gap {
	return gap.Gap{
		Kind:    gap.NotFollowed,
		File:    l.file.Path,
		Message: what + " is not rendered",
		Help:    "have Kustomize render its helmCharts, and pipe the output to: nodefit check -",
	}
}
