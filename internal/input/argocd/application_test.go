package argocd_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/input"
	"nodefit.dev/nodefit/internal/model/gap"
)

func TestTheFolderChoosesTheToolUnlessTheSourceDoes(t *testing.T) {
	for name, c := range map[string]struct {
		source  string
		without []string
		want    string
	}{
		"a kustomization comes first": {source: "path: web", want: "built"},
		"then a chart":                {source: "path: web", without: []string{"kustomization.yaml"}, want: "rendered"},
		"then plain files": {
			source:  "path: web",
			without: []string{"kustomization.yaml", "Chart.yaml"},
			want:    "plain",
		},
		"a helm block":                   {source: "path: web, helm: {releaseName: x}", want: "rendered"},
		"a directory block":              {source: "path: web, directory: {include: 'p*'}", want: "plain"},
		"empty blocks choose nothing":    {source: "path: web, helm: {}, directory: {recurse: false}", want: "built"},
		"a path may be spelt in any way": {source: "path: ./root/../web/", want: "built"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := files{
				"root/app.yaml":          web(c.source),
				"web/kustomization.yaml": "resources: [k/a.yaml]",
				"web/k/a.yaml":           configMap("built"),
				"web/Chart.yaml":         "{apiVersion: v2, name: web, version: 1.0.0}",
				"web/templates/a.yaml":   configMap("rendered"),
				"web/plain.yaml":         configMap("plain"),
			}
			for _, name := range c.without {
				delete(repo, "web/"+name)
			}
			got := load(t, repo)
			got.wantValues("ConfigMap", "metadata.name", c.want)
			got.wantNoGaps()
		})
	}
}

func TestDirectorySource(t *testing.T) {
	for options, want := range map[string]string{
		"":                                      "a b c",
		"recurse: true":                         "a b c deep hidden",
		"recurse: true, include: '*.yaml'":      "a deep hidden",
		"recurse: true, exclude: '{.*,*.json}'": "a b deep",
		"recurse: true, include: 'sub/*', exclude: '*deep*'": "",
		"disableExtensionFilter: true, include: '*.txt'":     "text",
	} {
		t.Run(options, func(t *testing.T) {
			got := load(t, files{
				"root/app.yaml":         web("path: web, directory: {" + options + "}"),
				"web/a.yaml":            "\ufeff" + strings.ReplaceAll(configMap("a"), "\n", "\r\n"),
				"web/b.yml":             configMap("b"),
				"web/c.json":            `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}}`,
				"web/d.txt":             configMap("text"),
				"web/values.yaml":       "replicas: 3",
				"web/skipped.yaml":      "# +argocd:skip-file-rendering\n" + configMap("skipped"),
				"web/sub/sub/deep.yaml": configMap("deep"),
				"web/.hidden/a.yaml":    configMap("hidden"),
			})
			got.wantValues("ConfigMap", "metadata.name", strings.Fields(want)...)
			got.wantNoGaps()
		})
	}
}

func TestOneFileOfADirectoryHidesNoOther(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		kind    gap.Kind
		message string
	}{
		"bad.yaml":  {configMap("bad") + "data: [", gap.Malformed, "invalid YAML"},
		"a.jsonnet": {"{}", gap.OtherTool, "Jsonnet of web/a.jsonnet"},
	} {
		t.Run(name, func(t *testing.T) {
			got := load(t, files{
				"root/app.yaml": web("path: web"),
				"web/good.yaml": configMap("good"),
				"web/" + name:   c.text,
			})
			got.wantValues("ConfigMap", "metadata.name", "good")
			got.wantGap(c.kind, c.message)
		})
	}
}

func TestALinkCannotLeaveTheRepository(t *testing.T) {
	outside := files{"a.yaml": configMap("outside")}.write(t, t.TempDir())
	checkOut(t, files{"root/app.yaml": web("path: web"), "web/good.yaml": configMap("good")})
	must(t, os.Symlink(outside+"/a.yaml", "web/out.yaml"))
	must(t, os.Symlink("nowhere", "web/dangling.yaml"))
	got := loadWith(t, input.Request{})
	got.wantValues("ConfigMap", "metadata.name", "good")
	got.wantGap(gap.Unreadable, "outside the repository")
}

