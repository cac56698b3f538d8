package argocd_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
)

// applicationSet gives each Application a name, and the text of note as an annotation.
func applicationSet(spec, name, note string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: all, namespace: argocd}\nspec:\n" +
		indent(spec+fmt.Sprintf(`
		template:
		  metadata:
		    name: %q
		    annotations: {note: %q}
		  spec:
		    project: default
		    destination: {name: in-cluster, namespace: shop}
		    source: {repoURL: %s, path: empty}`, name, note, repoURL)) + "\n"
}

func loadSet(t *testing.T, repo files, spec, name, note string) loaded {
	t.Helper()
	all := files{"root/set.yaml": applicationSet(spec, name, note), "empty/README": ""}
	maps.Copy(all, repo)
	return load(t, all)
}

func (l loaded) wantNotes(want ...string) {
	l.t.Helper()
	l.wantValues("Application", "metadata.annotations.note", want...)
}

const goTemplate = "goTemplate: true\n"

func git(fields string) string { return "{git: {repoURL: " + repoURL + ", " + fields + "}}" }

func list(elements string) string { return "{list: {elements: [" + elements + "]}}" }

func generators(entries ...string) string { return "generators: [" + strings.Join(entries, ", ") + "]" }

func matrix(children ...string) string { return "{matrix: {" + generators(children...) + "}}" }

func merge(keys string, children ...string) string {
	return "{merge: {mergeKeys: [" + keys + "], " + generators(children...) + "}}"
}

func fleet() files {
	return files{
		"apps/Web_Shop/config.json":  `{"team": {"name": "retail"}, "ports": [80, 443]}`,
		"apps/db/config.json":        `{"team": {"name": "data"}, "ports": [5432]}`,
		"apps/db/backup/config.json": `{"team": {"name": "nested"}}`,
		"apps/.hidden/README":        "",
		"apps/README":                "",
		"lists/all.yaml":             "[{name: a}, {name: b}]",
		"lists/parts.yaml":           "parts: [{name: x}, {name: z}]",
		"root/clusters.yaml": clusterSecret("a", "env: prod", "stringData: {name: EU_1, server: 'https://eu.test'}") +
			clusterSecret("b", "env: dev", "stringData: {name: dev, server: 'https://dev.test', config: hunter2}"),
	}
}

