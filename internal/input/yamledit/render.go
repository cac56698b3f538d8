package yamledit

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// nodeOf parses an edit's value, which keeps the order of its keys.
func nodeOf(value json.RawMessage) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(value, &document); err != nil {
		return nil, err
	}
	return document.Content[0], nil
}

func keyNode(name string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name}
}

var (
	// plainText is safe without quotes, in a block and in a flow collection.
	plainText = regexp.MustCompile(`^(?:[A-Za-z_/]|--?[a-zA-Z])(?:[-\w./=@+ ]|:[\w/])*$`)
	// literalText is a JSON patch or Helm values, which read best as a | block. Other text is safer in quotes.
	literalText = regexp.MustCompile(`^(?:- op: |[\w.-]+:)[[:print:]]*\n(?:[[:print:]]+\n)*$`)
	// keyword is a boolean or null to YAML 1.1, which kubectl reads.
	keyword = regexp.MustCompile(`(?i)^(?:y|n|yes|no|on|off|true|false|null)$`)
)

func quote(text string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(out.String())
}

// scalar writes a value in the given quoting style, if that can hold it.
func (l layout) scalar(node *yaml.Node, style yaml.Style) string {
	if node.Tag != "!!str" {
		return node.Value
	}
	quoted := quote(node.Value)
	needsEscapes := strings.Contains(quoted, `\`)
	if style&yaml.SingleQuotedStyle != 0 && !needsEscapes {
		return "'" + strings.ReplaceAll(node.Value, "'", "''") + "'"
	}
	if style&yaml.DoubleQuotedStyle != 0 || l.json || needsQuotes(node.Value) {
		return quoted
	}
	return node.Value
}

func needsQuotes(text string) bool {
	return !plainText.MatchString(text) || keyword.MatchString(text) || strings.HasSuffix(text, " ")
}

func (l layout) flow(node *yaml.Node) string {
	if node.Kind == yaml.ScalarNode {
		return l.scalar(node, 0)
	}
	var members []string
	for _, at := range entriesOf(node) {
		members = append(members, l.flowEntry(at))
	}
	if node.Kind == yaml.MappingNode {
		return "{" + strings.Join(members, ", ") + "}"
	}
	return "[" + strings.Join(members, ", ") + "]"
}

func (l layout) flowEntry(at entry) string {
	if at.key == nil {
		return l.flow(at.value)
	}
	return l.scalar(at.key, 0) + ": " + l.flow(at.value)
}

// blockEntry writes an entry whose first character is in the given column.
func (l layout) blockEntry(at entry, column int) string {
	if at.key != nil {
		return l.scalar(at.key, 0) + ":" + l.afterKey(at.value, column)
	}
	if len(at.value.Content) == 0 {
		return "- " + l.flow(at.value)
	}
	return "- " + l.block(at.value, column+len("- "))
}

func (l layout) block(node *yaml.Node, column int) string {
	var members []string
	for _, at := range entriesOf(node) {
		members = append(members, l.blockEntry(at, column))
	}
	return strings.Join(members, l.indent(column))
}

// indent starts a new line in the given column.
func (l layout) indent(column int) string {
	return l.newline + strings.Repeat(" ", column)
}

// afterKey writes what follows the colon of a key in the given column.
func (l layout) afterKey(value *yaml.Node, column int) string {
	if literalText.MatchString(value.Value) {
		indent := l.indent(column + l.step)
		lines := strings.TrimSuffix(value.Value, "\n")
		return " |" + indent + strings.ReplaceAll(lines, "\n", indent)
	}
	if len(value.Content) == 0 {
		return " " + l.flow(value)
	}
	if value.Kind == yaml.MappingNode {
		column += l.step
	} else {
		column += l.listStep
	}
	return l.indent(column) + l.block(value, column)
}
