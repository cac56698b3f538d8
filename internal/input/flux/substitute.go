package flux

import (
	"errors"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/fluxcd/pkg/envsubst/parse"
)

// maxGrowth is how much variables may add to an object. The API server takes no request of more than 3 MiB.
const maxGrowth = 4 << 20

var (
	errBadExpression = errors.New("it has a ${...} that is not valid; $${ stands for a plain ${")
	errTooLarge      = errors.New("its variables make it larger than the API server allows")
)

// substitution replaces the variables in one text, and records those that it could not.
type substitution struct {
	*variables
	// unknown has the sources of each variable that was left as it is written.
	unknown map[string][]*data
	// unset are the variables that no source sets and that have no default.
	unset []string
}

// substitute is Flux's envsubst, but that an expression which depends on an unknown variable stays.
func (v *variables) substitute(text string) (string, *substitution, error) {
	s := &substitution{variables: v, unknown: map[string][]*data{}}
	limit := len(text) + maxGrowth
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			return out.String(), s, nil
		}
		if !strings.HasPrefix(after, "{") {
			out.WriteByte('$')
			text = strings.TrimPrefix(after, "$")
			continue
		}
		expression, parsed, err := cutExpression(text[len(before):])
		if err != nil {
			return "", nil, err
		}
		if out.Len()+s.sizeBound(parsed.Root) > limit {
			return "", nil, errTooLarge
		}
		value, err := s.evaluate(expression, parsed.Root)
		if err != nil {
			return "", nil, err
		}
		out.WriteString(value)
		text = text[len(before)+len(expression):]
	}
}

// maxBraces bounds the search for the end of an expression.
const maxBraces = 16

// cutExpression returns the ${...} that starts a text. Flux's parser decides which brace ends it.
func cutExpression(text string) (string, *parse.Tree, error) {
	end := 0
	for range maxBraces {
		i := strings.IndexByte(text[end:], '}')
		if i < 0 {
			break
		}
		end += i + 1
		if parsed, err := parse.Parse(text[:end]); err == nil {
			return text[:end], parsed, nil
		}
	}
	return "", nil, errBadExpression
}

// sizeBound is at least the length of an expression's value, or else more than maxGrowth.
func (v *variables) sizeBound(node parse.Node) int {
	if text, isText := node.(*parse.TextNode); isText {
		return len(text.Value)
	}
	function, isFunction := node.(*parse.FuncNode)
	if !isFunction {
		return 0
	}
	size := len(v.values[function.Param])
	copies := 1
	if function.Name == "//" {
		copies = size + 1
	}
	for _, argument := range function.Args {
		size += copies * v.sizeBound(argument)
	}
	return min(size, 2*maxGrowth)
}

func (s *substitution) evaluate(expression string, root parse.Node) (string, error) {
	if !s.isKnown(root) {
		return expression, nil
	}
	return envsubst.Eval(expression, func(name string) (string, bool) { return s.values[name], true })
}

// defaultOperators give a variable that is unset or empty a value.
var defaultOperators = []string{"=", ":=", ":-", ":?", ":+"}

// isKnown reports whether an expression has one value, whatever the unknown sources hold.
func (s *substitution) isKnown(node parse.Node) bool {
	function, isFunction := node.(*parse.FuncNode)
	if !isFunction {
		return true
	}
	hasDefault := slices.Contains(defaultOperators, function.Name)
	value, isSet := s.values[function.Param]
	if !isSet && !s.isUnset(function.Param, hasDefault) {
		return false
	}
	if hasDefault && value != "" {
		return true
	}
	// The value may be a variable that a parent Kustomization left, which must not be cut or changed.
	if function.Name != "" && len(variablesIn(value)) > 0 {
		return false
	}
	known := true
	for _, argument := range function.Args {
		known = s.isKnown(argument) && known
	}
	return known
}

// isUnset tells whether a variable with no known value certainly has none, and records it either way.
func (s *substitution) isUnset(name string, hasDefault bool) bool {
	if sources, isUnknown := s.sourcesOf(name, hasDefault); isUnknown {
		s.unknown[name] = sources
		return false
	}
	if !hasDefault {
		s.unset = append(s.unset, name)
	}
	return true
}
