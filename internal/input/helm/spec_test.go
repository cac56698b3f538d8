package helm

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

const podTemplate = `apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
  annotations: {token: {{ randAlphaNum 16 | quote }}, type: {{ kindOf .Values.count | quote }}}
spec:
  nodeName: {{ .Values.pod.node }}
  tolerations: {{ toJson .Values.tolerations }}
  containers: [{name: main, image: "example.com/web:{{ .Chart.Version }}"}]
`

var (
	nodeName    = field.Path{"spec", "nodeName"}
	tolerations = field.Path{"spec", "tolerations"}
)

// writeChart returns a folder with the chart web in it.
func writeChart(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, "web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n")
	writeFile(t, dir, "web/values.yaml", "pod: {node: default}\ntolerations: []\n")
	writeFile(t, dir, "web/templates/pod.yaml", podTemplate)
	return dir
}

func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func textOf(text string) decode.Text { return decode.Text{UTF8: []byte(text)} }

// loadWeb reads each layer's file through the drafts.
func loadWeb(t *testing.T, dir string, drafts install.Drafts, layers ...install.Layer) *install.Install {
	t.Helper()
	in := &install.Install{ID: "web", Release: "web", Drafts: drafts}
	for _, layer := range layers {
		if draft, found := drafts.Of(layer.Path); found {
			layer.Text = decode.Text{UTF8: draft.After}
		}
		in.Values = append(in.Values, layer)
	}
	LoadSpec(in, Spec{Tree: tree.Own(dir, drafts, nil), Name: "web"})
	if len(in.Objects()) != 1 {
		t.Errorf("got the gaps %v", in.Gaps)
	}
	return in
}

