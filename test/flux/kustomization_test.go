package flux

import (
	"encoding/base64"
	"fmt"
	"path"
	"strings"
)

const kustomizeAPI = "kustomize.toolkit.fluxcd.io/"

// folder is the content of one Kustomization as it is being written.
type folder struct {
	*repository
	place
	spec      fields
	resources list
	// workload is the Deployment that patches aim at.
	workload string
	// hasVariables means that there is a postBuild.
	hasVariables bool
}

// kustomization writes a folder. It returns the Kustomization that applies it, after what that one refers to.
func (r *repository) kustomization(depth int) []fields {
	form := r.pick("source", "flux-system", "ignore", "sparseCheckout", "include", "own artifact", "bucket",
		"other repository", "other artifact", "ArtifactGenerator")
	f := &folder{repository: r, place: r.place(form), workload: r.name("web")}
	f.spec = fields{"sourceRef": f.sourceRef, "path": fmt.Sprintf(r.pick("path", "./%s", "%s/", "/%s"), f.path)}
	objects := f.addVariables(depth)

	f.addFile("workload.yaml", f.deployment(f.workload))
	f.addBystanders()
	hasOwners := f.addOwners(depth)
	if r.maybe("targetNamespace", 0.4) {
		f.spec["targetNamespace"] = r.name("target")
	}
	// An affix would part the objects of Flux from the ConfigMaps that they name.
	if !hasOwners && r.maybe("namePrefix and nameSuffix", 0.5) {
		f.spec["namePrefix"] = "pre-"
		f.spec["nameSuffix"] = "-post"
	}
	f.addChanges()
	if r.maybe("kustomization file", 0.5) {
		f.addKustomizationFile(hasOwners)
	}
	version := "v1"
	if r.maybe("Kustomization v1beta2", 0.25) {
		version = "v1beta2"
		addBetaPatches(f.spec, f.workload, "apps")
	}
	f.publish()
	return append(objects, object(kustomizeAPI+version, "Kustomization", r.name("ks"), fields{"spec": f.spec}))
}

func (f *folder) put(name string, documents ...fields) {
	f.write(f.root, path.Join(f.place.dir, name), documents...)
}

func (f *folder) putText(name, text string) { f.writeText(f.root, path.Join(f.place.dir, name), text) }

func (f *folder) addFile(name string, documents ...fields) {
	f.put(name, documents...)
	f.resources = append(f.resources, name)
}

// addVariables returns the ConfigMaps and Secrets that postBuild reads.
func (f *folder) addVariables(depth int) []fields {
	if !f.maybe("postBuild", 0.7) {
		return nil
	}
	if f.maybe("substituteStrategy", 0.15) {
		f.spec["postBuild"] = fields{"substituteStrategy": "Always"}
		return nil
	}
	f.hasVariables = true
	name := f.name("variables")
	token := base64.StdEncoding.EncodeToString([]byte("from-secret\n"))
	objects := []fields{
		object("v1", "ConfigMap", name, fields{"data": fields{"POOL": "Own-Pool", "COUNT": "3", "WHO": "from\nconfig"}}),
		object("v1", "Secret", name, fields{"data": fields{"WHO": token}, "stringData": fields{"FLAG": "true"}}),
	}
	from := list{fields{"kind": "ConfigMap", "name": name}, fields{"kind": "Secret", "name": name}}
	if depth == 0 {
		from = append(from, fields{"kind": "ConfigMap", "name": "cluster"})
	}
	if f.maybe("optional substituteFrom", 0.3) {
		from = append(from, fields{"kind": "Secret", "name": "absent", "optional": true})
	}
	f.random.Shuffle(len(from), func(i, j int) { from[i], from[j] = from[j], from[i] })
	postBuild := fields{"substituteFrom": from}
	if f.maybe("substitute", 0.5) {
		postBuild["substitute"] = fields{"WHO": "inline", "EMPTY": ""}
	}
	f.spec["postBuild"] = postBuild
	return objects
}

func (f *folder) deployment(name string) fields {
	args := list{"${EMPTY:=fallback}", "$${KEPT} $HOME $(POD) $$$$", "${ABSENT:-two words}"}
	spec := fields{"replicas": 1}
	pod := fields{}
	if f.hasVariables {
		args = append(args, "who=${WHO}", "${POOL,,}/${POOL^^}", "${POOL:1:3}", "${POOL/o/0}", "n${#POOL}", "${NONE:=${WHO}}")
		spec["replicas"] = "${COUNT}"
		pod["hostNetwork"] = "${FLAG}"
		pod["nodeSelector"] = fields{"pool": "${POOL}"}
	}
	pod["containers"] = list{
		fields{"name": "main", "image": "example.com/web:1", "args": args},
		fields{"name": "proxy", "image": "example.com/proxy:1"},
	}
	labels := fields{"app": name}
	spec["selector"] = fields{"matchLabels": labels}
	spec["template"] = fields{"metadata": fields{"labels": labels}, "spec": pod}
	return object("apps/v1", "Deployment", name, fields{"metadata": fields{"namespace": "apps"}, "spec": spec})
}