func TestASourceThatCannotBeReadIsAGap(t *testing.T) {
	for source, c := range map[string]struct {
		kind    gap.Kind
		message string
	}{
		"path: gone":                     {gap.Unreadable, "its path gone does not exist"},
		"path: gone, targetRevision: v1": {gap.NotFollowed, "may be in v1"},
		"path: ../up":                    {gap.NotRendered, "leads outside the repository"},
		"path: /web":                     {gap.NotRendered, "is absolute"},
		"path: web/Chart.yaml":           {gap.NotRendered, "must be a folder"},
		"path: 'envs/${ENV}'":            {gap.UnresolvedVariable, "${ENV}"},
		"path: web, targetRevision: 1.2": {gap.Malformed, "spec.source: targetRevision must be a string"},
		"path: web, plugin: {}":          {gap.OtherTool, "plugin"},
		"chart: web":                     {gap.NotFetched, "not in the cache"},

		"path: web, helm: {values: {a: b}}":                         {gap.Malformed, "helm.values must be a string"},
		"path: web, helm: {valueFiles: [gone.yaml]}":                {gap.Unreadable, "web/gone.yaml does not exist"},
		"path: web, helm: {valueFiles: ['*.yml']}":                  {gap.Unreadable, "web/*.yml"},
		"path: web, helm: {valueFiles: [../../up.yaml]}":            {gap.NotRendered, "leads outside the repository"},
		"path: web, helm: {valueFiles: [/.git/config]}":             {gap.Unreadable, "outside the repository"},
		"path: web, helm: {kubeVersion: next}":                      {gap.NotRendered, "next"},
		"path: web, helm: {values: x}, kustomize: {namePrefix: a-}": {gap.NotRendered, "helm and kustomize"},
	} {
		t.Run(source, func(t *testing.T) {
			load(t, files{"root/app.yaml": web(source)}.withChart("web")).wantGap(c.kind, c.message)
		})
	}
}

func TestOfEqualObjectsTheLastWins(t *testing.T) {
	got := load(t, files{
		"root/app.yaml": application(`
			destination: {name: in-cluster, namespace: shop}
			source: {repoURL: ` + repoURL + `, path: ignored}
			sources:
			- {repoURL: ` + repoURL + `, path: first}
			- {repoURL: ` + repoURL + `, ref: lends}
			- {repoURL: ` + repoURL + `, path: second}`),
		"top.yaml":       pod("name: top, labels: {from: top}"),
		"ignored/a.yaml": pod("name: ignored, labels: {from: ignored}"),
		"first/a.yaml":   pod("name: a, labels: {from: replaced}"),
		"first/b.yaml":   pod("name: a, namespace: other, labels: {from: elsewhere}"),
		"second/a.yaml":  pod("name: a, labels: {from: earlier}"),
		"second/b.yaml":  pod("name: a, namespace: shop, labels: {from: last}"),
		"second/c.yaml":  pod("generateName: job-, labels: {from: one}") + pod("generateName: job-, labels: {from: two}"),
	})
	got.wantValues("Pod", "metadata.labels.from", "elsewhere", "last", "one", "two")
	got.wantNoGaps()
}

func TestTheHydratorsDrySourceIsRead(t *testing.T) {
	got := load(t, files{
		"root/app.yaml": application(`
			destination: {name: in-cluster, namespace: shop}
			sourceHydrator:
			  drySource: {repoURL: ` + repoURL + `, path: web, helm: {releaseName: dry}}
			  syncSource: {targetBranch: hydrated, path: out}`),
	}.withChart("web"))
	got.wantValues("Echo", "metadata.name", "dry")
}

func TestHooksThatNeverRunAreLeftOut(t *testing.T) {
	for annotations, isApplied := range map[string]bool{
		"argocd.argoproj.io/hook: PreSync":                          true,
		"argocd.argoproj.io/hook: PostDelete":                       true,
		"argocd.argoproj.io/hook: 'Skip, Sync'":                     true,
		"argocd.argoproj.io/hook: Skip":                             false,
		"argocd.argoproj.io/hook: Never":                            false,
		"argocd.argoproj.io/hook: Skip, helm.sh/hook: pre-install":  false,
		"argocd.argoproj.io/hook: PostSync, helm.sh/hook: test":     true,
		"helm.sh/hook: 'pre-rollback,pre-upgrade'":                  true,
		"helm.sh/hook: pre-delete":                                  true,
		"helm.sh/hook: crd-install":                                 true,
		"helm.sh/hook: test":                                        false,
		"helm.sh/hook: post-rollback":                               false,
		"helm.sh/hook-weight: '1', argocd.argoproj.io/sync-wave: a": true,
	} {
		t.Run(annotations, func(t *testing.T) {
			metadata := "name: a, annotations: {" + annotations + "}"
			got := load(t, files{
				"root/app.yaml": web("path: web"),
				"web/a.yaml":    pod(metadata),
				"web/b.yaml":    "{apiVersion: example.com/v1, kind: Other, metadata: {" + metadata + "}}",
			})
			for _, kind := range []string{"Pod", "Other"} {
				if applied := len(got.installed(kind)) == 1; applied != isApplied {
					t.Errorf("%s is applied: %t", kind, applied)
				}
			}
		})
	}
}

