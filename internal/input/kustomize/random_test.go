package kustomize_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
)

// overlays writes a random stack of kustomizations over two Pods. Each value that it writes is unlike any other.
type overlays struct {
	*rand.Rand
	repository *repository
	values     int
	// prefix is what the layers so far have put before the Pods' names.
	prefix string
}

func (g *overlays) value() string {
	g.values++
	return fmt.Sprintf("value%d", g.values)
}

func (g *overlays) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *overlays) pod(name string) string {
	const format = `apiVersion: v1
kind: Pod
metadata:
  name: %s
spec:
  hostname: %s
  tolerations:
    - key: %s
  containers:
    - name: first
      image: %s
    - name: second
      image: %s
`
	return fmt.Sprintf(format, name, g.value(), g.value(), g.value(), g.value())
}

func (g *overlays) merge(name string) string {
	spec := g.pick(
		"hostname: VALUE",
		"subdomain: VALUE",
		"nodeSelector:\n    pool: VALUE",
		"tolerations:\n    - key: VALUE",
		"containers:\n    - name: second\n      image: VALUE",
		"containers:\n    - name: first\n      workingDir: VALUE",
		"containers:\n    - name: extra\n      image: VALUE",
	)
	return "apiVersion: v1\nkind: Pod\nmetadata:\n  name: " + name + "\nspec:\n  " + strings.Replace(spec, "VALUE", g.value(), 1) + "\n"
}

func (g *overlays) steps() string {
	var text string
	for range 1 + g.IntN(3) {
		step := g.pick(
			"op: add\n  path: /spec/hostname\n  value: VALUE",
			"op: replace\n  path: /spec/containers/1/image\n  value: VALUE",
			"op: add\n  path: /spec/tolerations/0\n  value:\n    key: VALUE",
			"op: add\n  path: /spec/tolerations/-\n  value:\n    key: VALUE",
			"op: add\n  path: /spec/containers/0\n  value:\n    name: c-VALUE\n    image: VALUE",
		)
		text += "- " + strings.ReplaceAll(step, "VALUE", g.value()) + "\n"
	}
	return text
}

// patches returns the entries of a list of patches, with files in dir unless that is empty.
func (g *overlays) patches(dir string) string {
	var entries string
	for i := range 1 + g.IntN(3) {
		name := g.pick("", g.prefix) + g.pick("web", "web-2")
		target := g.pick("{kind: Pod}", "{name: "+name+"}")
		text := g.steps()
		if g.IntN(2) == 0 {
			text = g.merge(name)
			target = g.pick(target, "null")
		}
		entries += "    - target: " + target + "\n"
		if dir == "" || g.IntN(2) == 0 {
			entries += "      patch: |\n        " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n        ") + "\n"
			continue
		}
		file := fmt.Sprintf("patch%d.yaml", i)
		g.repository.write(path.Join(dir, file), text)
		entries += "      path: " + file + "\n"
	}
	return entries
}

func (g *overlays) write() {
	g.repository.write("layer0/pods.yaml", g.pod("web")+"---\n"+g.pod("web-2"))
	g.repository.write("layer0/kustomization.yaml", "resources: [pods.yaml]\n")
	depth := 1 + g.IntN(3)
	for i := 1; i <= depth; i++ {
		dir := fmt.Sprintf("layer%d", i)
		if i == depth {
			dir = "app"
		}
		text := fmt.Sprintf("resources: [../layer%d]\n", i-1)
		if g.IntN(2) == 0 {
			g.repository.write(dir+"/part/kustomization.yaml", "kind: Component\npatches:\n"+g.patches(dir+"/part"))
			text += "components: [part]\n"
		}
		text += "patches:\n" + g.patches(dir)
		if i == depth && g.IntN(2) == 0 {
			g.repository.write("owner.yaml", plainOwner+"  patches:\n"+g.patches(""))
		}
		prefix := g.pick("", "x-")
		g.prefix = prefix + g.prefix
		g.repository.write(dir+"/kustomization.yaml", text+"namePrefix: '"+prefix+"'\n")
	}
}

// valuesIn returns the paths of the values that overlays has written.
func valuesIn(tree field.Tree, at field.Path) []field.Path {
	var paths []field.Path
	switch node := tree.(type) {
	case map[string]field.Tree:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			paths = append(paths, valuesIn(node[key], at.To(key))...)
		}
	case []field.Tree:
		for i, item := range node {
			paths = append(paths, valuesIn(item, at.Index(i))...)
		}
	case string:
		if strings.HasPrefix(node, "value") {
			paths = append(paths, at)
		}
	}
	return paths
}

func TestRandomOverlays(t *testing.T) {
	for seed := range uint64(25) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := &overlays{Rand: rand.New(rand.NewPCG(seed, 0)), repository: newRepository(t, "")}
			g.write()
			in := g.repository.build()
			whole := install.Field{Install: in, Object: in.Objects()[g.IntN(2)]}
			paths := valuesIn(whole.Value(), nil)
			for _, path := range paths {
				checkPlace(t, g.repository, whole.To(path...))
			}
			checkWays(t, g.repository, whole, field.Set(paths[g.IntN(len(paths))], "new"))
			checkWays(t, g.repository, whole, field.Set(field.ParsePath("spec.containers[1].securityContext.runAsUser"), 1))
			checkWays(t, g.repository, whole, field.Append(field.ParsePath("spec.tolerations"), map[string]string{"key": "new"}))
		})
	}
}

func checkPlace(t *testing.T, r *repository, f install.Field) {
	place, _ := f.Place()
	line := r.lineAt(place.Doc.File, place.Spot().Line)
	if !strings.HasSuffix(line, fmt.Sprint(": ", f.Value())) {
		t.Errorf("%s is %s, and its place is %q in %s", f.Path, f.Value(), line, r.short(place.Doc.File))
	}
}

// checkWays wants the first way and the last to make the edit and no other of that object, and the last none of any other.
func checkWays(t *testing.T, r *repository, whole install.Field, edit field.Edit) {
	want, err := edit.On(whole.Value())
	must(t, err)
	want = withSortedTolerations(want)
	ways, err := whole.Rewrites([]field.Edit{edit})
	must(t, err)
	for _, i := range []int{0, len(ways) - 1} {
		for j, o := range r.with(ways[i]).build().Objects() {
			got := withSortedTolerations(install.Field{Object: o}.Value())
			if o.Ref == whole.Object.Ref && !reflect.DeepEqual(got, want) {
				t.Errorf("way %d to change %s gives\n%v, want\n%v", i, edit.Path, got, want)
			}
			isOther := i > 0 && o.Ref != whole.Object.Ref
			if isOther && !bytes.Equal(o.Origin.Text, whole.Install.Objects()[j].Origin.Text) {
				t.Errorf("the last way to change %s also changes %s", edit.Path, o.Ref)
			}
		}
	}
}

// withSortedTolerations allows for a later patch that appends to the list too.
func withSortedTolerations(pod field.Tree) field.Tree {
	tolerations, _ := field.Get(pod, field.ParsePath("spec.tolerations"))
	slices.SortFunc(tolerations.([]field.Tree), func(a, b field.Tree) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return pod
}
