package argocd_test

import (
	"testing"

	"nodefit.dev/nodefit/internal/input"
	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/test/remote"
)

// serve returns a server, and a request that sends every download to it.
func serve(t *testing.T) (*remote.Server, input.Request) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	server := remote.Start(t.TempDir())
	t.Cleanup(server.Close)
	mirrors, err := download.ParseMirrors([]string{"*=" + server.URL})
	must(t, err)
	downloads := cache.New(cache.Options{Dir: t.TempDir(), Fetch: true, Mirrors: mirrors})
	return server, input.Request{Helm: helm.Options{Cache: downloads}}
}

func TestWhichHelmValueWins(t *testing.T) {
	for _, c := range []struct{ want, options string }{
		{"chart", ""},
		{"b", "valueFiles: [a.yaml, /envs/b.yaml]"},
		{"b", "valueFiles: [a.yaml, b.yaml, a.yaml]"},
		{"web", "valueFiles: ['../envs/*.yaml']"},
		{"deep", "valueFiles: ['/envs/**/*.yml']"},
		{"b", "valueFiles: ['/envs/*.yaml', /envs/b.yaml]"},
		{"web", "valueFiles: ['/envs/$ARGOCD_APP_NAME.yaml']"},
		{"a", "valueFiles: [a.yaml, gone.yaml, 'gone/*'], ignoreMissingValueFiles: true"},
		{"text", "valueFiles: [a.yaml], values: 'from: text'"},
		{"object", "values: 'from: text', valuesObject: {from: object}"},
		{"chart", "values: 'from: text', valuesObject: {}"},
		{"a,b", "values: 'from: text', parameters: [{name: from, value: 'a,b'}]"},
		{`["a","b"]`, "parameters: [{name: from, value: '{a,b}'}]"},
		{"string", "parameters: [{name: from, value: string, forceString: true}, {name: from, value: typed}]"},
		{"shop$", "parameters: [{name: from, value: '$ARGOCD_APP_NAMESPACE$HOME$$'}]"},
		{"${ARGOCD_APP_REVISION}", "parameters: [{name: from, value: $ARGOCD_APP_REVISION}]"},
		{"from: a", "parameters: [{name: from, value: typed}], fileParameters: [{name: from, path: a.yaml}]"},
	} {
		t.Run(c.options, func(t *testing.T) {
			got := load(t, files{
				"root/app.yaml":   web("path: web, helm: {" + c.options + "}"),
				"web/values.yaml": "from: chart",
				"web/a.yaml":      "from: a",
				"web/b.yaml":      "from: b",
				"envs/b.yaml":     "from: b",
				"envs/web.yaml":   "from: web",
				"envs/x/y/z.yml":  "from: deep",
			}.withChart("web"))
			got.wantValues("Echo", "values.from", c.want)
			got.wantNoGaps()
		})
	}
}

func TestASourceFileMergesIntoValuesObject(t *testing.T) {
	got := load(t, files{
		"root/app.yaml":           web("path: web, helm: {valuesObject: {a: app, b: app, c: app}}"),
		"web/values.yaml":         "c: chart",
		"web/.argocd-source.yaml": "helm: {valuesObject: {b: file, c: null}}",
	}.withChart("web"))
	got.wantValues("Echo", "values", `{"a":"app","b":"file","c":"chart"}`)
}

