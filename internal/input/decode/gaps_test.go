package decode

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	yamlv2 "go.yaml.in/yaml/v2"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
)

func decodeOne(t *testing.T, file object.Origin) *object.Object {
	t.Helper()
	objects, err := Objects(file, "")
	if err != nil || len(objects) != 1 {
		t.Fatalf("got %d objects and %v from\n%s", len(objects), err, file.Text)
	}
	return objects[0]
}

func input(text string) object.Origin {
	return object.Origin{File: "in.yaml", Text: []byte(text)}
}

func clusterFile(text string) object.Origin {
	return object.Origin{File: "in.yaml", Text: []byte(text), InCluster: true}
}

func manifest(apiVersion, kind, rest string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: a}\n%s\n", apiVersion, kind, rest)
}

// gapLines writes each gap of a file as "kind:line: message".
func gapLines(t *testing.T, file object.Origin) string {
	t.Helper()
	objects, err := Objects(file, "")
	if err != nil {
		t.Fatalf("%v in\n%s", err, file.Text)
	}
	var lines []string
	for _, o := range objects {
		for _, g := range Gaps(o) {
			if g.File != file.File || g.Object != o.Ref || g.Help == "" {
				t.Errorf("incomplete gap: %+v", g)
			}
			lines = append(lines, fmt.Sprintf("%s:%d: %s", g.Kind, g.Line, g.Message))
		}
	}
	return strings.Join(lines, "\n")
}

func TestGroupAndKindDecideWhetherPodsGoUnjudged(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind, rest string
		want                   gap.Kind
	}{
		{"helm.toolkit.fluxcd.io/v2", "HelmRelease", "", gap.NotFollowed},
		{"kustomize.toolkit.fluxcd.io/v1", "Kustomization", "spec: {path: ./apps}", gap.NotFollowed},
		{"argoproj.io/v1alpha1", "Application", "", gap.NotFollowed},
		{"argoproj.io/v1alpha1", "ApplicationSet", "", gap.NotFollowed},
		{"operators.coreos.com/v1alpha1", "Subscription", "", gap.NotFollowed},
		{"v1", "Template", "objects: []", gap.NotFollowed},

		{"postgresql.cnpg.io/v1", "Cluster", "spec: {instances: many}", gap.UnknownKind},
		{"kafka.strimzi.io/v1", "KafkaBridge", "spec: {}", gap.UnknownKind},
		{"nvidia.com/v1", "ClusterPolicy", "", gap.UnknownKind},
		{"serving.knative.dev/v1", "Revision", "", gap.UnknownKind},
		{"gateway.networking.k8s.io/v1", "Gateway", "", gap.UnknownKind},
		{"apm.k8s.elastic.co/v1", "ApmServer", "", gap.UnknownKind},
		{"v1", "DeploymentConfig", "", gap.UnknownKind},
		{"example.com/v1", "Database", "spec: {shards: [{replicas: 2}]}", gap.UnknownKind},
		{"example.com/v1", "Database", "spec: {resources: {requests: {cpu: 1}}}", gap.UnknownKind},
		{"example.com/v1", "Policy", "spec: {image: x}", gap.UnknownKind},

		{"kustomize.config.k8s.io/v1beta1", "Kustomization", "replicas: [{name: a, count: 2}]", ""},
		{"source.toolkit.fluxcd.io/v1", "HelmChart", "spec: {chart: a}", ""},
		{"monitoring.coreos.com/v1", "Prometheus", "spec: {}", ""},
		{"kyverno.io/v1", "ClusterPolicy", "spec: {containers: []}", ""},
		{"constraints.gatekeeper.sh/v1beta1", "K8sReplicas", "spec: {replicas: 2}", ""},
		{"cert-manager.io/v1", "ClusterIssuer", "spec: {podTemplate: {}}", ""},
		{"networking.istio.io/v1", "Gateway", "", ""},
		{"gateway.networking.k8s.io/v1", "HTTPRoute", "", ""},
		{"messaging.knative.dev/v1", "Subscription", "", ""},
		{"skaffold/v4beta6", "Config", "build: {artifacts: [{image: a}]}", ""},
		{"scheduling.k8s.io/v1", "PriorityClass", "value: 1", ""},
		{"v1", "PodTemplate", "template: {spec: {containers: []}}", ""},
		{"example.com/v1", "Grant", "spec: {resources: [pods], note: '\"image\": x'}", ""},
		{"example.com/v1", "Monitor", "spec: {selector: {chart: a}, labels: {image: b}}\nstatus: {replicas: 1}", ""},
	} {
		text := manifest(c.apiVersion, c.kind, c.rest)
		text = strings.Replace(text, "{name: a}", "{name: a, labels: {chart: a}, annotations: {image: b}}", 1)
		o := decodeOne(t, input(text))
		got, _, _ := strings.Cut(gapLines(t, input(text)), ":")
		if gap.Kind(got) != c.want || o.HoldsPods != (c.want != "") {
			t.Errorf("%s %s: gap %q and HoldsPods %v, want %q", c.apiVersion, c.kind, got, o.HoldsPods, c.want)
		}
		if got := gapLines(t, clusterFile(text)); got != "" {
			t.Errorf("%s of a cluster: %s", c.kind, got)
		}
	}
}

