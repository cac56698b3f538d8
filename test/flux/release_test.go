package flux

import (
	"encoding/base64"
	"os"
	"path"
	"path/filepath"
	"strings"
)

const helmAPI = "helm.toolkit.fluxcd.io/"

// release returns a HelmRelease, after the objects that hold its values.
func (r *repository) release(hasVariables bool) []fields {
	spec := fields{}
	r.addChart(spec)
	objects := r.addValues(spec, hasVariables)
	name := r.name("release")
	switch r.pick("release name", "object's", "releaseName", "targetNamespace", "shortened") {
	case "releaseName":
		spec["releaseName"] = r.name("named")
		spec["targetNamespace"] = "shop"
	case "targetNamespace":
		spec["targetNamespace"] = "shop"
	case "shortened":
		spec["targetNamespace"] = strings.Repeat("long", 12)
	}
	r.addActions(spec)

	version := "v2"
	if r.maybe("postRenderers", 0.5) {
		first := fields{"patches": list{r.patch("", "first")}, "images": list{r.image()}}
		second := fields{"patches": list{r.patch("", "second")}}
		spec["postRenderers"] = list{fields{"kustomize": first}, fields{"kustomize": second}}
		if r.maybe("HelmRelease v2beta2", 0.3) {
			version = "v2beta2"
			spec["releaseName"] = name
			spec["targetNamespace"] = "shop"
			addBetaPatches(second, name, "shop")
		}
	}
	if r.maybe("release's commonMetadata", 0.3) {
		spec["commonMetadata"] = fields{"labels": fields{"team": "b"}, "annotations": fields{"note": "yes"}}
	}
	if r.maybe("postRenderStrategy", 0.4) {
		spec["postRenderStrategy"] = "nohooks"
	}
	return append(objects, object(helmAPI+version, "HelmRelease", name, fields{"spec": spec}))
}

func (r *repository) addActions(spec fields) {
	install := fields{}
	if r.maybe("disableHooks", 0.2) {
		install["disableHooks"] = true
		spec["upgrade"] = fields{"disableHooks": true}
	}
	if r.maybe("crds: Skip", 0.5) {
		install["crds"] = "Skip"
	}
	spec["install"] = install
	if r.maybe("Helm tests", 0.3) {
		spec["test"] = fields{"enable": true}
	}
}

func (r *repository) addChart(spec fields) {
	form := r.pick("chart from", "HelmRepository", "OCI HelmRepository", "OCIRepository", "HelmChart",
		"flux-system", "other repository", "bucket", "ExternalArtifact")
	switch form {
	case "HelmRepository":
		spec["chart"] = fields{"spec": r.packedChart(fields{"url": "https://charts.test/stable"})}
	case "OCI HelmRepository":
		spec["chart"] = fields{"spec": r.packedChart(fields{"url": "oci://registry.test/charts", "type": "oci"})}
	case "HelmChart":
		spec["chartRef"] = r.addSource("HelmChart", r.packedChart(fields{"url": "https://charts.test/stable"}))
	case "OCIRepository":
		ref := fields{"tag": "1.0.0"}
		if r.maybe("OCI semver", 0.5) {
			ref["semver"] = "<2"
		}
		spec["chartRef"] = r.addSource("OCIRepository", fields{"url": "oci://registry.test/charts/web", "ref": ref})
	case "ExternalArtifact":
		spec["chartRef"] = r.generatedChart()
	default:
		p := r.place(form)
		r.copyChart(p)
		chart := fields{"chart": "./" + p.path, "version": "9.9.9", "sourceRef": p.sourceRef}
		r.addValuesFiles(chart, p.path)
		p.publish()
		spec["chart"] = fields{"spec": chart}
	}
}

func (r *repository) packedChart(repositorySpec fields) fields {
	chart := fields{"chart": "web", "sourceRef": r.addSource("HelmRepository", repositorySpec)}
	if version := r.pick("version", "1.0.0", "1.x", "none"); version != "none" {
		chart["version"] = version
	}
	r.addValuesFiles(chart, ".")
	return chart
}

func (r *repository) addValuesFiles(chart fields, dir string) {
	small := path.Join(dir, "values-small.yaml")
	switch r.pick("valuesFiles", "none", "replacing", "adding") {
	case "replacing":
		chart["valuesFiles"] = list{small, "absent.yaml"}
		chart["ignoreMissingValuesFiles"] = true
	case "adding":
		chart["valuesFiles"] = list{path.Join(dir, "values.yaml"), small}
	}
}

func (r *repository) copyChart(p place) {
	must(r.t, os.CopyFS(filepath.Join(p.root, p.dir), os.DirFS("testdata/chart")))
}

// generatedChart merges a file of the repository into a chart's values.
func (r *repository) generatedChart() fields {
	name := r.name("chart")
	r.copyChart(place{root: r.dir, dir: "charts/" + name})
	r.write(r.dir, "values/"+name+".yaml", r.values("merged"))
	return r.addGenerator(name, list{
		fields{"from": "@repo/charts/" + name + "/**", "to": "@artifact/web/"},
		fields{"from": "@repo/values/" + name + ".yaml", "to": "@artifact/web/values.yaml", "strategy": "Merge"},
	})
}

// values fills some of a few keys, so that layers often meet.
func (r *repository) values(mark string) fields {
	some := func(candidates fields, keys ...string) fields {
		for _, key := range keys {
			if r.random.IntN(3) == 0 {
				delete(candidates, key)
			}
		}
		return candidates
	}
	b := some(fields{"x": mark, "y": mark}, "x", "y")
	a := some(fields{"x": mark, "b": b, "list": list{fields{"x": mark}}}, "x", "b", "list")
	all := fields{"top": mark, "a": a, "replicas": r.random.IntN(9), "onlyInDefaults": nil}
	return some(all, "top", "a", "replicas", "onlyInDefaults")
}

// addValues returns the ConfigMaps and Secrets of valuesFrom.
func (r *repository) addValues(spec fields, hasVariables bool) []fields {
	if r.maybe("values", 0.8) {
		values := r.values("inline")
		if hasVariables {
			values["nodeSelector"] = fields{"pool": "${POOL}"}
		}
		spec["values"] = values
	}
	var objects []fields
	var from list
	for range r.random.IntN(5) {
		ref, holder := r.valuesReference()
		from = append(from, ref)
		objects = append(objects, holder)
	}
	if r.maybe("optional valuesFrom", 0.3) {
		from = append(from, fields{"kind": "ConfigMap", "name": "absent", "optional": true})
	}
	if from != nil {
		spec["valuesFrom"] = from
	}
	return objects
}

func (r *repository) valuesReference() (ref, holder fields) {
	name := r.name("values")
	kind := r.pick("valuesFrom", "ConfigMap", "Secret")
	ref = fields{"kind": kind, "name": name}
	key := "values.yaml"
	text := r.yaml(r.values(name))
	if r.maybe("targetPath", 0.6) {
		key = "one"
		ref["valuesKey"] = key
		ref["targetPath"] = r.pick("targetPath", "top", "a.x", "a.b.x", "a.list[0].x", `a.dotted\.key`)
		text = r.pick("value", "word", "12", "true", `"12"`, "{a,b}")
		if r.maybe("literal", 0.25) {
			ref["literal"] = true
			text += `,\=[`
		}
	}
	if kind == "Secret" {
		text = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return ref, object("v1", kind, name, fields{"data": fields{key: text}})
}
