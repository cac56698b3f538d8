package argocd

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/gap"
)

// application is an Application that is being read.
type application struct {
	scope   *gitops.Scope
	name    string
	spec    applicationSpec
	sources []*source
}

func followApplication(scope *gitops.Scope, secrets *clusterSecrets) {
	app, err := readApplication(scope)
	if err != nil {
		scope.Fail(gap.Malformed, err, helpCorrect)
		return
	}
	for _, s := range app.sources {
		if !s.isOnlyRef() {
			s.load()
		}
	}
	app.dropUnapplied(scope.Installs())
	app.addNamespace()

	cluster := secrets.clusterName(scope, app.spec.Destination)
	for _, in := range scope.Installs() {
		in.Destination = cluster
		if isAssumed(scope.Owner) {
			excuseBrokenGaps(in)
		}
	}
}

func readApplication(scope *gitops.Scope) (*application, error) {
	spec, err := readSpec[applicationSpec](scope.Owner)
	if err != nil {
		return nil, err
	}
	app := &application{scope: scope, name: scope.Owner.Object.Name, spec: spec}
	return app, app.readSources()
}

func readSpec[T any](owner install.Field) (T, error) {
	type document struct {
		Spec T `json:"spec"`
	}
	data, _ := owner.Object.JSON() // it was decoded before
	doc, err := decode.Value[document](data)
	return doc.Spec, err
}

// readSources takes the first of sourceHydrator, sources and source that is set, as Argo CD does.
func (a *application) readSources() error {
	spec := a.scope.Owner.To("spec")
	switch {
	case isSet(a.spec.SourceHydrator.DrySource):
		// The hydrated branch holds what this source renders to, and a change is made here.
		return a.addSource(a.spec.SourceHydrator.DrySource, spec.To("sourceHydrator", "drySource"))
	case len(a.spec.Sources) > 0:
		var errs []error
		for i, data := range a.spec.Sources {
			errs = append(errs, a.addSource(data, spec.To("sources", strconv.Itoa(i))))
		}
		return firstError(errs...)
	case isSet(a.spec.Source):
		return a.addSource(a.spec.Source, spec.To("source"))
	}
	return &gap.Error{
		Kind:    gap.NotFollowed,
		Message: "it has no source",
		Help:    helpPatch,
	}
}

func (a *application) addSource(data json.RawMessage, written install.Field) error {
	where, err := decode.Value[location](data)
	if err != nil {
		return fmt.Errorf("%s: %w", written.Path, err)
	}
	options, err := decode.Value[tools](data)
	if err != nil {
		return fmt.Errorf("%s: %w", written.Path, err)
	}
	options.dropEmpty()
	if where.Ref != "" && a.sourceWithRef(where.Ref) != nil {
		return errors.New("two sources have the ref " + where.Ref)
	}
	a.sources = append(a.sources, &source{
		app:      a,
		location: where,
		tools:    options,
		holders:  []holder{newHolder(written, data)},
	})
	return nil
}

func (a *application) sourceWithRef(ref string) *source {
	for _, s := range a.sources {
		if s.Ref == ref {
			return s
		}
	}
	return nil
}

func (a *application) newInstall(kind install.Kind, path string) *install.Install {
	in := a.scope.NewInstall(kind, path)
	in.Namespace = a.spec.Destination.Namespace
	return in
}

// excuseBrokenGaps keeps an Application that may not exist from failing the run.
func excuseBrokenGaps(in *install.Install) {
	for i, g := range in.Gaps {
		if g.Broken() {
			in.Gaps[i].Kind = gap.NotFollowed
			in.Gaps[i].Help = helpClusterSecrets
		}
	}
}

func isSet(data json.RawMessage) bool {
	return len(data) > 0 && string(data) != "null"
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
