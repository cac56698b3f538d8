package redact

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Values are texts from Secrets, the longest first.
type Values []string

// NewValues covers each line of a value on its own, and the forms that quote and b64enc give it.
// It leaves out very short texts, which would match anywhere.
func NewValues(secrets []string) Values {
	const shortest = 4
	var texts []string
	for _, secret := range secrets {
		for line := range strings.Lines(secret) {
			line = strings.TrimSpace(line)
			if len(line) < shortest {
				continue
			}
			quoted := strconv.Quote(line)
			texts = append(texts, line, quoted[1:len(quoted)-1], strings.Join(strings.Fields(line), " "))
		}
		if len(secret) >= shortest {
			texts = append(texts, base64.StdEncoding.EncodeToString([]byte(secret)))
		}
	}
	return Join(texts)
}

// Join returns the values of all.
func Join(all ...Values) Values {
	texts := slices.Concat(all...)
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	return slices.Compact(texts)
}

// Hide puts *** in the place of each value. A short one is left where it is only part of a word, as node is of nodes.
func (v Values) Hide(text string) string {
	const unmistakable = 8
	for _, value := range v {
		var hidden strings.Builder
		for {
			before, after, found := strings.Cut(text, value)
			hidden.WriteString(before)
			if !found {
				break
			}
			if len(value) < unmistakable && isInWord(before, after) {
				hidden.WriteString(value)
			} else {
				hidden.WriteString("***")
			}
			text = after
		}
		text = hidden.String()
	}
	return text
}

func isInWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return unicode.IsLetter(last) || unicode.IsLetter(next)
}