func TestEncryptedValuesAreUnknown(t *testing.T) {
	const encrypted = "'ENC[AES256_GCM,data:c2VjcmV0,type:str]'"
	const known = `{"db":[{"password":"${DB_0__PASSWORD}","user":"web"}]}`
	for _, c := range []struct{ file, values, message string }{
		{"secret.yaml", known, "db[0].password is unknown"},
		{"secrets://secret.yaml", known, "the SOPS file web/secret.yaml"},
		{"secrets+age-import:///key.txt?secret.yaml", known, "the SOPS file web/secret.yaml"},
		{"odd.yaml", "{}", "the values in the SOPS file web/odd.yaml are unknown"},
		{"secrets://vals!refs.yaml", "{}", "secrets://vals!refs.yaml"},
		{"s3://me:pw@bucket/a.yaml", "{}", "s3://bucket/a.yaml"},
	} {
		t.Run(c.file, func(t *testing.T) {
			got := load(t, files{
				"root/app.yaml":   web("path: web, helm: {valueFiles: ['" + c.file + "']}"),
				"web/secret.yaml": "db: [{user: web, password: " + encrypted + "}]\nsops: {mac: " + encrypted + "}",
				"web/odd.yaml":    "a=b: " + encrypted,
			}.withChart("web"))
			got.wantValues("Echo", "values", c.values)
			got.wantGap(gap.UnknownValue, c.message)
		})
	}
}

func TestRemoteSources(t *testing.T) {
	server, request := serve(t)
	chart := files{"values.yaml": "from: chart", "values-prod.yaml": "from: prod"}.withChart(".")
	must(t, server.AddChart(chart.write(t, t.TempDir())))
	other := files{
		"values/web.yaml": "from: other",
		"plain/a.yaml":    "{apiVersion: example.com/v1, kind: Echo, values: {from: plain}}",
	}
	otherDir := other.withChart("charts/echo").write(t, t.TempDir())
	_, err := server.AddCommit("other", "refs/heads/main", otherDir)
	must(t, err)
	_, err = server.AddArtifact("bundle", "1.4.0", otherDir)
	must(t, err)
	server.AddFile("/values.yaml", []byte("from: url"))

	const echo = "repoURL: 'https://charts.test', chart: echo, targetRevision: 1.2.0"
	for _, c := range []struct{ want, sources string }{
		{"chart", "{" + echo + "}"},
		{"chart", "{repoURL: 'https://charts.test', chart: echo, targetRevision: 1.*}"},
		{"chart", "{repoURL: registry.test/charts, chart: echo, targetRevision: 1.2.0}"},
		{"chart", "{repoURL: 'oci://registry.test/charts', chart: echo, targetRevision: 1.2.0}"},
		{"chart", "{repoURL: 'oci://registry.test/echo', chart: echo, targetRevision: 1.2.0}"},
		{"prod", "{repoURL: 'oci://registry.test/echo', path: ., targetRevision: 1.2.0, helm: {valueFiles: [values-prod.yaml]}}"},
		{"plain", "{repoURL: 'oci://registry.test/bundle', path: plain, targetRevision: '>=1.0.0'}"},
		{"plain", "{repoURL: 'https://git.test/other', path: plain, targetRevision: HEAD}"},
		{"other", "{repoURL: 'https://git.test/other', path: charts/echo, helm: {valueFiles: [/values/web.yaml]}}"},
		{"prod", "{" + echo + ", helm: {valueFiles: [values.yaml, 'values-*.yaml']}}"},
		{"url", "{" + echo + ", helm: {valueFiles: ['https://files.test/values.yaml']}}"},
		{"other", "{" + echo + ", helm: {valueFiles: [$v/values/web.yaml]}}, {repoURL: 'https://git.test/other', ref: v}"},
		{"own", "{" + echo + ", helm: {valueFiles: [$v/own.yaml]}}, {repoURL: " + repoURL + ", ref: v, path: empty}"},
	} {
		t.Run(c.sources, func(t *testing.T) {
			checkOut(t, files{
				"root/app.yaml": application("sources: [" + c.sources + "]"),
				"own.yaml":      "from: own",
				"empty/README":  "",
			})
			got := loadWith(t, request)
			got.wantValues("Echo", "values.from", c.want)
			got.wantNoGaps()
		})
	}

	checkOut(t, files{"root/app.yaml": application("sources: [{" + echo + ", helm: {valueFiles: [$typo/a.yaml]}}, {ref: v}]")})
	loadWith(t, request).wantGap(gap.NotRendered, "no source has that ref")
}