// addBystanders adds what Flux treats in a way of its own.
func (f *folder) addBystanders() {
	marked := func(key, value string) fields {
		section := f.pick("mark in", "labels", "annotations")
		metadata := fields{"namespace": "apps", section: fields{kustomizeAPI + key: value}}
		return object("v1", "ConfigMap", f.name("marked"), fields{"metadata": metadata, "data": fields{"who": "${WHO:=none}"}})
	}
	if f.maybe("substitute: disabled", 0.4) {
		f.addFile("deep/down/script.yml", marked("substitute", "disabled"))
	}
	if f.maybe("ssa: Ignore", 0.3) {
		f.addFile("ignored.yaml", marked("ssa", "Ignore"), marked("ssa", "IfNotPresent"))
	}
	if f.maybe("subfolder with a kustomization", 0.4) {
		f.put("sub/kustomization.yaml", fields{"resources": list{"used.yaml"}, "nameSuffix": "-sub"})
		f.put("sub/used.yaml", f.deployment(f.name("used")))
		f.put("sub/unused.yaml", f.deployment(f.name("unused")))
		f.resources = append(f.resources, "sub")
	}
	if f.maybe("JSON file", 0.2) {
		f.putText("object.json", `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "json"}}`)
	}
	if f.maybe(".sourceignore", 0.3) {
		f.putText(".sourceignore", "# Not for Flux.\ndocs/\n!docs/kept.yaml\n")
		f.put("docs/sample.yaml", f.deployment(f.name("sample")))
		f.addFile("docs/kept.yaml", f.deployment(f.name("kept")))
	}
	// This one is applied or not, as the source has patterns of its own or none.
	if f.maybe("file that is ignored by default", 0.4) {
		f.put("cloudbuild.yaml", f.deployment(f.name("default")))
	}
}

// addOwners adds releases and Kustomizations, with patches for them.
func (f *folder) addOwners(depth int) bool {
	var owners []fields
	var patches list
	if f.maybe("HelmRelease", 0.7) {
		owners = append(owners, f.release(f.hasVariables)...)
		if f.maybe("patch of a release's values", 0.5) {
			patch := object(helmAPI+"v2", "HelmRelease", "any", fields{"spec": fields{"values": fields{"patched": true}}})
			patches = append(patches, fields{"patch": f.yaml(patch), "target": fields{"kind": "HelmRelease"}})
		}
	}
	if depth < 2 && f.maybe("nested Kustomization", 0.3) {
		owners = append(owners, f.kustomization(depth+1)...)
		if f.maybe("patch of a child", 0.6) {
			patch := "- {op: add, path: /spec/commonMetadata, value: {labels: {parent: " + f.workload + "}}}"
			patches = append(patches, fields{"patch": patch, "target": fields{"kind": "Kustomization"}})
		}
	}
	if len(owners) == 0 {
		return false
	}
	f.addFile("flux.yaml", owners...)
	if patches != nil {
		f.spec["patches"] = patches
	}
	return true
}

func (f *folder) addChanges() {
	if f.maybe("patches", 0.6) {
		patches, _ := f.spec["patches"].(list)
		f.spec["patches"] = append(patches, f.patch(f.workload, "flux"))
	}
	if f.maybe("images", 0.6) {
		f.spec["images"] = list{f.image()}
	}
	if f.maybe("commonMetadata", 0.4) {
		f.spec["commonMetadata"] = fields{"labels": fields{"team": "a"}, "annotations": fields{"note": "${AS_IS:=written}"}}
	}
}

func (r *repository) image() fields {
	key := r.pick("image", "newName", "newTag", "digest")
	values := fields{"newName": "example.com/mirror", "newTag": "2.10", "digest": "sha256:" + strings.Repeat("a", 64)}
	return fields{"name": "example.com/web", key: values[key]}
}

// patch sets one field in either syntax, so that the order of patches shows.
func (r *repository) patch(name, value string) fields {
	target := fields{"kind": "Deployment", "name": name}
	if r.maybe("JSON patch", 0.5) {
		return fields{"target": target, "patch": "- {op: add, path: /spec/template/spec/hostname, value: " + value + "}"}
	}
	body := fields{"spec": fields{"template": fields{"spec": fields{"hostname": value}}}}
	return fields{"target": target, "patch": r.yaml(object("apps/v1", "Deployment", "any", body))}
}

func addBetaPatches(spec fields, name, namespace string) {
	body := fields{"metadata": fields{"namespace": namespace}, "spec": fields{"minReadySeconds": 5}}
	spec["patchesStrategicMerge"] = list{object("apps/v1", "Deployment", name, body)}
	spec["patchesJson6902"] = list{fields{
		"target": fields{"group": "apps", "version": "v1", "kind": "Deployment", "name": name},
		"patch":  list{fields{"op": "add", "path": "/spec/paused", "value": false}},
	}}
}

// addKustomizationFile gives the folder settings of its own, for the Kustomization's to meet.
func (f *folder) addKustomizationFile(hasOwners bool) {
	own := fields{
		"resources": f.resources,
		"patches":   list{f.patch(f.workload, "file")},
		"images":    list{fields{"name": "example.com/web", "newName": "example.com/own", "newTag": "own"}},
	}
	if f.maybe("the file's own namespace", 0.5) {
		own["namespace"] = f.name("own")
	}
	if !hasOwners {
		own["namePrefix"] = "own-"
	}
	if f.maybe("components", 0.6) {
		f.put("extra/kustomization.yaml", fields{
			"apiVersion":         "kustomize.config.k8s.io/v1alpha1",
			"kind":               "Component",
			"configMapGenerator": list{fields{"name": f.name("extra"), "namespace": "apps", "literals": list{"a=b"}}},
		})
		f.spec["components"] = list{"extra"}
		if f.maybe("ignoreMissingComponents", 0.5) {
			f.spec["components"] = list{"absent", "./extra"}
			f.spec["ignoreMissingComponents"] = true
		}
	}
	f.put(f.pick("file name", "kustomization.yaml", "kustomization.yml"), own)
}
