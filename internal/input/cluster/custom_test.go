package cluster

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/model/custom"
	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

const prometheuses = "/apis/monitoring.coreos.com/v1/prometheuses"

// serverWithPrometheus serves that kind, and no other of its group.
func serverWithPrometheus(list http.HandlerFunc) routes {
	server := healthyServer()
	server["/apis"] = reply(`{"groups": [{"name": "monitoring.coreos.com",
		"versions": [{"groupVersion": "monitoring.coreos.com/v1", "version": "v1"}]}]}`)
	server["/apis/monitoring.coreos.com/v1"] = reply(`{"groupVersion": "monitoring.coreos.com/v1",
		"resources": [{"name": "prometheuses", "kind": "Prometheus"}]}`)
	server[prometheuses] = list
	return server
}

func TestAnOperatorsKindIsListedOnlyWhereItIsServed(t *testing.T) {
	server := serverWithPrometheus(reply(`{"items": [{"metadata": {"name": "main"}, "spec": {"replicas": 2}}]}`))
	server["*"] = func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/apis/") {
			t.Errorf("asked for %s", r.URL.Path)
		}
		fmt.Fprint(w, `{"items": []}`)
	}
	wantEqual(t, "objects", names(stateFrom(t, server, LiveOptions{})), []string{"Node/n1", "Prometheus/main"})
	wantEqual(t, "objects", names(stateFrom(t, server, LiveOptions{NoWorkloads: true})), []string{"Node/n1"})
}

func TestAnOperatorsKindNeverCostsTheSnapshot(t *testing.T) {
	unreadable := []string{"Prometheus.monitoring.coreos.com"}
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		want   []string
	}{
		"a role that does not know it": {answer: fail(403)},
		"a CRD that has just gone":     {answer: fail(404)},
		"a broken conversion webhook":  {answer: fail(500), want: unreadable},
		"one that hangs":               {answer: hang, want: unreadable},
	} {
		t.Run(name, func(t *testing.T) {
			state := stateFrom(t, serverWithPrometheus(c.answer), LiveOptions{Timeout: 6 * time.Second})
			wantEqual(t, "Unreadable", state.Unreadable, c.want)
			wantEqual(t, "objects", names(state), []string{"Node/n1"})
		})
	}
}

func TestAnEarlySnapshotGivesARunnerSetNoDockerContainer(t *testing.T) {
	const text = `apiVersion: nodefit.dev/v1
covers: [RunnerSet]
%skind: Snapshot
---
{apiVersion: actions.summerwind.dev/v1alpha1, kind: RunnerSet, metadata: {name: a}, spec: {}}
---
{apiVersion: nodefit.dev/v1, kind: SnapshotEnd}
`
	for header, want := range map[string]int{"": 0, "keepsSwitches: true\n": 1} {
		state, err := Load([]string{"-"}, strings.NewReader(fmt.Sprintf(text, header)))
		must(t, err)
		pod := state.Objects[0].Body.(*custom.Resource).Pods[0]
		wantEqual(t, "containers under "+header, len(pod.Template.Spec.Containers), want)
	}
}

// fullTemplate and fullClaim have every field that a built-in entry reads, and secrets wherever one may stand.
const (
	fullContainer = `{"name": "own", "image": "app", "args": ["--token=hunter2"], "env": [{"name": "KEY", "value": "hunter2"}],
		"resources": {"requests": {"cpu": "2"}}, "securityContext": {"privileged": true}, "ports": [{"hostPort": 80}],
		"volumeMounts": [{"name": "data", "mountPath": "/data"}], "source": "hunter2"}`
	fullClaim = `{"metadata": {"name": "disk", "annotations": {"a": "hunter2"}}, "spec": {"storageClassName": "fast",
		"selector": {"matchLabels": {"a": "b"}}, "resources": {"requests": {"storage": "1Gi"}}}}`
	fullTemplate = `{"metadata": {"labels": {"a": "b"}, "annotations": {"a": "hunter2"}}, "spec": {
		"nodeSelector": {"pool": "a"}, "tolerations": [{"key": "a"}], "hostNetwork": true, "hostPID": true,
		"affinity": {"nodeAffinity": {}, "podAffinity": {}, "podAntiAffinity": {}}, "topologySpreadConstraints": [{}],
		"securityContext": {"runAsUser": 1, "fsGroup": 2}, "serviceAccountName": "a", "runtimeClassName": "a",
		"containers": [` + fullContainer + `], "initContainers": [` + fullContainer + `],
		"volumes": [{"name": "data", "csi": {"volumeAttributes": {"a": "hunter2"}}, "ephemeral": {"volumeClaimTemplate":
		{"spec": {"storageClassName": "fast"}}}}]}}`
)

