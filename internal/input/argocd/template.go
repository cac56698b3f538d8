package argocd

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/gap"
)

const missingKeyError = "missingkey=error"

// renderer fills parameters into the strings of an ApplicationSet, in either of its two styles.
type renderer struct {
	goTemplate bool
	// option is what a Go template does with a missing key.
	option    string
	budget    *budget
	functions template.FuncMap
	parsed    map[string]*template.Template
}

func newRenderer(spec applicationSetSpec) *renderer {
	r := &renderer{goTemplate: spec.GoTemplate, option: "missingkey=default", budget: newBudget()}
	if !r.goTemplate {
		return r
	}
	if len(spec.GoTemplateOptions) > 0 {
		r.option = spec.GoTemplateOptions[len(spec.GoTemplateOptions)-1]
	}
	r.functions = templateFunctions(r.budget)
	r.parsed = map[string]*template.Template{}
	return r
}

// checkOptions refuses what would make text/template panic.
func checkOptions(options []string) error {
	known := []string{"missingkey=default", "missingkey=invalid", "missingkey=zero", missingKeyError}
	for _, option := range options {
		if !slices.Contains(known, option) {
			return fmt.Errorf("goTemplateOptions has %q, and may have only: %s", option, strings.Join(known, ", "))
		}
	}
	return nil
}

func hasAction(text string) bool { return strings.Contains(text, "{{") }

// tree returns a copy of the tree with its strings and keys filled in. The path is for errors.
func (r *renderer) tree(node field.Tree, at field.Path, values map[string]any) (field.Tree, error) {
	return mapStrings(node, at, func(text string, at field.Path) (string, error) {
		return r.textAt(text, at, values)
	})
}

// mapStrings returns a copy of a tree in which change has replaced each string and each key.
func mapStrings(node field.Tree, at field.Path, change func(string, field.Path) (string, error)) (field.Tree, error) {
	switch node := node.(type) {
	case string:
		return change(node, at)
	case []field.Tree:
		items := make([]field.Tree, len(node))
		for i := range node {
			item, err := mapStrings(node[i], at.Index(i), change)
			if err != nil {
				return nil, err
			}
			items[i] = item
		}
		return items, nil
	case map[string]field.Tree:
		members := make(map[string]field.Tree, len(node))
		for _, key := range slices.Sorted(maps.Keys(node)) {
			newKey, err := change(key, at)
			if err != nil {
				return nil, err
			}
			members[newKey], err = mapStrings(node[key], at.To(key), change)
			if err != nil {
				return nil, err
			}
		}
		return members, nil
	}
	return node, nil
}

func (r *renderer) textAt(text string, at field.Path, values map[string]any) (string, error) {
	filled, err := r.text(text, values, r.option)
	if err != nil {
		return "", fmt.Errorf("%s: %w", at, err)
	}
	return filled, nil
}

func (r *renderer) text(text string, values map[string]any, option string) (string, error) {
	if !hasAction(text) {
		return text, r.budget.spend(len(text))
	}
	out := &boundedText{budget: r.budget}
	var err error
	if r.goTemplate {
		err = r.execute(out, text, values, option)
	} else {
		err = replaceTags(out, text, values)
	}
	// The template's own account of where it was stopped names calls that the user did not write.
	if limit, ok := errors.AsType[*gap.Error](err); ok {
		return "", limit
	}
	return out.text.String(), err
}

// replaceTags is the default style: {{name}} becomes the parameter of that name, and stays if there is none.
func replaceTags(out *boundedText, text string, values map[string]any) error {
	for {
		before, rest, opens := strings.Cut(text, "{{")
		tag, after, closes := strings.Cut(rest, "}}")
		if !opens || !closes {
			_, err := out.Write([]byte(text))
			return err
		}
		value, found := values[strings.TrimSpace(tag)].(string)
		if !found {
			value = "{{" + tag + "}}"
		}
		if _, err := out.Write([]byte(before + value)); err != nil {
			return err
		}
		text = after
	}
}

func (r *renderer) execute(out *boundedText, text string, values map[string]any, option string) error {
	if r.parsed[text] == nil {
		parsed, err := r.parse(text)
		if err != nil {
			return err
		}
		r.parsed[text] = parsed
	}
	return r.parsed[text].Option(option).Execute(out, values)
}

func (r *renderer) parse(text string) (*template.Template, error) {
	const parseCost = 16 << 10
	if err := r.budget.spend(parseCost); err != nil {
		return nil, err
	}
	parsed, err := template.New("text").Funcs(r.functions).Parse(text)
	if err != nil {
		return nil, err
	}
	trees, err := parse.Parse("step", `{{"" | `+meterFunction+`}}`, "", "", r.functions)
	if err != nil {
		return nil, err
	}
	step := trees["step"].Root.Nodes[0].(*parse.ActionNode)
	for _, defined := range parsed.Templates() {
		addMeters(defined.Root, step)
	}
	return parsed, nil
}

// addMeters starts every block with a step, and ends every action that prints with the step's last command.
// A Go template cannot be interrupted in any other way.
func addMeters(block *parse.ListNode, step *parse.ActionNode) {
	if block == nil {
		return
	}
	for _, node := range block.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				node.Pipe.Cmds = append(node.Pipe.Cmds, step.Pipe.Cmds[1])
			}
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		addMeters(branch.List, step)
		addMeters(branch.ElseList, step)
	}
	block.Nodes = slices.Insert(block.Nodes, 0, parse.Node(step))
}

// boundedText is the output of one template.
type boundedText struct {
	text   strings.Builder
	budget *budget
}

func (b *boundedText) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > maxValue {
		return 0, errValueTooLarge
	}
	if err := b.budget.spend(len(data)); err != nil {
		return 0, err
	}
	return b.text.Write(data)
}
