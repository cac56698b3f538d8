package redact

import "testing"

func TestValuesAreHiddenInEachForm(t *testing.T) {
	secrets := NewValues([]string{"node", "abc", `pass"word`, "first line\nsecond   line\n", "hunter2"})
	for text, want := range map[string]string{
		"no nodes match pool=node": "no nodes match pool=***",
		"abc is too short":         "abc is too short",
		`got "pass\"word"`:         `got "***"`,
		"first line second line":   "*** ***",
		"data: aHVudGVyMg==":       "data: ***",
	} {
		if got := secrets.Hide(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