// inventor makes up a resource that has some of the fields which an entry reads.
type inventor struct {
	*rand.Rand
	t    *testing.T
	root string
	tree field.Tree
	// junk means that some values have the wrong type.
	junk bool
}

func (v *inventor) decode(text string) field.Tree {
	tree, err := field.Decode([]byte(text))
	must(v.t, err)
	return tree
}

func (v *inventor) resolve(at, path string) string {
	if rest, found := strings.CutPrefix(path, "$."); found {
		return rest
	}
	if rest, found := strings.CutPrefix(path, "^."); found {
		return v.root + "." + rest
	}
	return at + "." + path
}

func (v *inventor) maybeSet(path string, value field.Tree) {
	if v.junk && v.IntN(8) == 0 {
		junk := []string{`"${X}"`, `"{{x}}"`, `[[], 1]`, `{"a": []}`, `-1`, `1e99999999`, `null`, `true`, `"1e99999999"`}
		value = v.decode(junk[v.IntN(len(junk))])
	}
	if v.IntN(3) > 0 {
		v.tree = withValue(v.tree, field.ParsePath(strings.ReplaceAll(path, "[]", ".0")), value)
	}
}

// withValue puts a secret beside each step of the path.
func withValue(tree field.Tree, path field.Path, value field.Tree) field.Tree {
	if len(path) == 0 {
		return value
	}
	below, _ := field.Get(tree, path[:1])
	if path[0] == "0" {
		return []field.Tree{withValue(below, path[1:], value)}
	}
	members, isMapping := tree.(map[string]field.Tree)
	if !isMapping {
		members = map[string]field.Tree{"password": "hunter2"}
	}
	members[path[0]] = withValue(below, path[1:], value)
	return members
}

func (v *inventor) addFields(at, template string, fields []facts.Field, full string) {
	if template != "" {
		fields = append([]facts.Field{{Path: template}}, fields...)
	}
	whole := v.decode(full)
	for _, f := range fields {
		keys := f.Keys
		if keys == nil {
			keys = []string{""}
		}
		for _, key := range keys {
			target := field.ParsePath(f.As + "." + key)
			if strings.Contains(f.As, "[") {
				target[2] = "0"
			}
			if value, found := field.Get(whole, target); found && f.Value == nil {
				v.maybeSet(v.resolve(at, f.Path)+"."+key, value)
			}
		}
	}
}

func (v *inventor) addCondition(at string, condition map[string][]string) {
	for _, path := range slices.Sorted(maps.Keys(condition)) {
		// A snapshot drops annotations, so no kind that it lists may depend on one.
		if strings.HasPrefix(path, "$.metadata.annotations.") {
			continue
		}
		if text := condition[path][0]; text != "*" && text != "" && text != "1" {
			v.maybeSet(v.resolve(at, path), text)
		}
	}
}

