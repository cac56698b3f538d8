package engine

import (
	"cmp"
	"fmt"
	"strings"

	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/rules/rule"
)

// Locate gives each finding its place in the inputs. Findings of different environments that turn out
// to have the same place, as those of two overlays do in their base, become one.
func (r *Result) Locate() {
	var environments []*Environment
	for _, j := range r.judgements {
		environments = append(environments, j.Environment)
	}
	installs := Installs(environments...)

	// Charts and kustomizations take all their findings at once. The text of any other object is enough.
	var order []install.Content
	findingsOf := map[install.Content][]*Finding{}
	for _, f := range r.Findings {
		var content install.Content
		if in := installs[f.Object.Origin.Install]; in != nil && f.Object.Origin.Rendered && !f.Object.Origin.InCluster {
			content = in.Content
		}
		if findingsOf[content] == nil {
			order = append(order, content)
		}
		findingsOf[content] = append(findingsOf[content], f)
	}
	for _, content := range order {
		locateIn(content, findingsOf[content])
	}
	if len(environments) > 1 {
		r.mergeAcrossEnvironments(placeAndWords)
		r.mergeAcrossEnvironments(func(f *Finding) place { return placeInBase(f, installs) })
	}
}

func locateIn(content install.Content, findings []*Finding) {
	queries := make([]install.Query, len(findings))
	for i, f := range findings {
		queries[i] = install.Query{Object: f.Object, Field: f.Field}
		if content != nil && f.Culprit != nil {
			queries[i].Field = f.Culprit
		}
		if f.Fix != nil {
			queries[i].Edits = f.Fix.Edits
		}
	}
	locate := install.LocateInText
	if content != nil {
		locate = content.Locate
	}
	for i, location := range locate(queries) {
		findings[i].Location = location
	}
}

// place is a finding as it stands in the user's files, before a release or an overlay gives the object its namespace and name.
type place struct {
	Key
	severity  rule.Severity
	file      string
	line      int
	valuesKey string
	message   string
	nodes     string
}

func placeAndWords(f *Finding) place {
	at := f.Location
	baseName := cmp.Or(at.BaseName, f.Ref.Name)
	key := f.Key()
	key.Object = object.NewRef(f.Ref.GroupKind(), "", baseName)
	return place{
		Key:       key,
		severity:  f.Severity,
		file:      at.File,
		line:      at.TrueLine(),
		valuesKey: at.ValuesKey.String(),
		message:   strings.ReplaceAll(f.Message, f.Ref.Name, baseName),
	}
}

// placeInBase does without the words for a line of a base that goes wrong on the same nodes.
// They may name a namespace or another object, and each overlay has its own names for those.
func placeInBase(f *Finding, installs map[string]*install.Install) place {
	p := placeAndWords(f)
	in := installs[f.Object.Origin.Install]
	if in == nil || in.Source.Kind != install.Kustomization || p.line == 0 {
		return p
	}
	const enoughToTellApart = 20
	names, total := f.NodeNames(enoughToTellApart)
	p.nodes = fmt.Sprint(f.On, names, total)
	p.message = ""
	return p
}

// mergeAcrossEnvironments keeps apart two installs within one environment, since each needs its own fix.
func (r *Result) mergeAcrossEnvironments(placeOf func(*Finding) place) {
	type seenIn struct {
		place
		environment string
	}
	type group struct {
		place
		// nth counts the findings at this place in the same environment.
		nth int
	}
	seen := map[seenIn]int{}
	r.Findings = merge(r.Findings, func(f *Finding) group {
		g := group{place: placeOf(f)}
		for _, environment := range f.Environments {
			g.nth = max(g.nth, seen[seenIn{place: g.place, environment: environment}])
		}
		for _, environment := range f.Environments {
			seen[seenIn{place: g.place, environment: environment}] = g.nth + 1
		}
		return g
	})
}
