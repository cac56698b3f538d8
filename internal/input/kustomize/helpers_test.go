package kustomize_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/kustomize"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// repository is a folder in which the object in owner.yaml names the kustomization in app.
type repository struct {
	t      *testing.T
	dir    string
	drafts install.Drafts
	// spec gets its tree, folder and patches at each load.
	spec kustomize.Spec
}

const plainOwner = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: owner}
spec:
  path: app
`

func newRepository(t *testing.T, archive string) *repository {
	t.Helper()
	r := &repository{t: t, dir: t.TempDir()}
	r.write("owner.yaml", plainOwner)
	for _, file := range txtar.Parse([]byte(archive)).Files {
		r.write(file.Name, string(file.Data))
	}
	return r
}

func (r *repository) write(name, text string) {
	path := filepath.Join(r.dir, name)
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(r.t, os.WriteFile(path, []byte(text), 0o644))
}

// newInstall returns an empty install of the owner's.
func (r *repository) newInstall() *install.Install {
	parent := &install.Install{ID: "owner", Source: install.Source{Path: filepath.Join(r.dir, "owner.yaml")}, Drafts: r.drafts}
	files.Read([]files.Request{{Install: parent}}, "default", nil)
	if len(parent.Objects()) != 1 {
		r.t.Fatalf("owner.yaml is not one object: %v", parent.Gaps)
	}
	owner := install.Field{Install: parent, Object: parent.Objects()[0]}
	return &install.Install{ID: "named", Namespace: "default", Parent: parent, Owner: &owner, Drafts: r.drafts}
}

func (r *repository) tree() tree.Tree { return tree.Own(r.dir, r.drafts, nil) }

func (r *repository) load() *install.Install {
	in := r.newInstall()
	spec := r.spec
	spec.Tree = r.tree()
	spec.Dir = "app"
	spec.Patches = in.Owner.To("spec", "patches")
	kustomize.LoadSpec(in, spec)
	return in
}

// build is load for a repository that must have no gaps.
func (r *repository) build() *install.Install {
	r.t.Helper()
	in := r.load()
	if len(in.Gaps) > 0 {
		r.t.Fatalf("gaps: %v", in.Gaps)
	}
	return in
}

// with returns the repository with a way's edits drafted.
func (r *repository) with(way install.Rewrite) *repository {
	r.t.Helper()
	next := *r
	var err error
	next.drafts, err = r.drafts.Edited(way.Edits)
	must(r.t, err)
	return &next
}

// changed returns the names of the drafted files.
func (r *repository) changed() string {
	var names []string
	for _, draft := range r.drafts {
		names = append(names, r.short(draft.Path))
	}
	return strings.Join(names, " ")
}

func (r *repository) short(text string) string {
	return filepath.ToSlash(strings.ReplaceAll(text, r.dir+string(filepath.Separator), ""))
}

// gaps prints each gap on a line.
func (r *repository) gaps(in *install.Install) string {
	var text strings.Builder
	for _, g := range in.Gaps {
		fmt.Fprintf(&text, "%s %s %s: %s\n", g.Kind, g.File, g.Object, g.Message)
	}
	return r.short(text.String())
}

// lineAt returns a line of a file, to check a place's number against the text itself.
func (r *repository) lineAt(file string, number int) string {
	text, err := r.drafts.ReadFile(file)
	must(r.t, err)
	return string(bytes.Split(text.UTF8, []byte("\n"))[number-1])
}

// wantPlace checks that a field is on the line whose comment is the mark.
func (r *repository) wantPlace(in *install.Install, name, path, mark string) {
	r.t.Helper()
	place, found := fieldOf(r.t, in, name, path).Place()
	if !found {
		r.t.Fatalf("%s of %s has no place", path, name)
	}
	if line := r.lineAt(place.Doc.File, place.Spot().Line); !strings.HasSuffix(strings.TrimSpace(line), "# "+mark) {
		r.t.Errorf("%s of %s is in %s at %q, want the line marked %s", path, name, r.short(place.Doc.File), line, mark)
	}
}

func objectOf(t *testing.T, in *install.Install, name string) *object.Object {
	t.Helper()
	var names []string
	for _, o := range in.Objects() {
		if strings.HasPrefix(o.String(), name) {
			return o
		}
		names = append(names, o.String())
	}
	t.Fatalf("there is no %s among %v; gaps: %v", name, names, in.Gaps)
	return nil
}

func fieldOf(t *testing.T, in *install.Install, name, path string) install.Field {
	t.Helper()
	return install.Field{Install: in, Object: objectOf(t, in, name), Path: field.ParsePath(path)}
}

func wantValue(t *testing.T, in *install.Install, name, path, want string) {
	t.Helper()
	if got := fmt.Sprint(fieldOf(t, in, name, path).Value()); got != want {
		t.Errorf("%s of %s is %s, want %s", path, name, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// substitute stands for a controller's variables.
func substitute(pairs ...string) func([]byte) ([]byte, error) {
	return func(text []byte) ([]byte, error) {
		return []byte(strings.NewReplacer(pairs...).Replace(string(text))), nil
	}
}