func TestGenerators(t *testing.T) {
	const configs = "files: [{path: 'apps/*/config.json'}]"
	for title, c := range map[string]struct {
		spec, name, note string
		want             []string
	}{
		"list": {
			spec: generators(list("{id: a, values: {size: s}}, {id: b}")),
			name: "{{id}}",
			note: "{{ id }} {{values.size}}",
			want: []string{"a s", "b {{values.size}}"},
		},
		"list with Go templates": {
			spec: goTemplate + generators(list("{id: a, nested: {count: 2}}, {id: b}")),
			name: "{{ .id }}",
			note: "{{ .nested.count }} {{ dig `nested` `count` 1 . | add 1 }}",
			want: []string{"2 3", "<no value> 2"},
		},
		"selector": {
			spec: generators(`{list: {elements: [{id: a, url: 'https://a'}, {id: b, url: 'https://b'}, {id: c}]},
				  selector: {matchExpressions: [{key: url, operator: NotIn, values: ['https://b']}]}}`),
			name: "{{id}}",
			note: "{{id}}",
			want: []string{"a", "c"},
		},
		"selector on nested parameters": {
			spec: goTemplate + generators("{git: {repoURL: "+repoURL+", "+configs+"}, "+
				"selector: {matchLabels: {team.name: data}}}"),
			name: "{{ .team.name }}",
			note: "{{ .path.path }}",
			want: []string{"apps/db"},
		},
		"directories": {
			spec: generators(git("directories: [{path: 'apps/*'}], values: {up: '{{path[0]}}'}")),
			name: "{{path.basenameNormalized}}",
			note: "{{path}} {{path.basename}} {{path.basenameNormalized}} {{values.up}}",
			want: []string{"apps/Web_Shop Web_Shop web-shop apps", "apps/db db db apps"},
		},
		"an exclusion wins": {
			spec: goTemplate + generators(git(
				"directories: [{path: apps/db, exclude: true}, {path: 'apps/*'}, {path: '*/*/*'}]")),
			name: "{{ .path.basenameNormalized }}",
			note: "{{ join `+` .path.segments }}",
			want: []string{"apps+Web_Shop", "apps+db+backup"},
		},
		"a file pattern crosses folders": {
			spec: generators(git(configs)),
			name: "{{team.name}}",
			note: "{{path}} {{path.filename}} {{ports.0}}",
			want: []string{
				"apps/Web_Shop config.json 80",
				"apps/db config.json 5432",
				"apps/db/backup config.json {{ports.0}}",
			},
		},
		"excluded files": {
			spec: goTemplate + generators(git(
				"files: [{path: '**/config.json'}, {path: apps/db, exclude: true}], pathParamPrefix: at")),
			name: "{{ .team.name }}",
			note: "{{ .at.path.basename }} {{ .ports }}",
			want: []string{"Web_Shop [80 443]"},
		},
		"a file with a list": {
			spec: generators(git("files: [{path: ./lists/all.yaml}], pathParamPrefix: at")),
			name: "{{name}}",
			note: "{{name}} {{at.path}}",
			want: []string{"a lists", "b lists"},
		},
		"clusters": {
			spec: generators("{clusters: {values: {env: '{{metadata.labels.env}}'}}}"),
			name: "{{nameNormalized}}",
			note: "{{name}} {{server}} {{values.env}}",
			want: []string{
				"EU_1 https://eu.test prod",
				"dev https://dev.test dev",
				"in-cluster https://kubernetes.default.svc {{metadata.labels.env}}",
			},
		},
		"a selector drops the local cluster": {
			spec: goTemplate + generators(
				"{clusters: {selector: {matchExpressions: [{key: env, operator: NotIn, values: [prod]}]}}}"),
			name: "{{ .name }}",
			note: "{{ index .metadata.labels `gone` }}|{{ keys . | sortAlpha }}",
			want: []string{"|[metadata name nameNormalized project server]"},
		},
		"flatList": {
			spec: goTemplate + generators("{clusters: {flatList: true}}"),
			name: "one",
			note: "{{ range .clusters }}{{ .name }} {{ end }}",
			want: []string{"EU_1 dev in-cluster "},
		},
		"matrix": {
			spec: generators(matrix(list("{a: '1'}, {a: '2'}"), list("{b: x}, {b: '{{a}}'}"))),
			name: "n{{a}}{{b}}",
			note: "{{a}}{{b}}",
			want: []string{"11", "1x", "22", "2x"},
		},
		"the first of a matrix wins": {
			spec: goTemplate + generators(matrix(list("{m: {a: first}}"), list("{m: {a: second, b: second}}"))),
			name: "one",
			note: "{{ .m.a }} {{ .m.b }}",
			want: []string{"first second"},
		},
		"values of the second use either's parameters": {
			spec: goTemplate + generators(matrix(list("{env: dev}"),
				"{clusters: {selector: {matchLabels: {env: '{{ .env }}'}}, "+
					"values: {a: '{{ .env }}', b: '{{ .server }}'}}}")),
			name: "one",
			note: "{{ .values.a }} {{ .values.b }}",
			want: []string{"dev https://dev.test"},
		},
		"elementsYaml": {
			spec: goTemplate + generators(matrix(git("files: [{path: lists/parts.yaml}]"),
				"{list: {elementsYaml: '{{ toJson .parts }}'}}")),
			name: "{{ .name }}",
			note: "{{ .name }}",
			want: []string{"x", "z"},
		},
		"merge": {
			spec: generators(merge("id", list("{id: a, v: base}, {id: b, v: base}"),
				list("{id: b, v: mid}, {id: c, v: mid}"), list("{id: b, v: top}"))),
			name: "{{id}}",
			note: "{{id}} {{v}}",
			want: []string{"a base", "b top"},
		},
		"a merge changes only the matching set of a matrix": {
			spec: goTemplate + generators(merge("id",
				matrix(list("{m: {a: base, b: base}}"), list("{id: one}, {id: two}")), list("{id: two, m: {a: own}}"))),
			name: "{{ .id }}",
			note: "{{ .id }} {{ .m.a }} {{ .m.b }}",
			want: []string{"one base base", "two own base"},
		},
		"a generator's own template": {
			spec: generators(list("{id: a}"),
				"{list: {elements: [{id: b}], template: {metadata: {name: '', annotations: {note: own}}, spec: {}}}}"),
			name: "{{id}}",
			note: "{{id}}",
			want: []string{"a", "own"},
		},
		"templatePatch": {
			spec: goTemplate + generators(list("{id: a, patched: true}, {id: b}")) + `
				templatePatch: |
				  {{- if .patched }}
				  metadata: {annotations: {note: patched}}
				  {{- end }}`,
			name: "{{ .id }}",
			note: "{{ .id }}",
			want: []string{"b", "patched"},
		},
		"Argo CD's own functions": {
			spec: goTemplate + generators(list("{id: Feature/A.long_name}")),
			name: "one",
			note: "{{ normalize .id }} {{ slugify .id }} {{ slugify 12 .id }} {{ slugify 12 false .id }} " +
				"{{ (fromYaml `a: b`).a }} {{ fromYamlArray `[c]` | toYaml }}",
			want: []string{"feature-a.long-name feature-a-long-name feature-a feature-a-lo b - c"},
		},
	} {
		t.Run(title, func(t *testing.T) {
			got := loadSet(t, fleet(), c.spec, c.name, c.note)
			got.wantNotes(c.want...)
			got.wantNoGaps()
		})
	}
}

