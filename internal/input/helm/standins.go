package helm

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"nodefit.dev/nodefit/internal/model/field"
)

// maxStandInTrials bounds the renderings spent on a chart that needs values which are unknown.
const maxStandInTrials = 48

// lenientFunctions keep a chart from refusing its values.
var lenientFunctions = template.FuncMap{
	"fail": func(string) string { return "" },
	"required": func(_ string, value field.Tree) field.Tree {
		if value == nil || value == "" {
			return standInFor("required value")
		}
		return value
	},
}

// templateFailure is an error of Helm's engine, with what the failing lines ask of the values.
type templateFailure struct {
	error
	// position tells one failure from the next.
	position string
	// isFinal means that no values would help: a template does not parse, or passes a limit.
	isFinal bool
	// lines are the text of the template's line, and of those that it includes.
	lines string
	// preambles hold the lines of each of those templates, up to the failing one.
	preambles [][]string
	// unset are the keys that those lines name and that have no value.
	unset []field.Path
}

func (f *templateFailure) Unwrap() error { return f.error }

var templatePosition = regexp.MustCompile(`([^\s:()"]+/templates/[^\s:()"]+):(\d+)(?::\d+)?`)

func (c *chart) templateFailure(err error, result *output) error {
	const maxLevels = 8
	failure := &templateFailure{error: c.renderError(err, result)}
	var under field.Path
	for level, match := range templatePosition.FindAllStringSubmatch(err.Error(), maxLevels) {
		file, own := c.template(result.shownTemplate(match[1]), result)
		// An included template mostly gets the values of the one that includes it.
		if level == 0 {
			under = own
		}
		failure.position += match[0] + " "
		number, _ := strconv.Atoi(match[2]) // the pattern allows only digits
		if lines := strings.Split(string(file.data), "\n"); number >= 1 && number <= len(lines) {
			failure.lines += lines[number-1] + "\n"
			failure.preambles = append(failure.preambles, lines[:number])
		}
	}
	failure.isFinal = failure.position == "" || strings.HasPrefix(err.Error(), "parse error")
	for _, match := range valuesReference.FindAllStringSubmatch(failure.lines, -1) {
		key := under.To(field.ParsePath(match[1])...)
		if value, _ := field.Get(result.values, key); value == nil || value == "" {
			failure.unset = append(failure.unset, key)
		}
	}
	return failure
}

// renderWithStandIns gives a chart whatever gets it past each failure. It returns nil if nothing does.
// The chart keeps the stand-ins, for all its later renderings.
func (c *chart) renderWithStandIns() *rendering {
	c.lenient = true
	search := &standInSearch{chart: c, passed: map[string]bool{}}
	rendered, err := c.render(variation{})
	for err != nil {
		failure, inTemplate := errors.AsType[*templateFailure](err)
		if !inTemplate || failure.isFinal || search.passed[failure.position] {
			return nil
		}
		search.passed[failure.position] = true
		search.getPast(failure)
		rendered, err = c.render(variation{})
	}
	return rendered
}

type standInSearch struct {
	chart  *chart
	trials int
	// passed holds the position of each failure so far.
	passed map[string]bool
}

// getPast keeps the first stand-in with which the chart renders, or fails somewhere new.
func (s *standInSearch) getPast(failure *templateFailure) {
	c := s.chart
	for _, edit := range c.standInsFor(failure) {
		s.trials++
		edited, err := withEdits(c.given, edit)
		if err != nil || s.trials > maxStandInTrials {
			continue
		}
		_, err = c.render(variation{values: edited})
		next, inTemplate := errors.AsType[*templateFailure](err)
		failsLater := inTemplate && !s.passed[next.position]
		if err == nil || failsLater {
			c.given = edited
			return
		}
	}
}

// standInsFor starts with the values that the failing lines name.
func (c *chart) standInsFor(failure *templateFailure) []field.Edit {
	var named, others []field.Edit
	for _, k := range c.unknown.keys {
		var edits []field.Edit
		for _, value := range k.standIns() {
			edits = append(edits, field.Set(k.key, value))
		}
		if strings.Contains(failure.lines, k.key[len(k.key)-1]) {
			named = append(named, edits...)
		} else {
			others = append(others, edits...)
		}
	}
	if len(c.unknown.sources) > 0 {
		for _, key := range failure.unset {
			named = append(named, field.Set(key, standInFor(key.String())), field.Set(key, 1))
		}
	}
	return slices.Concat(named, others)
}

// standIns are values of each type that a template may insist on.
func (k unknownKey) standIns() []field.Tree {
	const version = "1.0.0"
	if k.isWhole() {
		return []field.Tree{1, true, version, ""}
	}
	return []field.Tree{k.with(version), k.with("1")}
}

// with returns the value's text with each variable replaced.
func (k unknownKey) with(text string) string {
	replaced := k.text
	for _, variable := range variablesIn(k.text) {
		replaced = strings.ReplaceAll(replaced, variable, text)
	}
	return replaced
}

// withEdits returns a changed copy of values.
func withEdits(given values, edits ...field.Edit) (values, error) {
	var tree field.Tree = given
	for _, edit := range edits {
		var err error
		tree, err = edit.On(tree)
		if err != nil {
			return nil, err
		}
	}
	// Going through JSON makes numbers floats, as those of a values file are.
	data, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	var edited values
	err = json.Unmarshal(data, &edited)
	return edited, err
}
