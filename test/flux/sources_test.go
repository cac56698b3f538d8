package flux

import (
	"fmt"
	"path"
)

// place is where the files of a folder are written, and how an object finds them.
type place struct {
	// root and dir are the repository on disk, and the folder in it.
	root, dir string
	// sourceRef and path are the source, and the folder in its artifact.
	sourceRef fields
	path      string
	// publish is called once the files are there.
	publish func()
}

func source(kind, name string, spec fields) fields {
	return object("source.toolkit.fluxcd.io/v1", kind, name, fields{"spec": spec})
}

func sourceRef(kind, name string) fields {
	return fields{"kind": kind, "name": name, "namespace": fluxSystem}
}

// addSource returns the reference to a new source.
func (r *repository) addSource(kind string, spec fields) fields {
	name := r.name("source")
	r.sources = append(r.sources, source(kind, name, spec))
	return sourceRef(kind, name)
}

// place makes a source of the given form for a new folder.
func (r *repository) place(form string) place {
	name := r.name("app")
	p := place{root: r.dir, dir: "apps/" + name, path: "apps/" + name, publish: func() {}}
	switch form {
	case "flux-system":
		p.sourceRef = sourceRef("GitRepository", fluxSystem)
	case "ignore":
		ignore := fmt.Sprintf("/*\n!/%s/\n/%s/**/skipped.yaml\n", p.dir, p.dir)
		p.sourceRef = r.addSource("GitRepository", fields{"url": ownURL, "ignore": ignore})
		r.writeText(p.root, p.dir+"/skipped.yaml", "no: object\n")
	case "sparseCheckout":
		p.sourceRef = r.addSource("GitRepository", fields{"url": ownURL + ".git", "sparseCheckout": list{p.dir}})
		r.origins[ownURL+".git"] = r.dir
	case "include":
		p = r.place("other repository")
		include := fields{"repository": fields{"name": p.sourceRef["name"]}, "fromPath": p.path, "toPath": "vendor/" + name}
		p.sourceRef = r.addSource("GitRepository", fields{"url": ownURL, "include": list{include}})
		p.path = "vendor/" + name
	case "own artifact":
		p.sourceRef = r.addSource("OCIRepository", fields{"url": "oci://registry.test/team/fleet"})
		r.origins["oci://registry.test/team/fleet"] = r.dir
	case "bucket":
		p.sourceRef = r.addSource("Bucket", fields{"bucketName": "fleet", "endpoint": "s3.test"})
	case "other repository":
		r.serveRepository(&p)
	case "other artifact":
		r.serveArtifact(&p)
	case "ArtifactGenerator":
		r.generateArtifact(&p)
	}
	return p
}

func (r *repository) serveRepository(p *place) {
	name := fmt.Sprintf("others/%d-%s", r.seed, path.Base(p.dir))
	p.root = r.t.TempDir()
	r.origins["https://git.test/"+name] = p.root
	spec := fields{"url": "https://git.test/" + name}
	gitRef := "refs/heads/master"
	if r.maybe("Git semver", 0.5) {
		spec["ref"] = fields{"semver": "1.x", "branch": "unused"}
		gitRef = "refs/tags/v1.2.0"
	}
	p.sourceRef = r.addSource("GitRepository", spec)
	root := p.root
	p.publish = func() {
		_, err := r.server.AddCommit(name, gitRef, root)
		must(r.t, err)
	}
}

func (r *repository) serveArtifact(p *place) {
	name := fmt.Sprintf("artifacts/%d-%s", r.seed, path.Base(p.dir))
	p.root = r.t.TempDir()
	p.dir = "."
	p.path = "."
	r.origins["oci://registry.test/"+name] = p.root
	p.sourceRef = r.addSource("OCIRepository", fields{"url": "oci://registry.test/" + name})
	p.publish = func() {
		_, err := r.server.AddArtifact(name, "latest", p.root)
		must(r.t, err)
	}
}

func (r *repository) generateArtifact(p *place) {
	name := path.Base(p.dir)
	step := fields{"from": "@repo/" + p.dir + "/**", "to": "@artifact/moved/"}
	p.path = "moved"
	if r.maybe("copy of a folder", 0.7) {
		step["from"] = "@repo/" + p.dir
		p.path = "moved/" + name
	}
	if r.maybe("copy with exclude", 0.5) {
		step["exclude"] = list{"*.draft.yaml"}
		r.writeText(p.root, p.dir+"/notes/next.draft.yaml", "no: object\n")
	}
	p.sourceRef = r.addGenerator(name, list{step})
}

// addGenerator returns the reference to a new artifact, which is made from the repository itself.
func (r *repository) addGenerator(name string, steps list) fields {
	repo := sourceRef("GitRepository", fluxSystem)
	repo["alias"] = "repo"
	spec := fields{"sources": list{repo}, "artifacts": list{fields{"name": name, "copy": steps}}}
	r.sources = append(r.sources,
		object("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", name, fields{"spec": spec}))
	return sourceRef("ExternalArtifact", name)
}
