package argocd

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/render"
)

// meterFunction returns its argument. Calls of it are added to a template, so that loops and output are paid for.
const meterFunction = "metered"

var (
	// multiplying are the functions whose result can be as large as the product of their arguments.
	multiplying = strings.Fields(`
		repeat indent nindent replace wrapWith join until untilStep seq
		regexReplaceAll regexReplaceAllLiteral mustRegexReplaceAll mustRegexReplaceAllLiteral
		randAlpha randAlphaNum randAscii randNumeric randBytes`)
	// slow are the functions that do cryptography.
	slow = strings.Fields(`
		bcrypt htpasswd derivePassword genPrivateKey genCA genCAWithKey
		genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey`)
)

// templateFunctions returns the functions of applicationset/utils. None reads the environment or the network.
func templateFunctions(b *budget) template.FuncMap {
	functions := sprig.TxtFuncMap()
	delete(functions, "env")
	delete(functions, "expandenv")
	delete(functions, "getHostByName")
	functions["normalize"] = normalize
	functions["slugify"] = slugify
	functions["toYaml"] = toYAML
	functions["fromYaml"] = fromYAML[map[string]any]
	functions["fromYamlArray"] = fromYAML[[]any]

	// These are built in, and are named only to be metered.
	functions["print"] = fmt.Sprint
	functions["println"] = fmt.Sprintln
	functions["printf"] = printf
	functions["html"] = template.HTMLEscaper
	functions["js"] = template.JSEscaper
	functions["urlquery"] = template.URLQueryEscaper
	functions[meterFunction] = func(value any) any { return value }

	for name, function := range functions {
		functions[name] = meter(b, name, reflect.ValueOf(function)).Interface()
	}
	return functions
}

// meter makes a function pay for its arguments and its result. A template turns its panic into an error.
func meter(b *budget, name string, function reflect.Value) reflect.Value {
	call := function.Call
	if function.Type().IsVariadic() {
		call = function.CallSlice
	}
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		if err := payForCall(b, name, args); err != nil {
			panic(err)
		}
		results := call(args)
		if _, err := b.spendOn(results[0]); err != nil {
			panic(err)
		}
		return results
	})
}

func payForCall(b *budget, name string, args []reflect.Value) error {
	sizes := []int{1, 1}
	for _, arg := range args {
		size, err := b.spendOn(arg)
		if err != nil {
			return err
		}
		sizes = append(sizes, size)
	}
	if slices.Contains(slow, name) {
		return b.spend(maxWork / 8)
	}
	if slices.Contains(multiplying, name) {
		count := largestCount(args)
		sizes = append(sizes, int(min(count, maxValue)))
		slices.Sort(sizes)
		product := int64(sizes[len(sizes)-1]) * int64(sizes[len(sizes)-2])
		if count > maxItems || product > maxWork {
			return errValueTooLarge
		}
	}
	return b.spend(stepCost)
}

// largestCount returns the largest magnitude among the arguments that are numbers.
func largestCount(args []reflect.Value) float64 {
	var largest float64
	for _, arg := range args {
		numbers, _ := arg.Interface().([]int)
		if arg.Kind() == reflect.Int {
			numbers = []int{int(arg.Int())}
		}
		for _, number := range numbers {
			largest = max(largest, math.Abs(float64(number)))
		}
	}
	return largest
}

// printf allows few verbs, since each may repeat a large argument or pad it by a megabyte.
func printf(format string, args ...any) (string, error) {
	const maxVerbs = maxWork / maxValue
	if strings.Count(format, "%") > maxVerbs {
		return "", errValueTooLarge
	}
	return fmt.Sprintf(format, args...), nil
}

var notInDNSName = regexp.MustCompile(`[^-a-z0-9.]`)

// normalize turns text into a DNS name.
func normalize(text string) string {
	const maxLength = 253
	name := notInDNSName.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(name[:min(len(name), maxLength)], "-.")
}

// slugSettings guards the slug package's options, which are global.
var slugSettings sync.Mutex

// slugify takes an optional length, an optional flag to cut only between words, and the text.
func slugify(args ...any) (string, error) {
	if len(args) == 0 {
		return "", nil
	}
	options := []any{50, true}
	copy(options, args[:len(args)-1])
	length, isLength := options[0].(int)
	atWords, isFlag := options[1].(bool)
	text, isText := args[len(args)-1].(string)
	if !isLength || !isFlag || !isText {
		return "", errors.New("the arguments are [LENGTH [true|false]] TEXT")
	}
	slugSettings.Lock()
	defer slugSettings.Unlock()
	slug.MaxLength = length
	slug.EnableSmartTruncate = atWords
	return slug.Make(normalize(text)), nil
}

func toYAML(value any) (string, error) {
	data, err := yaml.Marshal(value)
	return strings.TrimSuffix(string(data), "\n"), err
}

// fromYAML reads every number as a float, as Argo CD does.
func fromYAML[T any](text string) (T, error) {
	var value T
	if err := render.CheckAliases("", []byte(text)); err != nil {
		return value, errValueTooLarge
	}
	err := yaml.Unmarshal([]byte(text), &value)
	return value, err
}