func TestAHelmChartIsJudgedButItsChartIsNot(t *testing.T) {
	o := decodeOne(t, input(manifest("helm.cattle.io/v1", "HelmChart", "spec: {chart: traefik}")))
	gaps := Gaps(o)
	if o.HoldsPods || len(gaps) != 1 || gaps[0].Kind != gap.NotFollowed {
		t.Fatalf("HoldsPods is %v, with gaps %+v", o.HoldsPods, gaps)
	}
	if !strings.HasSuffix(gaps[0].Help, "| nodefit check -") {
		t.Errorf("the help is %q", gaps[0].Help)
	}
}

func TestTheTableOfKindsIsConsistent(t *testing.T) {
	var file kindsFile
	if err := yamlv2.UnmarshalStrict(kindsYAML, &file); err != nil {
		t.Fatal(err)
	}
	seen := map[schema.GroupKind]bool{}
	for _, entry := range slices.Concat(file.Install, file.MakePods, file.MakeNoPods) {
		if entry.Source == "" || len(entry.Groups) == 0 {
			t.Errorf("%+v lacks a source or a group", entry)
		}
		for _, key := range entry.keys() {
			if seen[key] || kubernetesGroups.Has(key.Group) || facts.BuiltinKinds().Find(key) != nil {
				t.Errorf("%s is decided in two places", key)
			}
			if strings.HasPrefix(key.Group, "*") && key.Kind != "" {
				t.Errorf("%s can never match", key)
			}
			seen[key] = true
		}
	}
	for _, entry := range file.Install {
		if entry.What == "" {
			t.Errorf("%v does not say what it installs", entry.Kinds)
		}
	}
}