func TestNewGlobbingStaysInOneFolder(t *testing.T) {
	repo := fleet()
	repo["root/params.yaml"] = configMap("argocd-cmd-params-cm, namespace: argocd") +
		"data: {applicationsetcontroller.enable.new.git.file.globbing: 'true'}"
	got := loadSet(t, repo, generators(git("files: [{path: 'apps/*/config.json'}]")), "{{team.name}}", "{{team.name}}")
	got.wantNotes("data", "retail")
}

func numbered(key string) string {
	var elements []string
	for i := range 99 {
		elements = append(elements, fmt.Sprintf("{%s: n%d}", key, i))
	}
	return list(strings.Join(elements, ", "))
}

func TestAGeneratorThatFailsHidesNoOther(t *testing.T) {
	one := list("{a: b}")
	for title, c := range map[string]struct {
		generator string
		kind      gap.Kind
		message   string
	}{
		"network":         {"{scmProvider: {github: {}}}", gap.NotFollowed, "scmProvider generator"},
		"nested network":  {matrix(one, "{pullRequest: {}}"), gap.NotFollowed, "pullRequest generator"},
		"unknown merge":   {merge("id", list("{id: x}"), "{plugin: {}}"), gap.NotFollowed, "plugin generator"},
		"no Secrets":      {"{clusters: {selector: {matchLabels: {a: b}}}}", gap.NotFollowed, "no cluster Secret"},
		"another repo":    {"{git: {repoURL: 'https://git.test/other', files: [{path: x/y}]}}", gap.NotFetched, "other"},
		"no match":        {git("directories: [{path: 'gone/*'}]"), gap.NotFollowed, "gone/*"},
		"outside":         {git("files: [{path: '../*'}]"), gap.NotRendered, "outside the repository"},
		"empty":           {"{}", gap.NotRendered, "names no generator"},
		"a number":        {list("{id: 1}"), gap.NotRendered, "elements[0]: id must be a string"},
		"the same name":   {list("{id: good}"), gap.NotRendered, "two Applications named good"},
		"a clash":         {matrix(one, list("{a: c}")), gap.NotRendered, "different values for a"},
		"three":           {matrix(one, one, one), gap.NotRendered, "exactly two"},
		"too deep":        {matrix(one, matrix(one, matrix(one, one))), gap.NotRendered, "nested only once"},
		"equal mergeKeys": {merge("a", list("{a: b}, {a: b}"), one), gap.NotRendered, "same mergeKeys"},
		"huge": {
			matrix(matrix(numbered("a"), numbered("b")), matrix(numbered("c"), numbered("d"))),
			gap.NotFollowed, "more than the limit",
		},
	} {
		t.Run(title, func(t *testing.T) {
			got := loadSet(t, nil, generators(list("{id: good}"), c.generator), "{{id}}", "{{id}}")
			got.wantNotes("good")
			got.wantGap(c.kind, c.message)
		})
	}
}

