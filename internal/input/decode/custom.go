package decode

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"nodefit.dev/nodefit/internal/model/custom"
	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/words"
)

// ApplyKinds reads objects again, in place, as a user's facts describe their kinds. It undoes what an earlier call
// did for other facts, since environments share objects. An object that does not fit its entry becomes a gap.
func ApplyKinds(objects []*object.Object, kinds facts.Kinds) {
	for _, o := range objects {
		resource, isCustom := o.Body.(*custom.Resource)
		if o.Body != nil && !isCustom {
			continue
		}
		kind := kinds.Find(o.GroupKind())
		var applied *facts.Kind
		if isCustom && resource.Declared {
			applied = resource.Kind
		}
		if kind != applied {
			readAgain(o, kind)
		}
	}
}

// ReadAs reads the objects of some built-in kinds again, in place, by other entries.
func ReadAs(objects []*object.Object, kinds facts.Kinds) {
	for _, resource := range object.OfType[*custom.Resource](objects) {
		if kind := kinds.Find(resource.GroupKind()); kind != nil {
			readAgain(resource.Object, kind)
			resource.Object.Body.(*custom.Resource).Declared = false
		}
	}
}

// readAgain goes by what is built in if the kind is nil.
func readAgain(o *object.Object, kind *facts.Kind) {
	p, err := readPiece(o.Origin)
	if err != nil {
		return // it has been read before
	}
	forgetBody(o)
	if kind == nil {
		_ = decodeCustom(o, &p) // as above
		return
	}
	resource := &custom.Resource{Kind: kind, Declared: true}
	if err := decodeResource(o, resource, p); err != nil {
		leaveUnjudged(o, resource, err)
	}
}

func forgetBody(o *object.Object) {
	o.Body = nil
	o.Unresolved = nil
	o.UnknownFields = nil
	o.MiscasedFields = nil
}

// decodeCustom reads an object whose kind has no Go type, by its built-in entry or by the templates that it holds.
func decodeCustom(o *object.Object, p *piece) error {
	if kind := facts.BuiltinKind(o.GroupKind()); kind != nil {
		// The tree that is decoded keeps the last of a repeated key, and does not show that there was one.
		if p.verbatim && !o.Origin.InCluster {
			p.mayRepeat = true
		}
		return decodeDescribed(o, kind, *p)
	}
	o.HoldsPods = mayBringPods(o.Ref, p.data)
	if o.HoldsPods && lookUpKind(o.Group, o.Kind).effect != installs {
		decodeGuessed(o, *p)
	}
	return nil
}

func decodeDescribed(o *object.Object, kind *facts.Kind, p piece) error {
	resource := &custom.Resource{Kind: kind}
	err := decodeResource(o, resource, p)
	if err == nil {
		return nil
	}
	// Such a resource is read as strictly as a workload, since it is judged in place of any.
	if kind.StandsForPods && !o.Origin.InCluster {
		return err
	}
	// An operator's fields may have other types in another version, or take expressions of its own.
	leaveUnjudged(o, resource, err)
	return nil
}

// needsFields is true of a kind that is not known to make pods of a resource which says nothing of them.
// Such a resource is a patch, or a user's entry has the wrong paths.
func needsFields(kind *facts.Kind) bool {
	builtin := facts.BuiltinKind(kind.GroupKind())
	if builtin == nil {
		return true
	}
	return !builtin.StandsForPods && builtin.Pods[0].IsComplete(facts.Containers)
}

func decodeGuessed(o *object.Object, p piece) {
	tree, err := field.Decode(p.data)
	if err != nil {
		return
	}
	kind := custom.Guess(o.GroupKind().String(), tree)
	if kind == nil {
		return
	}
	if err := decodeResource(o, &custom.Resource{Kind: kind, Guessed: true}, p); err != nil {
		forgetBody(o)
	}
	o.HoldsPods = true
}

func leaveUnjudged(o *object.Object, resource *custom.Resource, err error) {
	cause := err.Error()
	if located, ok := errors.AsType[*object.Error](err); ok {
		cause = located.Cause
		resource.UnjudgedLine = located.Line
	}
	forgetBody(o)
	resource.Pods = nil
	resource.Borrowed = nil
	resource.Unjudged = []string{"its pods were not judged, because a field is not as nodefit expects: " + cause}
	o.Body = resource
	o.HoldsPods = true
}

// decodeResource fills in the resource by its Kind, and makes it the object's body.
func decodeResource(o *object.Object, resource *custom.Resource, p piece) error {
	tree, err := field.Decode(p.data)
	if err != nil {
		return p.errorf(nil, "%v", err)
	}
	if err := decodeMetadata(o, resource, p, tree); err != nil {
		return err
	}
	reading := custom.Read(resource.Kind, tree)
	if fault := reading.Fault; fault != nil {
		return p.errorf(fault.Field, "%s: %s", fault.Field, fault.Cause)
	}
	if !o.Origin.InCluster {
		o.Unresolved = reading.Variables
	}
	o.MiscasedFields = reading.Miscased
	if len(reading.Pods) > 0 && !reading.Carried && needsFields(resource.Kind) {
		reading.Pods = nil
		reading.Excluded = false
	}
	if err := decodePods(o, resource, reading, p); err != nil {
		return err
	}
	resource.Borrowed = reading.Borrowed
	resource.Unjudged = unjudgedIn(reading, resource)
	tidyRemarks(o, resource, p)

	if !resource.Kind.ClusterScoped {
		o.Namespace = cmp.Or(o.Namespace, o.DefaultNamespace, "default")
	}
	resource.Namespace = o.Namespace
	o.Body = resource
	o.Annotations = resource.Annotations
	o.HoldsPods = len(resource.Unjudged) > 0
	return nil
}