func TestGapsOfACleanObjectAllocateNothing(t *testing.T) {
	o := decodeOne(t, input(cleanPod))
	if n := testing.AllocsPerRun(10, func() { Gaps(o) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestVariablesCountOnlyWhereTheyCanChangeAVerdict(t *testing.T) {
	for _, c := range []struct{ kind, rest, want string }{
		{"Pod", "spec: {nodeSelector: {pool: '${POOL:=apps}'}}", "spec.nodeSelector.pool=${POOL:=apps}"},
		{"Pod", "spec: {nodeSelector: {'${KEY}': a}}", "spec.nodeSelector.${KEY}=${KEY}"},
		{"Pod", "spec: {nodeName: '${A}-${B:=${C}}'}", "spec.nodeName=${A} spec.nodeName=${B:=${C}}"},
		{"Pod", "spec: {nodeName: '$$${A}'}", "spec.nodeName=${A}"},
		{"Pod", "spec: {nodeName: $(NODE)}", "spec.nodeName=$(NODE)"},
		{"Pod", "spec: {nodeName: '<path:kv/app#node>'}", "spec.nodeName=<path:kv/app#node>"},
		{"Pod", "spec: {hostNetwork: ${HOST}}", "spec.hostNetwork=${HOST}"},
		{"Pod", "spec: {tolerations: ${ALL}}", "spec.tolerations=${ALL}"},
		{"Pod", "spec: {volumes: [${ONE}]}", "spec.volumes[0]=${ONE}"},
		{"Pod", "spec: {volumes: [{hostPath: {path: /srv/${APP}}}]}", "spec.volumes[0].hostPath.path=${APP}"},
		{"Pod", "spec: {containers: [{resources: {limits: {cpu: ${CPU:-1}}}}]}", "spec.containers[0].resources.limits.cpu=${CPU:-1}"},
		{"PersistentVolumeClaim", "spec: {storageClassName: '${CLASS}'}", "spec.storageClassName=${CLASS}"},

		{"Pod", "spec: {nodeName: '$${A}', runtimeClassName: $B}", ""},
		{"Pod", "spec: {containers: [{image: 'a:${TAG}', command: ['${A}'], env: [{name: a, value: '${B}'}]}]}", ""},
		{"Pod", "spec: {containers: [{livenessProbe: {periodSeconds: '${N}'}}]}", ""},
		{"Pod", "spec: {containers: [{volumeMounts: [{subPathExpr: $(POD)}]}]}", ""},
		{"Pod", "spec: {volumes: [{configMap: {name: '${APP}'}}, {nfs: {server: '${NAS}'}}]}", ""},
		{"ReplicationController", "spec: {selector: {app: '${A}'}, template: {metadata: {labels: {os: '${A}'}}}}", ""},
		{"Service", "spec: {loadBalancerIP: '${IP}'}", ""},
		{"ConfigMap", "data: {replicas: '${N}'}", ""},
	} {
		var got []string
		for _, variable := range decodeOne(t, input(manifest("v1", c.kind, c.rest))).Unresolved {
			got = append(got, variable.Field.String()+"="+variable.Text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.rest, got, c.want)
		}
	}
}

func TestAnObjectDecodesWithoutTheNumbersThatAreVariables(t *testing.T) {
	text := manifest("apps/v1", "Deployment", `spec:
  replicas: ${REPLICAS}
  template:
    spec:
      securityContext: {runAsUser: ${UID}, fsGroup: 7, supplementalGroups: [${UID}, 8]}`)
	o := decodeOne(t, input(text))
	spec := o.Body.(*appsv1.Deployment).Spec
	security := spec.Template.Spec.SecurityContext
	if spec.Replicas != nil || security.RunAsUser != nil {
		t.Errorf("a variable got a value: %v", spec)
	}
	if *security.FSGroup != 7 || !slices.Equal(security.SupplementalGroups, []int64{8}) {
		t.Errorf("got %v", security)
	}
	want := "unresolved-variable:5: ${REPLICAS} and ${UID} are not replaced, so what depends on them was not judged"
	if got := gapLines(t, input(text)); got != want {
		t.Errorf("got %s", got)
	}
	if spot := Locate(o.Origin, field.ParsePath("spec.template.spec.securityContext.fsGroup")); spot.Line != 8 || spot.Column != 53 {
		t.Errorf("fsGroup is at %+v", spot)
	}
}

func TestABadValueThatIsNoVariableIsAnError(t *testing.T) {
	claim := func(size string) string {
		return manifest("v1", "PersistentVolumeClaim", "spec: {volumeName: '${A}', resources: {requests: {storage: '"+size+"'}}}")
	}
	for _, file := range []object.Origin{input(claim("lots")), input(claim("$${SIZE}")), clusterFile(claim("${SIZE}"))} {
		if _, err := Objects(file, ""); err == nil {
			t.Errorf("no error for %s", file.Text)
		}
	}
	if got := gapLines(t, clusterFile(claim("1Gi"))); got != "" {
		t.Errorf("an object of a cluster has variables: %s", got)
	}
}

func TestARepeatedKeyIsAGapOnlyIfItHidesSomething(t *testing.T) {
	pod := func(rest string) string { return manifest("v1", "Pod", rest) }
	const joined = "repeated-key:10: the key apiVersion is repeated, so the object that has it on line 1 is lost in the one after it"
	for name, c := range map[string]struct{ text, want string }{
		"two pods":           {cleanPod + pod("spec: {}"), joined},
		"then an inert kind": {cleanPod + manifest("v1", "ConfigMap", ""), joined},
		"then a custom kind": {cleanPod + manifest("example.com/v1", "Thing", "spec: {}"), joined},
		"two inert kinds": {
			manifest("v1", "Secret", "") + manifest("v1", "ConfigMap", ""),
			strings.Replace(joined, "10", "5", 1),
		},
		"nested": {
			"---\n" + pod("spec:\n  volumes: [{name: a}]\n  volumes: []"),
			"repeated-key:7: the key spec.volumes is repeated, so its earlier value on line 6 is lost and was not judged",
		},
		"JSON": {
			`{"apiVersion": "v1", "kind": "Pod", "spec": {"nodeName": "a", "nodeName": "b"}}`,
			"repeated-key:1: the key spec.nodeName is repeated, so its earlier value is lost and was not judged",
		},
		"in an item": {
			"apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Pod}\n- {apiVersion: v1, kind: Pod, spec: {nodeName: a}, spec: {}}\nkind: List\n",
			"repeated-key:4: the key spec is repeated, so its earlier value is lost and was not judged",
		},
		"equal values":   {pod("spec: {nodeName: a, nodeName: 'a'}"), ""},
		"the same twice": {cleanPod + cleanPod, ""},
		"empty at first": {pod("spec: {securityContext: {}, securityContext: {fsGroup: 1}}"), ""},
		"labels":         {"apiVersion: v1\nkind: Pod\nmetadata: {labels: {a: b, a: c}, annotations: {a: b}, annotations: {}}", ""},
		"merge":          {pod("x: &x {nodeName: a}\nspec: {<<: *x, nodeName: b}"), ""},
		"an inert kind":  {manifest("v1", "ConfigMap", "data: {a: b}\ndata: {a: c}"), ""},
	} {
		if got := gapLines(t, input(c.text)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheLastOfTwoJSONKeysWinsWhole(t *testing.T) {
	o := decodeOne(t, input(`{"apiVersion": "v1", "kind": "Pod", "spec": {"nodeName": "a"}, "spec": {"hostname": "b"}}`))
	if spec := o.Body.(*corev1.Pod).Spec; spec.NodeName != "" || spec.Hostname != "b" {
		t.Errorf("got %v", spec)
	}
}

func TestJoinedListsAndClusterFilesAreRefused(t *testing.T) {
	const nodes = "apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Node, metadata: {name: a}}\nkind: List\n"
	const empty = "apiVersion: v1\nitems: []\nkind: List\n"
	for name, c := range map[string]struct {
		file object.Origin
		want string
	}{
		"two lists":        {clusterFile(nodes + strings.Replace(nodes, "name: a", "name: b", 1)), "in.yaml:5: the key items"},
		"an empty one":     {input(nodes + empty), "in.yaml:5: the key items"},
		"a pod and a list": {input(cleanPod + empty), "in.yaml:10: the key kind"},
		"a list and a map": {clusterFile(nodes + manifest("v1", "ConfigMap", "")), "in.yaml:5: the key kind"},
		"two nodes":        {clusterFile(manifest("v1", "Node", "") + manifest("v1", "Node", "")), "in.yaml:5: the key apiVersion"},
		"JSON":             {input(`{"apiVersion": "v1", "kind": "List", "items": [{"kind": "A"}], "items": []}`), "in.yaml:1: the key items"},
	} {
		_, err := Objects(c.file, "")
		if got := fmt.Sprint(err); !strings.HasPrefix(got, c.want+" is repeated") || !strings.Contains(got, "---") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAFieldInTheWrongCaseIsNamed(t *testing.T) {
	text := manifest("v1", "Pod", "spec:\n  nodeselector: {a: b}\n  colour: red\n  volumes:\n    - hostpath: {path: /a}")
	const message = ": spec.volumes[0].hostpath is not a field, so it was not judged; the field is spelt hostPath"
	if got := gapLines(t, input(text)); got != "unknown-field:8"+message {
		t.Errorf("got %s", got)
	}
	rendered := input(text)
	rendered.Rendered = true
	if got := gapLines(t, rendered); got != "unknown-field:0"+message {
		t.Errorf("rendered: got %s", got)
	}
	// No rule reports this one, since a volume has no pod.
	if got := gapLines(t, input(manifest("v1", "PersistentVolume", "spec: {nodeaffinity: {}}"))); !strings.HasSuffix(got, "nodeAffinity") {
		t.Errorf("got %s", got)
	}
}