func TestATemplateThatFailsIsAGap(t *testing.T) {
	const limit = "the limit"
	for text, message := range map[string]string{
		"{{ .gone }}":                         `map has no entry for key "gone"`,
		"{{ if }}":                            "spec.template.metadata.annotations.note",
		"{{ env `HOME` }}":                    `"env" not defined`,
		"{{ expandenv `$HOME` }}":             `"expandenv" not defined`,
		"{{ getHostByName `localhost` }}":     `"getHostByName" not defined`,
		"{{ repeat 2000000000 `x` }}":         limit,
		"{{ until 2000000000 }}":              limit,
		"{{ seq -2000000000 }}":               limit,
		"{{ range 2000000000 }}{{ end }}":     limit,
		"{{ $d := dict }}{{ set $d `d` $d }}": limit,

		"{{ range until 999 }}{{ range until 999 }}{{ range until 999 }}{{ end }}{{ end }}{{ end }}": limit,
		"{{ $s := `x` }}{{ range 99 }}{{ $s = print $s $s }}{{ end }}":                               limit,
		"{{ $l := list }}{{ range 99 }}{{ $l = list $l $l }}{{ end }}{{ toJson $l }}":                limit,
		"{{ $s := repeat 9999 `xxxxxxxxxx` }}{{ replace `x` $s $s }}":                                limit,
		"{{ printf (repeat 9999 `%999999[1]d`) 1 }}":                                                 limit,
		"{{ define `a` }}{{ template `a` }}{{ end }}{{ template `a` }}":                              "depth",
	} {
		t.Run(text, func(t *testing.T) {
			spec := goTemplate + "goTemplateOptions: [missingkey=error]\n" + generators(list("{id: a}"))
			got := loadSet(t, nil, spec, "{{ .id }}", text)
			got.wantNotes()
			kind := gap.NotRendered
			if message == limit {
				kind = gap.NotFollowed
			}
			got.wantGap(kind, message)
		})
	}
}

func TestAnUnknownTemplateOptionIsAGap(t *testing.T) {
	spec := goTemplate + "goTemplateOptions: [strict]\n" + generators(list("{id: a}"))
	loadSet(t, nil, spec, "{{ .id }}", "").wantGap(gap.Malformed, `"strict"`)
}

func TestWithoutSecretsOnlyTheLocalClusterIsKnown(t *testing.T) {
	got := loadSet(t, nil, generators("{clusters: {}}"), "{{name}}", "{{name}}")
	got.wantNotes("in-cluster")
	got.wantGap(gap.NotFollowed, "no cluster Secret")

	got = loadSet(t, nil, generators("{clusters: {}}"), "{{name}}", "{{metadata.labels.env}}")
	got.wantNotes()

	set := strings.Replace(applicationSet(generators("{clusters: {}}"), "a", ""), "empty", "'envs/{{name}}'", 1)
	for _, g := range load(t, files{"root/set.yaml": set}).AllGaps() {
		if g.Broken() {
			t.Errorf("a guess fails the run: %+v", g)
		}
	}
}

