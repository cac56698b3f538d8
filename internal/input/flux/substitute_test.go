package flux

import (
	"errors"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/envsubst"
	"pgregory.net/rapid"
)

var someText = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"${A}", "${EMPTY:=x}", "${B:-${A}}", "${A/a/b}", "${A/}/x}", "${#A}", "${A^^}", "${A:1:2}", "${UNSET}",
		"${", "$", "$$", "}", "{", "A", ":=", "/", `\`, " ", "\n",
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "")
})

func fluxGives(text string, values map[string]string) (string, error) {
	return envsubst.Eval(text, func(name string) (string, bool) { return values[name], true })
}

func TestWithEveryVariableKnownTheResultIsFluxs(t *testing.T) {
	values := map[string]string{"A": "abc", "EMPTY": ""}
	rapid.Check(t, func(t *rapid.T) {
		text := someText.Draw(t, "text")
		want, wantErr := fluxGives(text, values)
		got, _, err := (&variables{values: values}).substitute(text)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: got the error %v, and Flux %v", text, err, wantErr)
		}
		if err == nil && got != want {
			t.Fatalf("%q: got %q, and Flux %q", text, got, want)
		}
	})
}

func TestVariablesCannotBlowAnObjectUp(t *testing.T) {
	v := &variables{values: map[string]string{"A": strings.Repeat("a", 1<<20)}}
	for _, text := range []string{"${A//a/${A}}", strings.Repeat("${A}", 1000)} {
		if _, _, err := v.substitute(text); !errors.Is(err, errTooLarge) {
			t.Errorf("%.20q: got the error %v", text, err)
		}
	}
}

func TestOnlyWhatDependsOnAnUnknownVariableStays(t *testing.T) {
	v := &variables{
		values: map[string]string{"KNOWN": "yes", "PASSED": "${PARENTS}"},
		hidden: map[string][]*data{"SECRET": nil},
	}
	for text, want := range map[string]string{
		"${KNOWN} ${SECRET} $${KNOWN}": "yes ${SECRET} ${KNOWN}",
		"${SECRET:=default}":           "${SECRET:=default}",
		"${KNOWN:=${SECRET}}":          "yes",
		"${UNSET:=${SECRET}}":          "${UNSET:=${SECRET}}",
		"${UNSET:=${KNOWN}}":           "yes",
		"${KNOWN/e/${SECRET}}":         "${KNOWN/e/${SECRET}}",
		"${PASSED} ${PASSED:0:2}":      "${PARENTS} ${PASSED:0:2}",
	} {
		got, _, err := v.substitute(text)
		if err != nil || got != want {
			t.Errorf("%q: got %q (%v), want %q", text, got, err, want)
		}
	}
}
