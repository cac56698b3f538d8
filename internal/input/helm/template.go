package helm

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/yamledit"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

var (
	fieldLine  = regexp.MustCompile(`^\s*(?:- )?[\w./-]+:(?:\s|$)`)
	lineMarker = regexp.MustCompile(` # nodefit:(\d+):(.*)$`)
)

// addLineMarkers ends each line that plainly writes a field with a comment, which carries its place into the output.
func addLineMarkers(shown string, text []byte) []byte {
	var out bytes.Buffer
	openActions := 0
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		body := strings.TrimRight(line, "\r\n")
		startsInAction := openActions > 0
		openActions += strings.Count(body, "{{") - strings.Count(body, "}}")
		openActions = max(openActions, 0)
		// After -}} the next line joins this one, and would become part of the comment.
		joinsNext := strings.HasSuffix(body, "-}}")
		if !startsInAction && openActions == 0 && !joinsNext && fieldLine.MatchString(body) {
			line = fmt.Sprintf("%s # nodefit:%d:%s\n", body, number, strings.ReplaceAll(shown, "{{", ""))
		}
		out.WriteString(line)
	}
	return out.Bytes()
}

// templateLine returns the line of a template that writes the field, or the nearest field above it.
func (t *tracer) templateLine(o *object.Object, path field.Path) (file string, spot yamledit.Spot, found bool) {
	marked := t.counterpart(o, t.withLineMarkers())
	if marked == nil {
		return "", yamledit.Spot{}, false
	}
	locate := decode.Locator(marked.Origin)
	for depth := len(path); depth > 0; depth-- {
		match := lineMarker.FindStringSubmatch(locate(path[:depth]).Text)
		if match == nil {
			continue
		}
		number, _ := strconv.Atoi(match[1]) // the pattern allows only digits
		file = match[2]
		template, _ := t.chart.template(file, t.current.output)
		lines := strings.Split(string(template.data), "\n")
		if !t.chart.leadsTo(template) || number < 1 || number > len(lines) {
			continue
		}
		line := strings.TrimRight(lines[number-1], " \r")
		content := strings.TrimLeft(line, " ")
		column := len(line) - len(content) + 1
		return file, yamledit.Spot{Line: number, Column: column, Width: utf8.RuneCountInString(content), Text: line}, true
	}
	return "", yamledit.Spot{}, false
}

func (t *tracer) withLineMarkers() *rendering {
	if t.numbered != nil {
		return t.numbered
	}
	numbered, err := t.chart.render(variation{values: t.added, rewrite: addLineMarkers})
	if err != nil {
		numbered = &rendering{output: &output{}} // the comments broke this chart
	}
	t.numbered = numbered
	return numbered
}
