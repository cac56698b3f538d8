package flux

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

const (
	kindConfigMap = "ConfigMap"
	kindSecret    = "Secret"
)

// data is what Git shows of a ConfigMap or a Secret.
type data struct {
	ref object.Ref
	// definition is the object itself, or the one that a controller makes it from. It is nil if Git has neither.
	definition *install.Field
	entries    map[string]entry
	// mayHaveMore means that the entries are not all of its keys.
	mayHaveMore bool
	// whyUnknown says why some of it cannot be read, as in "not in Git".
	whyUnknown string
}

// entry is one key.
type entry struct {
	text    string
	unknown bool
	// field holds the text as it is. It is nil for base64.
	field *install.Field
}

// unknownName is as in "Secret shop/db (encrypted with SOPS)".
func (d *data) unknownName() string { return d.ref.Long() + " (" + d.whyUnknown + ")" }

// isTakenAsAbsent is true of an optional ConfigMap that Git shows no sign of. Secrets are kept out of Git on purpose.
func (d *data) isTakenAsAbsent(optional bool) bool {
	return optional && d.definition == nil && d.ref.Kind == kindConfigMap
}

// findData looks for a ConfigMap or Secret.
func findData(cluster gitops.Objects, ref object.Ref) *data {
	d := &data{ref: ref, entries: map[string]entry{}}
	if written, found := cluster.Find(d.ref); found {
		d.read(written)
	}
	if ref.Kind == kindSecret {
		d.addMadeKeys(cluster)
	}
	switch {
	case d.definition == nil:
		d.mayHaveMore = true
		d.whyUnknown = "not in Git"
	case len(d.entries) == 0 && !d.mayHaveMore && d.hasAnnotations():
		// Tools that copy between namespaces fill in such a stub.
		d.mayHaveMore = true
		d.whyUnknown = "empty in Git"
	}
	return d
}

func (d *data) hasAnnotations() bool {
	annotations, _ := d.definition.To("metadata", "annotations").Value().(mapping)
	return len(annotations) > 0
}

func (d *data) read(written install.Field) {
	d.definition = &written
	body, _ := written.Value().(mapping)
	for _, section := range []string{"data", "stringData"} {
		values, _ := body[section].(mapping)
		for key, value := range values {
			e := entry{text: textOf(value), field: new(written.To(section, key))}
			if d.ref.Kind == kindSecret && section == "data" && !isEncrypted(e.text) {
				e = d.decodeBase64(e.text)
			}
			if isEncrypted(e.text) {
				e.unknown = true
				d.whyUnknown = "encrypted with SOPS"
			}
			d.entries[key] = e
		}
	}
}

func (d *data) decodeBase64(text string) entry {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		// Most likely a variable stands for it.
		d.whyUnknown = "not base64 in Git"
		return entry{unknown: true}
	}
	return entry{text: string(decoded)}
}

// secretMaker is a kind whose controller writes a Secret.
type secretMaker struct {
	kind       schema.GroupKind
	whyUnknown string
	// namePath leads to the Secret's name, where that may differ from the object's own.
	namePath field.Path
	// keys returns those of the Secret, and whether they are all.
	keys func(spec field.Tree) (keys []string, complete bool)
}

var secretMakers = []secretMaker{
	{
		kind:       schema.GroupKind{Group: "external-secrets.io", Kind: "ExternalSecret"},
		whyUnknown: "made by an ExternalSecret",
		namePath:   field.Path{"spec", "target", "name"},
		keys:       externalSecretKeys,
	},
	{
		kind:       schema.GroupKind{Group: "bitnami.com", Kind: "SealedSecret"},
		whyUnknown: "made by a SealedSecret",
		keys:       sealedSecretKeys,
	},
}

// addMadeKeys adds the keys that a controller writes into the Secret.
func (d *data) addMadeKeys(cluster gitops.Objects) {
	for _, maker := range secretMakers {
		made, found := maker.find(cluster, d.ref)
		if !found {
			continue
		}
		keys, complete := maker.keys(made.To("spec").Value())
		for _, key := range keys {
			d.entries[key] = entry{unknown: true}
		}
		d.definition = &made
		d.mayHaveMore = !complete
		d.whyUnknown = maker.whyUnknown
	}
}

func (m secretMaker) find(cluster gitops.Objects, secret object.Ref) (install.Field, bool) {
	// The object nearly always has its Secret's name, which spares reading all the others.
	namesake, found := cluster.Find(object.NewRef(m.kind, secret.Namespace, secret.Name))
	if found && m.secretName(namesake) == secret.Name {
		return namesake, true
	}
	if m.namePath == nil {
		return install.Field{}, false
	}
	for _, candidate := range cluster.List(m.kind) {
		if !mayBeIn(candidate, secret.Namespace) || !mentions(candidate.Object, secret.Name) {
			continue
		}
		if m.secretName(candidate) == secret.Name {
			return candidate, true
		}
	}
	return install.Field{}, false
}

func (m secretMaker) secretName(maker install.Field) string {
	if name, isSet := maker.To(m.namePath...).Value().(string); isSet {
		return name
	}
	return maker.Object.Name
}

func externalSecretKeys(spec field.Tree) (keys []string, complete bool) {
	get := func(path ...string) field.Tree {
		value, _ := field.Get(spec, path)
		return value
	}
	keys = keysOf(get("target", "template", "data"))
	complete = get("target", "template", "templateFrom") == nil && get("target", "creationPolicy") != "Merge"
	// A template's keys replace those that were fetched.
	if len(keys) > 0 && get("target", "template", "mergePolicy") != "Merge" {
		return keys, complete
	}
	items, _ := get("data").([]field.Tree)
	for _, item := range items {
		key, _ := field.Get(item, field.Path{"secretKey"})
		keys = append(keys, textOf(key))
	}
	return keys, complete && len(items) > 0 && get("dataFrom") == nil
}

func sealedSecretKeys(spec field.Tree) (keys []string, complete bool) {
	encrypted, _ := field.Get(spec, field.Path{"encryptedData"})
	templated, _ := field.Get(spec, field.Path{"template", "data"})
	keys = slices.Concat(keysOf(encrypted), keysOf(templated))
	return keys, len(keys) > 0
}

func keysOf(tree field.Tree) []string {
	values, _ := tree.(mapping)
	return slices.Collect(maps.Keys(values))
}

// textOf also takes the number or Boolean that a substitution has made of a string.
func textOf(value field.Tree) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func mentions(o *object.Object, text string) bool { return bytes.Contains(o.Origin.Text, []byte(text)) }
