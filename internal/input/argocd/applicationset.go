package argocd

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"strconv"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/helm"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
)

// maxGenerated bounds the text of all the Applications of one ApplicationSet.
const maxGenerated = 32 << 20

var metadataAction = regexp.MustCompile(`\{\{[^}]*\bmetadata\b`)

type applicationSetSpec struct {
	GoTemplate        bool                       `json:"goTemplate"`
	GoTemplateOptions []string                   `json:"goTemplateOptions"`
	Generators        []json.RawMessage          `json:"generators"`
	Template          map[string]json.RawMessage `json:"template"`
	TemplatePatch     string                     `json:"templatePatch"`
}

// applicationSet is an ApplicationSet that is being read.
type applicationSet struct {
	scope   *gitops.Scope
	secrets *clusterSecrets
	spec    applicationSetSpec
	// written is the same spec, with its place.
	written              holder
	readsClusterMetadata bool

	content *derived
	names   map[string]bool
	size    int
}

// followApplicationSet adds one install, whose objects are the generated Applications.
func followApplicationSet(scope *gitops.Scope, secrets *clusterSecrets) {
	spec, err := readSpec[applicationSetSpec](scope.Owner)
	if err == nil && spec.GoTemplate {
		err = checkOptions(spec.GoTemplateOptions)
	}
	if err != nil {
		scope.Fail(gap.Malformed, err, helpCorrect)
		return
	}
	if spec.Generators == nil {
		scope.Fail(gap.NotFollowed, errors.New("it has no generators"), helpPatch)
		return
	}
	in := scope.NewInstall(install.File, scope.Owner.Object.Origin.File)
	in.Namespace = scope.Owner.Install.Namespace
	written := holder{Field: scope.Owner.To("spec"), value: scope.Owner.To("spec").Value()}
	set := &applicationSet{
		scope:                scope,
		secrets:              secrets,
		spec:                 spec,
		written:              written,
		readsClusterMetadata: metadataAction.Match(encodeJSON(written.value)),
		content:              newDerived(in),
		names:                map[string]bool{},
	}
	for i := range spec.Generators {
		entry := written.to("generators", strconv.Itoa(i))
		if err := set.generate(generator{written: entry, value: entry.value}); err != nil {
			in.Fail(gap.NotRendered, err, helpCorrect)
		}
	}
	if len(in.Gaps) > 0 {
		set.claimCharts()
	}
}

// claimCharts keeps a chart from being judged with its defaults, if Applications that are unknown give it values.
func (a *applicationSet) claimCharts() {
	spec, _ := decode.Value[applicationSpec](a.spec.Template["spec"]) // as much as is well formed
	for _, data := range append(spec.Sources, spec.Source) {
		where, _ := decode.Value[location](data)
		options, _ := decode.Value[tools](data)
		if options.Helm != nil && where.RepoURL != "" && where.Path != "" {
			a.scope.Claim(where.RepoURL, path.Join(where.Path, helm.ChartFile))
		}
	}
}

// generate adds what Applications it can for one of spec.generators, and returns the first reason why not all.
func (a *applicationSet) generate(entry generator) error {
	kinds := entry.kinds()
	if len(kinds) == 0 {
		return entry.errorf("it names no generator")
	}
	run := &generation{
		scope:                a.scope,
		secrets:              a.secrets,
		renderer:             newRenderer(a.spec),
		readsClusterMetadata: a.readsClusterMetadata,
	}
	var failure error
	for _, kind := range kinds {
		sets, err := run.run(entry, kind)
		failure = firstError(failure, err)
		own := entry.written.to(kind, "template")
		base := a.written.to("template")
		template := fillTemplate(own.value, base.value)
		for _, set := range sets {
			err := a.addApplication(run.renderer, &generated{
				own:        own,
				base:       base,
				template:   template,
				parameters: set,
				goTemplate: a.spec.GoTemplate,
			})
			if isBeyondLimit(err) {
				return err
			}
			failure = firstError(failure, err)
		}
	}
	return failure
}

// fillTemplate gives a generator's own template what it leaves empty. Lists and valuesObject are taken whole.
func fillTemplate(own, base field.Tree) field.Tree {
	if isEmpty(own) {
		return base
	}
	ownMembers, isMapping := own.(map[string]field.Tree)
	baseMembers, _ := base.(map[string]field.Tree)
	if !isMapping {
		return own
	}
	filled := maps.Clone(ownMembers)
	for key, value := range baseMembers {
		if key != "valuesObject" || filled[key] == nil {
			filled[key] = fillTemplate(filled[key], value)
		}
	}
	return filled
}

func isEmpty(value field.Tree) bool {
	switch value := value.(type) {
	case []field.Tree:
		return len(value) == 0
	case string:
		return value == ""
	case bool:
		return !value
	}
	return value == nil
}

func (a *applicationSet) addApplication(r *renderer, from *generated) error {
	data, err := a.render(r, from)
	if err != nil {
		return err
	}
	a.size += len(data)
	if a.size > maxGenerated || len(a.names) == maxItems {
		const format = "its Applications are beyond the limit of %d, or %d MiB"
		return beyondLimit(fmt.Sprintf(format, maxItems, maxGenerated>>20))
	}
	app, err := a.content.decode(data)
	if err != nil {
		return fmt.Errorf("%s: %w", from.base.Path, err)
	}
	if app.Name == "" {
		return fmt.Errorf("%s gives an Application no name", from.base.Path)
	}
	if a.names[app.Name] {
		return fmt.Errorf("it generates two Applications named %s", app.Name)
	}
	a.names[app.Name] = true
	a.content.add(app, from)
	return nil
}

// render returns one Application as JSON.
func (a *applicationSet) render(r *renderer, from *generated) ([]byte, error) {
	app := from.template
	var err error
	if len(from.parameters.values) > 0 {
		app, err = r.tree(app, from.base.Path, from.parameters.values)
		if err != nil {
			return nil, err
		}
	}
	if a.spec.TemplatePatch != "" {
		app, err = a.applyPatch(r, app, from)
		if err != nil {
			return nil, err
		}
	}
	meta, _ := field.Get(app, field.Path{"metadata"})
	spec, _ := field.Get(app, field.Path{"spec"})
	app = map[string]field.Tree{"apiVersion": group + "/v1alpha1", "kind": "Application", "metadata": meta, "spec": spec}
	if namespace := a.scope.Owner.Object.Namespace; namespace != "" {
		app, err = field.Set(field.Path{"metadata", "namespace"}, namespace).On(app)
	}
	return encodeJSON(app), err
}

// applyPatch makes a merge patch, which is what a strategic one comes to for an Application's spec.
func (a *applicationSet) applyPatch(r *renderer, app field.Tree, from *generated) (field.Tree, error) {
	written := a.written.To("templatePatch")
	text, err := r.textAt(a.spec.TemplatePatch, written.Path, from.parameters.values)
	if err != nil {
		return nil, err
	}
	patch, err := fromYAML[map[string]any](text)
	if err != nil {
		return nil, fmt.Errorf("%s does not give a YAML mapping: %w", written.Path, err)
	}
	if len(patch) == 0 {
		return app, nil
	}
	if spec, ok := patch["spec"].(map[string]any); ok {
		delete(spec, "project") // Argo CD does not let a patch change it
	}
	from.patch = holder{Field: written, value: patch}
	data, err := jsonpatch.MergePatch(encodeJSON(app), encodeJSON(patch))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", written.Path, err)
	}
	return field.Decode(data)
}