func TestEqualReleasesHaveTheSameText(t *testing.T) {
	dir := writeChart(t)
	installs := make([]*install.Install, 8)
	var loaders sync.WaitGroup
	for i := range installs {
		loaders.Go(func() { installs[i] = loadWeb(t, dir, nil) })
	}
	loaders.Wait()
	for _, in := range installs {
		if got, want := install.Join(in.Objects()), install.Join(installs[0].Objects()); !bytes.Equal(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestReleasesOfOneChartAreTracedAtOnce(t *testing.T) {
	dir := writeChart(t)
	writeFile(t, dir, "web/templates/writes.yaml", `{{ $_ := set .Values.pod "seen" .Values.pod.node }}`)
	var loaders sync.WaitGroup
	for i := range 16 {
		loaders.Go(func() {
			node := fmt.Sprint("node-", i%4)
			in := loadWeb(t, dir, nil, install.Layer{Text: textOf("pod: {node: " + node + "}")})
			pod := in.Objects()[0]
			if got, _ := fieldOf(pod, nodeName); got != node {
				t.Errorf("got %s, want %s", got, node)
			}
			location := in.Content.Locate([]install.Query{{Object: pod, Field: nodeName}})[0]
			if got := location.ValuesKey.String(); got != "pod.node" {
				t.Errorf("got the key %q", got)
			}
		})
	}
	loaders.Wait()
}

func TestValuesThatDifferOnlyInTypeAreRenderedApart(t *testing.T) {
	dir := writeChart(t)
	for want, layer := range map[string]install.Layer{
		"float64": {Text: textOf("count: 1")},
		"int64":   {Key: "count", Text: textOf("1")},
		"string":  {Key: "count", Text: textOf("1"), Form: install.String},
	} {
		if got := loadWeb(t, dir, nil, layer).Objects()[0].Annotations["type"]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMemoStaysWithinItsBudget(t *testing.T) {
	const size = 1 << 20
	m := newMemo(3*size+size/2, func(int) int { return size })
	computed := 0
	get := func(key byte) {
		_, _ = m.get(memoKey{key}, func() (int, error) {
			computed++
			return 0, nil
		})
	}
	// 2 has gone unused the longest when 4 needs room.
	for _, key := range []byte{1, 2, 3, 1, 4, 1, 3, 2} {
		get(key)
	}
	if computed != 5 || len(m.results) != 3 {
		t.Errorf("computed %d results, and kept %d", computed, len(m.results))
	}
}

func TestDefaultsReplaceTheChartsValues(t *testing.T) {
	dir := writeChart(t)
	writeFile(t, dir, "low.yaml", "pod: {node: low}\n")
	high := writeFile(t, dir, "high.yaml", "pod: {node: high}\n")
	in := &install.Install{Release: "web"}
	LoadSpec(in, Spec{
		Tree:                  tree.Own(dir, nil, nil),
		Name:                  "web",
		Defaults:              []string{"./low.yaml", "absent.yaml", "high.yaml"},
		IgnoreMissingDefaults: true,
		BuildMetadata:         "abc",
	})
	text := string(install.Join(in.Objects()))
	for _, want := range []string{"nodeName: high", "tolerations: null", "web:1.0.0+abc"} {
		if !strings.Contains(text, want) {
			t.Fatalf("no %q in %s; the gaps are %v", want, text, in.Gaps)
		}
	}
	if got := in.Content.Locate([]install.Query{{Object: in.Objects()[0], Field: nodeName}})[0]; got.File != high {
		t.Errorf("located in %s", got.File)
	}
}

// randomLayers returns layers of every kind that needs no object, about half of which set the pod's fields.
func randomLayers(t *testing.T, random *rand.Rand, dir string) []install.Layer {
	t.Helper()
	var layers []install.Layer
	for i := range random.IntN(5) {
		text := "other: 1\n"
		if random.IntN(2) == 0 {
			text += fmt.Sprintf("pod:\n  node: node%d\n", i)
		}
		if random.IntN(2) == 0 {
			text += fmt.Sprintf("tolerations:\n  - key: key%d\n", i)
		}
		layer := install.Layer{Path: writeFile(t, dir, fmt.Sprintf("values%d.yaml", i), text), Text: textOf(text)}
		switch random.IntN(8) {
		case 0:
			layer.Fetched = true
		case 1:
			layer.Secret = true
			layer.Text = textOf(strings.ReplaceAll(text, "key: key", "key: hidden"))
		case 2:
			layer = install.Layer{Unknown: "Secret"}
		case 3:
			layer = install.Layer{Key: "pod.node", Text: textOf("parameter")}
		}
		layers = append(layers, layer)
	}
	return layers
}

func TestEveryRewriteHasItsEffectAndTouchesOnlyOwnFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dir := writeChart(t)
	edits := []field.Edit{field.Set(nodeName, "fixed"), field.Append(tolerations, map[string]string{"key": "fixed"})}
	made := 0
	for range 150 {
		layers := randomLayers(t, random, dir)
		in := loadWeb(t, dir, nil, layers...)
		edit := object.Edit{Object: in.Objects()[0], Edit: edits[random.IntN(len(edits))]}
		ways, _ := in.Content.Rewrites([]object.Edit{edit})
		for _, way := range ways {
			drafts, err := install.Drafts(nil).Edited(way.Edits)
			if err != nil {
				t.Fatal(err)
			}
			checkDrafts(t, drafts, layers)
			before, _ := fieldOf(edit.Object, nil)
			want, _ := edit.On(before)
			want, _ = field.Get(want, edit.Path)
			got, _ := fieldOf(loadWeb(t, dir, drafts, layers...).Objects()[0], edit.Path)
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("with %+v: got %v, want %v", layers, got, want)
			}
			made++
		}
	}
	if made < 100 {
		t.Errorf("only %d rewrites were tried", made)
	}
}

func checkDrafts(t *testing.T, drafts install.Drafts, layers []install.Layer) {
	t.Helper()
	for _, draft := range drafts {
		if bytes.Contains(draft.After, []byte("hidden")) {
			t.Errorf("a Secret's value went into %s", draft.After)
		}
	}
	for _, layer := range layers {
		_, isEdited := drafts.Of(layer.Path)
		isOffLimits := layer.Fetched || layer.Secret
		if isEdited && isOffLimits {
			t.Errorf("%+v was edited", layer)
		}
	}
}