func decodeMetadata(o *object.Object, resource *custom.Resource, p piece, tree field.Tree) error {
	metadata, _ := field.Get(tree, field.Path{"metadata"})
	template, _, err := decodeTemplate(o, p, map[string]field.Tree{"metadata": metadata})
	if err != nil {
		return err
	}
	resource.ObjectMeta = template.ObjectMeta
	resource.ManagedFields = nil
	return nil
}

// decodePods stops before the fields that pods share, and so repeat, add up to far more than the resource holds.
func decodePods(o *object.Object, resource *custom.Resource, reading *custom.Reading, p piece) error {
	budget := 8*len(p.data) + 1<<20
	for _, pod := range reading.Pods {
		if budget < 0 {
			reading.Truncated = true
			break
		}
		p.layout = pod.Layout
		template, decoded, err := decodeTemplate(o, p, pod.Tree)
		if err != nil {
			return err
		}
		budget -= decoded.size
		pod.Template = template
		pod.Tree = nil
		pod.UnknownFields = append(pod.UnknownFields, decoded.unknown...)
		resource.Pods = append(resource.Pods, pod)
	}
	return nil
}

// templateKind lets a template be searched for variables as a workload is.
var templateKind = object.Kind{MakesPods: true, New: func() metav1.Object { return &custom.Template{} }}

// decodedTemplate is what decoding a template finds besides.
type decodedTemplate struct {
	size    int
	unknown []field.Path
}

// decodeTemplate adds the template's variables and miscased fields to the object, at their places in it.
func decodeTemplate(o *object.Object, p piece, tree field.Tree) (*custom.Template, decodedTemplate, error) {
	var decoded decodedTemplate
	data, err := json.Marshal(tree)
	if err != nil {
		return nil, decoded, p.errorf(nil, "%v", err)
	}
	decoded.size = len(data)
	p.data = data
	p.verbatim = false
	variables, err := takeVariables(&p, templateKind)
	if err != nil {
		return nil, decoded, p.errorf(nil, "%v", err)
	}
	templateType := reflect.TypeFor[*custom.Template]()
	if err := checkExponents(p, templateType); err != nil {
		return nil, decoded, err
	}
	empty := func() *custom.Template { return &custom.Template{} }
	template, unknown, err := unmarshal(&p, empty, kjson.DisallowUnknownFields)
	if err != nil {
		return nil, decoded, valueError(p, decodeAs[custom.Template])
	}

	for _, variable := range variables {
		variable.Field = p.written(variable.Field)
		o.Unresolved = append(o.Unresolved, variable)
	}
	for _, miscased := range miscasedFields(p, templateType, unknown) {
		miscased.Field = p.written(miscased.Field)
		o.MiscasedFields = append(o.MiscasedFields, miscased)
	}
	for _, path := range unknown {
		decoded.unknown = append(decoded.unknown, p.written(path))
	}
	return template, decoded, nil
}

func unjudgedIn(reading *custom.Reading, resource *custom.Resource) []string {
	var unjudged []string
	isEmpty := len(reading.Pods) == 0 && len(reading.Borrowed) == 0
	if isEmpty && !reading.Excluded && len(resource.Kind.Pods) > 0 {
		unjudged = append(unjudged, "it has none of the fields in which nodefit looks for the pods of "+resource.Kind.Name)
	}
	if reading.Truncated {
		unjudged = append(unjudged, fmt.Sprintf("only its first %d pod templates were judged", len(resource.Pods)))
	}
	if len(reading.Unjudged) > 0 {
		var fields []string
		for _, path := range reading.Unjudged {
			fields = append(fields, path.String())
		}
		unjudged = append(unjudged, "nodefit does not judge "+words.Some(fields, 3, "and"))
	}
	for _, pod := range resource.Pods {
		if len(pod.Unread) > 0 {
			return append(unjudged, fmt.Sprintf("nodefit does not apply %s, which may change its pods", pod.Unread[0]))
		}
	}
	return unjudged
}

// tidyRemarks gives lines to what was noted of the object's fields, and notes once what several pods share.
func tidyRemarks(o *object.Object, resource *custom.Resource, p piece) {
	o.Unresolved = distinctBy(o.Unresolved, func(v object.Variable) string { return v.Field.String() + v.Text })
	for i := range o.Unresolved {
		o.Unresolved[i].Line = p.line(o.Unresolved[i].Field)
	}
	slices.SortStableFunc(o.Unresolved, func(a, b object.Variable) int { return cmp.Compare(a.Line, b.Line) })

	o.MiscasedFields = distinctBy(o.MiscasedFields, func(m object.MiscasedField) string { return m.Field.String() })
	for i := range o.MiscasedFields {
		o.MiscasedFields[i].Line = p.line(o.MiscasedFields[i].Field)
	}
	slices.SortFunc(o.MiscasedFields, func(a, b object.MiscasedField) int { return slices.Compare(a.Field, b.Field) })

	reported := map[string]bool{}
	for _, pod := range resource.Pods {
		// A miscased setting is reported as a misplaced one.
		unknown := pod.UnknownFields
		if pod == resource.Pods[0] {
			for _, miscased := range o.MiscasedFields {
				unknown = append(unknown, miscased.Field)
			}
		}
		pod.UnknownFields = nil
		for _, path := range unknown {
			if !reported[path.String()] {
				reported[path.String()] = true
				pod.UnknownFields = append(pod.UnknownFields, path)
			}
		}
		o.UnknownFields = append(o.UnknownFields, pod.UnknownFields...)
	}
}

func distinctBy[T any](items []T, keyOf func(T) string) []T {
	seen := map[string]bool{}
	var kept []T
	for _, item := range items {
		if key := keyOf(item); !seen[key] {
			seen[key] = true
			kept = append(kept, item)
		}
	}
	return kept
}