func (v *inventor) addPod(pod facts.Pod) {
	at := v.resolve(v.root, pod.At)
	v.addFields(at, pod.Template, pod.Fields, fullTemplate)
	v.addCondition(at, pod.When)
	for _, path := range pod.Replicas {
		v.maybeSet(v.resolve(at, strings.TrimSuffix(path, " - 1")), json.Number("3"))
	}
	for _, path := range pod.Unread {
		v.maybeSet(v.resolve(at, path), "hunter2")
	}
	if pod.AntiAffinity != nil {
		v.addCondition(at, pod.AntiAffinity.When)
	}
	for _, claim := range pod.Claims {
		claimAt := v.resolve(at, claim.At)
		v.addFields(claimAt, claim.Template, claim.Fields, fullClaim)
		v.addCondition(claimAt, claim.When)
	}
}

func invent(t *testing.T, kind *facts.Kind, seed uint64, junk bool) map[string]field.Tree {
	v := &inventor{Rand: rand.New(rand.NewPCG(seed, 1)), t: t, root: "spec", junk: junk}
	if kind.Root != "" {
		v.root = kind.Root
	}
	v.tree = v.decode(`{"metadata": {"name": "a", "namespace": "b", "annotations": {"a": "hunter2"}}}`)
	for _, pod := range kind.Pods {
		v.addPod(pod)
	}
	return v.tree.(map[string]field.Tree)
}

// readResource decodes the fields as an object of the kind.
func readResource(t *testing.T, kind *facts.Kind, fields map[string]field.Tree) (*custom.Resource, []byte, error) {
	fields["apiVersion"] = kind.GroupKind().Group + "/v1"
	fields["kind"] = kind.GroupKind().Kind
	text, err := json.Marshal(fields)
	must(t, err)
	objects, err := decode.Objects(object.Origin{File: "in.json", Text: text}, "")
	if err != nil {
		return nil, text, err
	}
	return objects[0].Body.(*custom.Resource), text, nil
}

// podsOf writes all that the rules can see of a resource's pods, less what the Scrubber takes from any pod.
func podsOf(t *testing.T, scrubber *Scrubber, resource *custom.Resource) string {
	var out strings.Builder
	for _, pod := range resource.Pods {
		scrubber.scrubCustomTemplate(pod.Template)
		template, err := json.Marshal(pod.Template)
		must(t, err)
		fmt.Fprintf(&out, "%s %d %v %s\n", pod.Part, pod.Replicas, pod.Unread, template)
	}
	return out.String()
}

func TestTheFilterKeepsEveryKindsPodsAndNoSecret(t *testing.T) {
	scrubber := NewScrubber(builtInFacts(t))
	for _, kind := range facts.BuiltinKinds() {
		pods := 0
		for seed := range uint64(10) {
			whole, text, err := readResource(t, kind, invent(t, kind, seed, false))
			must(t, err)
			kept, err := scrubber.scrubCustom(kind, text)
			must(t, err)
			if kept == nil {
				wantEqual(t, "pods of a dropped "+kind.Name, len(whole.Pods), 0)
				continue
			}
			filtered, keptText, err := readResource(t, kind, kept)
			must(t, err)
			if strings.Contains(string(keptText), "hunter2") {
				t.Fatalf("%s, seed %d: a secret is in %s", kind.Name, seed, keptText)
			}
			if got, want := podsOf(t, scrubber, filtered), podsOf(t, scrubber, whole); got != want {
				t.Fatalf("%s, seed %d: the filter changed the pods\nfrom %s\nto   %s", kind.Name, seed, want, got)
			}
			pods += len(whole.Pods)
		}
		if pods == 0 {
			t.Errorf("no invented %s has a pod", kind.Name)
		}
	}
}

func TestValuesOfTheWrongTypeLeakNothing(t *testing.T) {
	scrubber := NewScrubber(builtInFacts(t))
	for _, kind := range facts.BuiltinKinds() {
		for seed := range uint64(10) {
			_, text, _ := readResource(t, kind, invent(t, kind, seed, true))
			kept, err := scrubber.scrubCustom(kind, text)
			must(t, err)
			if written := fmt.Sprint(kept); strings.Contains(written, "hunter2") {
				t.Fatalf("%s, seed %d: a secret is in %s", kind.Name, seed, written)
			}
		}
	}
}
