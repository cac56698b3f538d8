package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/resource"

	"nodefit.dev/nodefit/internal/model/field"
)

func isQuantityError(err error) bool {
	return errors.Is(err, resource.ErrFormatWrong) ||
		errors.Is(err, resource.ErrSuffix) ||
		errors.Is(err, resource.ErrNumeric)
}

// byteSize is a size as people write it outside Kubernetes: 1GB, 512 MiB, 2g.
var byteSize = regexp.MustCompile(`(?i)^(\d+(?:\.\d+)?) *([kmgtpe])(i?)b?$`)

func describeQuantity(value []byte) string {
	const general = "a number with an optional unit, such as 500m, 2 or 1Gi"
	var text string
	if err := json.Unmarshal(value, &text); err != nil {
		return "must be a quantity: " + general
	}
	advice := general
	// "500 m" is more likely half a processor than a size.
	if match := byteSize.FindStringSubmatch(text); match != nil && !strings.HasSuffix(text, "m") {
		advice = sizeSpellings(match[1], match[2], match[3] != "")
	}
	return fmt.Sprintf("%q is not a quantity; write %s", text, advice)
}

func sizeSpellings(number, prefix string, isBinary bool) string {
	binary := number + strings.ToUpper(prefix) + "i"
	switch {
	case isBinary:
		return binary
	case prefix == "k" || prefix == "K":
		return number + "k or " + binary
	}
	return number + strings.ToUpper(prefix) + " or " + binary
}

// maxExponentDigits spares every real quantity. Reading or comparing 1e999999999 writes the number out in full.
const maxExponentDigits = 4

// checkExponents refuses a quantity that would keep the run busy for hours.
func checkExponents(p piece, body reflect.Type) error {
	if !hasHugeExponent(p.data) {
		return nil
	}
	if at, found := findHugeQuantity(p.data, withoutPointer(body), nil); found {
		return p.errorf(at, "%s: the exponent is too large for a quantity", p.written(at))
	}
	return nil
}

func findHugeQuantity(data []byte, t reflect.Type, path field.Path) (field.Path, bool) {
	if t == nil || !hasHugeExponent(data) {
		return nil, false
	}
	if t == reflect.TypeFor[resource.Quantity]() {
		return path, true
	}
	members, _ := membersOf(data)
	for _, m := range members {
		if at, found := findHugeQuantity(m.value, memberType(t, m.step), path.To(m.step)); found {
			return at, true
		}
	}
	return nil, false
}

// hasHugeExponent is a loop because it reads every object, and a regular expression is many times slower.
func hasHugeExponent(data []byte) bool {
	digits := 0
	for i, c := range data {
		if c < '0' || c > '9' {
			digits = 0
			continue
		}
		digits++
		if digits == maxExponentDigits+1 && startsExponent(data, i+1-digits) {
			return true
		}
	}
	return false
}

// startsExponent reports whether the digits at an offset follow the e of a number, and not that of a hash.
func startsExponent(data []byte, offset int) bool {
	before := bytes.TrimRight(data[:offset], "+-")
	mantissa := bytes.TrimRight(before, "eE")
	if len(mantissa) == len(before) {
		return false
	}
	last, _ := utf8.DecodeLastRune(bytes.TrimRight(mantissa, "0123456789."))
	return !unicode.IsLetter(last)
}