func TestOnlyAClustersAddressAndMetadataAreRead(t *testing.T) {
	repo := files{"root/clusters.yaml": `
		apiVersion: v1
		kind: Secret
		metadata:
		  name: a
		  labels: {argocd.argoproj.io/secret-type: cluster}
		  annotations: {region: eu, kubectl.kubernetes.io/last-applied-configuration: hunter2}
		stringData: {name: a, server: 'https://kubernetes.default.svc', project: hunter2, config: hunter2}
		---
		apiVersion: external-secrets.io/v1
		kind: ExternalSecret
		metadata: {name: b}
		spec:
		  target:
		    template:
		      metadata: {labels: {argocd.argoproj.io/secret-type: cluster}}
		      data: {name: b, server: 'https://b.test', config: '{{ .config }}'}
		` + clusterSecret("c", "", "stringData: {name: 'ENC[AES256_GCM,data:x]', server: 'ENC[AES256_GCM,data:y]'}")}
	got := loadSet(t, repo, goTemplate+generators("{clusters: {}}"), "{{ .name }}",
		"{{ .name }} {{ .metadata.annotations.region }} {{ toJson . | contains `hunter` }}")
	got.wantNotes("a eu false", "b <no value> false")
	got.wantGap(gap.NotFollowed, "Secret c cannot be read")
}

func TestAFieldLeadsBackToWhereItIsWritten(t *testing.T) {
	got := load(t, files{
		"empty/README":    "",
		"teams/shop.yaml": "other: x\nteam: {name: shop}",
		"root/set.yaml": `
			apiVersion: argoproj.io/v1alpha1
			kind: ApplicationSet
			metadata: {name: all}
			spec:
			  goTemplate: true
			  generators:
			  - matrix:
			      generators:
			      - list: {elements: [{size: large, twice: a}]}
			      - git: {repoURL: ` + repoURL + `, files: [{path: teams/*}]}
			      template: {metadata: {labels: {own: x}}}
			  template:
			    metadata:
			      name: '{{ .twice }}'
			      labels:
			        plain: x
			        element: '{{ .size }}'
			        file: '{{ .team.name }}'
			        mixed: 'a-{{ .other }}'
			        shared: '{{ .twice }}'
			    spec: {source: {repoURL: ` + repoURL + `, path: empty}}
			  templatePatch: |
			    metadata:
			      labels:
			    {{- if true }}
			        patched: x
			    {{- end }}`,
	})
	app := got.installed("Application")[0]
	for label, want := range map[string]string{
		"plain":   "root/set.yaml:16",
		"new":     "root/set.yaml:15",
		"own":     "root/set.yaml:11",
		"element": "root/set.yaml:9",
		"file":    "teams/shop.yaml:2",
		"mixed":   "root/set.yaml:19 read-only",
		"shared":  "root/set.yaml:9 read-only",
		"patched": "root/set.yaml:26 read-only",
	} {
		f := app.To("metadata", "labels", label)
		place, _ := f.Place()
		where := fmt.Sprintf("%s:%d", place.Doc.File, place.Spot().Line)
		if place.ReadOnly != "" {
			where += " read-only"
		}
		if where != want {
			t.Errorf("%s is at %s, want %s", label, where, want)
		}
		_, err := f.Rewrites([]field.Edit{field.Set(nil, "y")})
		if isRefused := err != nil; isRefused != (place.ReadOnly != "") {
			t.Errorf("%s: the edit gives %v, and the place says %q", label, err, place.ReadOnly)
		}
	}
}

func TestAnApplicationSetMayInstallItself(t *testing.T) {
	set := applicationSet(generators(git("directories: [{path: 'apps/*'}]")), "{{path.basename}}", "")
	set = strings.Replace(set, "path: empty", "path: '{{path}}'", 1)
	got := load(t, files{"root/set.yaml": set, "apps/argocd/set.yaml": set, "apps/web/pod.yaml": pod("name: web")})
	got.wantValues("Pod", "metadata.name", "web")
	got.wantNoGaps()
}

func TestTheChartOfUnknownApplicationsIsNotJudgedWithItsDefaults(t *testing.T) {
	f := files{"root/set.yaml": `
		apiVersion: argoproj.io/v1alpha1
		kind: ApplicationSet
		metadata: {name: previews}
		spec:
		  generators: [{pullRequest: {github: {}}}]
		  template:
		    metadata: {name: '{{branch}}'}
		    spec:
		      source: {repoURL: ` + repoURL + `, path: root/web, helm: {values: 'host: {{branch}}'}}`}
	f.withChart("root/web")["root/web/templates/needs.yaml"] = `{{ required "set host" .Values.host }}`
	load(t, f).wantGap(gap.NotFollowed, "pullRequest")
}
