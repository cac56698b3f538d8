package yamledit

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"nodefit.dev/nodefit/internal/model/field"
)

// Block is the lines of a literal block scalar, with their indentation. If they are YAML, they are so as they stand.
type Block struct {
	// Start and End are offsets in the document's text.
	Start, End int
	// Line is that of Start.
	Line int
}

// Literal finds the content of a scalar that is written with |. It returns false for any other field, and for an empty one.
func (d *Document) Literal(path field.Path) (Block, bool) {
	if d.root == nil {
		return Block{}, false
	}
	at, exact := d.find(path)
	node := resolve(at.value)
	if !exact || node.Style&yaml.LiteralStyle == 0 || strings.TrimSpace(node.Value) == "" {
		return Block{}, false
	}
	block := Block{Line: d.lineOf(node) + 1}
	lastLine := block.Line + strings.Count(strings.TrimRight(node.Value, "\n"), "\n")
	number := 0
	for line := range strings.Lines(d.text) {
		number++
		if number < block.Line {
			block.Start += len(line)
		}
		if number <= lastLine {
			block.End += len(line)
		}
	}
	return block, true
}
