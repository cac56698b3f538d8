package argocd_test

import (
	"testing"

	"nodefit.dev/nodefit/internal/model/gap"
)

func kustomized(options string) files {
	return files{
		"root/app.yaml": web("path: web, kustomize: {" + options + "}"),
		"web/kustomization.yaml": `
			resources: [../base/web.yaml]
			namePrefix: own-
			commonAnnotations: {team: own}
			images: [{name: web, newName: registry.test/web, newTag: "1"}]
			replicas: [{name: web, count: 2}]
			patches: [{target: {name: web}, patch: '- {op: add, path: /spec/minReadySeconds, value: 1}'}]`,
		"base/web.yaml": `
			apiVersion: apps/v1
			kind: Deployment
			metadata: {name: web}
			spec:
			  selector: {matchLabels: {app: web}}
			  template:
			    metadata: {labels: {app: web}}
			    spec: {containers: [{name: main, image: web}]}`,
		"extra/kustomization.yaml": `
			apiVersion: kustomize.config.k8s.io/v1alpha1
			kind: Component
			commonAnnotations: {extra: "on"}`,
	}
}

func TestKustomizeOptionsEditTheKustomization(t *testing.T) {
	const (
		image    = "spec.template.spec.containers[0].image"
		selector = "spec.selector.matchLabels"
		template = "spec.template.metadata.labels"
		label    = "commonLabels: {of: $ARGOCD_APP_NAME}"
		patch    = "patches: [{target: {name: web}, patch: '- {op: replace, path: /spec/minReadySeconds, value: 2}'}]"
	)
	for _, c := range []struct{ options, path, want string }{
		{"namePrefix: a-, nameSuffix: -z", "metadata.name", "a-web-z"},
		{"namespace: other", "metadata.namespace", "other"},
		{"images: ['web:2']", image, "web:2"},
		{"images: ['web=*:2']", image, "registry.test/web:2"},
		{"images: ['web=mirror.test:5000/web:*']", image, "mirror.test:5000/web:1"},
		{"images: ['web=other@sha256:abc']", image, "other@sha256:abc"},
		{"images: ['web:$ARGOCD_APP_PROJECT_NAME']", image, "web:retail"},
		{"replicas: [{name: web, count: 5}]", "spec.replicas", "5"},
		{"replicas: [{name: web, count: '0'}]", "spec.replicas", "0"},
		{label, selector, `{"app":"web","of":"web"}`},
		{label + ", labelWithoutSelector: true", template, `{"app":"web"}`},
		{label + ", labelWithoutSelector: true", "metadata.labels.of", "web"},
		{label + ", labelWithoutSelector: true, labelIncludeTemplates: true", template + ".of", "web"},
		{label + ", labelWithoutSelector: true, labelIncludeTemplates: true", selector, `{"app":"web"}`},
		{"commonAnnotations: {of: $ARGOCD_APP_NAME}", "metadata.annotations.of", "$ARGOCD_APP_NAME"},
		{"commonAnnotations: {of: $ARGOCD_APP_NAME}, commonAnnotationsEnvsubst: true", "metadata.annotations.of", "web"},
		{"commonAnnotations: {team: new}, forceCommonAnnotations: true", "metadata.annotations.team", "new"},
		{patch, "spec.minReadySeconds", "2"},
		{"components: [../extra, ../gone], ignoreMissingComponents: true", "metadata.annotations.extra", "on"},
	} {
		t.Run(c.options, func(t *testing.T) {
			got := load(t, kustomized(c.options))
			got.wantValues("Deployment", c.path, c.want)
			got.wantNoGaps()
		})
	}
}

func TestKustomizeOptionsThatKustomizeRefuses(t *testing.T) {
	for options, message := range map[string]string{
		"images: [web]":                        "no new name, tag or digest",
		"replicas: [{name: web, count: many}]": "must be a number",
		"commonAnnotations: {team: new}":       "already sets team",
		"components: [../gone]":                "gone",
	} {
		t.Run(options, func(t *testing.T) {
			load(t, kustomized(options)).wantGap(gap.NotRendered, message)
		})
	}
}

func TestSourceFilesOverrideTheApplication(t *testing.T) {
	repo := kustomized("namePrefix: app-, nameSuffix: -app, images: ['web:app']")
	repo["web/.argocd-source.yaml"] = "{path: ignored, kustomize: {nameSuffix: -all, images: ['web:all']}}"
	repo["web/.argocd-source-web.yaml"] = "kustomize: {images: ['web:mine']}"
	repo["web/.argocd-source-other.yaml"] = "kustomize: {namePrefix: other-}"
	got := load(t, repo)
	got.wantValues("Deployment", "metadata.name", "app-web-all")
	got.wantValues("Deployment", "spec.template.spec.containers[0].image", "web:mine")
}