func TestCreateNamespaceLabelsTheNamespace(t *testing.T) {
	const managed = "managedNamespaceMetadata: {labels: {level: managed}}"
	for name, c := range map[string]struct {
		policy, own string
		want        []string
	}{
		"with labels":        {policy: "syncOptions: [CreateNamespace=true], " + managed, want: []string{"managed"}},
		"with no labels":     {policy: "syncOptions: [CreateNamespace=true]"},
		"without the option": {policy: managed},
		"beside a manifest": {
			policy: "syncOptions: [CreateNamespace=true], " + managed,
			own:    "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {level: own}}}",
			want:   []string{"own"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := load(t, files{
				"root/app.yaml": web("path: web") + "  syncPolicy: {" + c.policy + "}",
				"web/a.yaml":    c.own,
			})
			got.wantValues("Namespace", "metadata.labels.level", c.want...)
			got.wantNoGaps()
		})
	}
}

func clusterSecret(name, labels, data string) string {
	return "---\napiVersion: v1\nkind: Secret\n" +
		"metadata: {name: " + name + ", labels: {argocd.argoproj.io/secret-type: cluster, " + labels + "}}\n" + data + "\n"
}

func TestAClusterHasOneNameHoweverItIsSpelt(t *testing.T) {
	secrets := clusterSecret("a", "", "stringData: {name: prod, server: 'https://prod.test'}") +
		clusterSecret("b", "", "data: {name: ZGV2, server: aHR0cHM6Ly9kZXYudGVzdA==}") +
		clusterSecret("c", "", "stringData: {name: hub, server: 'https://kubernetes.default.svc'}")
	for destination, want := range map[string]string{
		"name: in-cluster":                         "",
		"server: 'https://kubernetes.default.svc'": "",
		"name: hub":                                "",
		"name: prod":                               "prod",
		"server: 'https://PROD.test:443/'":         "prod",
		"server: 'https://dev.test'":               "dev",
		"server: 'https://me:pw@other.test:6443'":  "other.test:6443",
	} {
		t.Run(destination, func(t *testing.T) {
			got := load(t, files{
				"root/secrets.yaml": secrets,
				"root/app.yaml": application(`
					destination: {` + destination + `}
					source: {repoURL: ` + repoURL + `, path: web}`),
				"web/a.yaml": pod("name: a"),
			})
			if name := got.installed("Pod")[0].Install.Destination; name != want {
				t.Errorf("got %q, want %q", name, want)
			}
		})
	}
}

func TestTheDestinationsNamespaceFillsOnlyWhatHasNone(t *testing.T) {
	repo := files{
		"root/app.yaml":        web("path: web, helm: {namespace: told}"),
		"web/templates/a.yaml": pod("name: a") + pod("name: b, namespace: '{{ .Release.Namespace }}'"),
	}
	var namespaces []string
	for _, f := range load(t, repo.withChart("web")).installed("Pod") {
		namespaces = append(namespaces, f.Object.Namespace)
	}
	if want := []string{"shop", "told"}; !slices.Equal(namespaces, want) {
		t.Errorf("got %q, want %q", namespaces, want)
	}
}

func TestAFileMayBeInTheRepositoryThatWasGuessed(t *testing.T) {
	app := strings.Replace(web("path: web, helm: {valueFiles: [prod.yaml]}"), repoURL, "https://git.test/other.git", 1)
	load(t, files{"root/app.yaml": app}.withChart("web")).wantGap(gap.NotFollowed, "may be in https://git.test/other.git")
}

func TestAChartWhoseValuesAreNotFetchedIsNotJudgedWithItsDefaults(t *testing.T) {
	f := files{"root/app.yaml": web("path: root/web, helm: {valueFiles: ['https://values.test/web.yaml']}")}
	f.withChart("root/web")["root/web/templates/needs.yaml"] = `{{ required "set host" .Values.host }}`
	load(t, f).wantGap(gap.NotFetched, "values.test")
}
