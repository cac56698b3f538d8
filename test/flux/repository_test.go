package flux

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"testing"

	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/test/remote"
)

type (
	// fields is YAML that the test writes.
	fields = map[string]any
	list   = []any
)

const (
	ownURL     = "https://git.test/team/fleet"
	fluxSystem = "flux-system"
)

// repository is a random Flux repository, with the others that it names.
type repository struct {
	t        *testing.T
	random   *rand.Rand
	coverage coverage
	server   *remote.Server
	seed     int

	dir      string
	clusters []string
	// origins has the folder behind the URL of each source.
	origins map[string]string
	// sources are the source objects of every cluster.
	sources []fields
	serial  int
}

func generate(t *testing.T, seed int, server *remote.Server, coverage coverage) *repository {
	r := &repository{
		t:        t,
		random:   rand.New(rand.NewPCG(uint64(seed), 0)),
		coverage: coverage,
		server:   server,
		seed:     seed,
		dir:      t.TempDir(),
		clusters: []string{"prod"},
	}
	if *keep != "" {
		r.dir = filepath.Join(*keep, fmt.Sprint("seed-", seed))
	}
	r.origins = map[string]string{ownURL: r.dir}
	r.writeText(r.dir, ".git/config", "[remote \"origin\"]\n\turl = git@git.test:team/fleet.git\n")
	if r.maybe("two clusters", 0.3) {
		r.clusters = append(r.clusters, "staging")
	}

	var top []fields
	for range 3 {
		top = append(top, r.kustomization(0)...)
	}
	for _, name := range r.clusters {
		r.writeCluster(name, top)
	}
	return r
}

func (r *repository) writeCluster(name string, top []fields) {
	dir := path.Join("clusters", name)
	settings := object("v1", "ConfigMap", "cluster", fields{"data": fields{"CLUSTER": name, "POOL": name + "-pool"}})
	r.write(r.dir, dir+"/settings.yaml", settings)
	r.write(r.dir, dir+"/sources.yaml", r.sources...)
	r.write(r.dir, dir+"/apps.yaml", top...)
	if !r.maybe("flux bootstrap", 0.5) {
		return
	}
	r.write(r.dir, dir+"/flux-system/kustomization.yaml", fields{"resources": list{"gotk-sync.yaml"}})
	r.write(r.dir, dir+"/flux-system/gotk-sync.yaml",
		source("GitRepository", fluxSystem, fields{"url": ownURL, "ref": fields{"branch": "main"}}),
		object(kustomizeAPI+"v1", "Kustomization", fluxSystem, fields{"spec": fields{
			"path":      "./" + dir,
			"sourceRef": sourceRef("GitRepository", fluxSystem),
		}}))
}

// maybe decides whether to use a feature.
func (r *repository) maybe(feature string, chance float64) bool {
	used := r.random.Float64() < chance
	r.coverage.note(feature, used)
	return used
}

// pick chooses one form of a feature.
func (r *repository) pick(feature string, forms ...string) string {
	picked := forms[r.random.IntN(len(forms))]
	for _, form := range forms {
		r.coverage.note(feature+" "+form, form == picked)
	}
	return picked
}

// name returns one that nothing else in the repository has.
func (r *repository) name(prefix string) string {
	r.serial++
	return fmt.Sprint(prefix, r.serial)
}

func (r *repository) write(root, name string, documents ...fields) {
	var text string
	for _, document := range documents {
		text += "---\n" + r.yaml(document)
	}
	r.writeText(root, name, text)
}

func (r *repository) writeText(root, name, text string) {
	file := filepath.Join(root, name)
	must(r.t, os.MkdirAll(filepath.Dir(file), 0o755))
	must(r.t, os.WriteFile(file, []byte(text), 0o644))
}

func (r *repository) yaml(value any) string {
	text, err := yaml.Marshal(value)
	must(r.t, err)
	return string(text)
}

// object is in flux-system, unless it has metadata of its own.
func object(apiVersion, kind, name string, body fields) fields {
	body["apiVersion"] = apiVersion
	body["kind"] = kind
	if body["metadata"] == nil {
		body["metadata"] = fields{"namespace": fluxSystem}
	}
	body["metadata"].(fields)["name"] = name
	return body
}
