package kustomize

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/model/gap"
	"nodefit.dev/nodefit/internal/model/object"
	"nodefit.dev/nodefit/internal/text/redact"
)

const helpBuild = "make kustomize build pass, or leave the folder out with --exclude"

var (
	// inBase is how Kustomize wraps an error once for each base.
	inBase = regexp.MustCompile(`recursed accumulation of path '([^']*)': `)
	// inFile is how it wraps the error of a resource.
	inFile = regexp.MustCompile(`accumulating resources from '([^']*)'`)
	// triedAsFile is its note that a base is no file.
	triedAsFile = regexp.MustCompile(`accumulation err='accumulating resources from '[^']*': (?:'[^']*' must resolve to a file|read [^']*: is a directory)': `)

	// These match the configurations, patches, addresses and literals that it quotes. They may hold secrets.
	quotedConfiguration = regexp.MustCompile("(?s) with config: `.*`")
	quotedPatch         = regexp.MustCompile(`\[patch: \\*".*"\]`)
	anyURL              = regexp.MustCompile(`https?://[^\s'"]*[@?][^\s'"]*`)
	quotedLiterals      = regexp.MustCompile(`(?s)(?: \[.*\])?: invalid literal source .*`)
)

// explain turns an error of Kustomize's into one that names the user's files.
func (p *plan) explain(err error) error {
	message := quotedConfiguration.ReplaceAllString(err.Error(), "")
	message = quotedPatch.ReplaceAllString(message, "an inline patch")
	message = quotedLiterals.ReplaceAllString(message, ": one is not written as key=value")
	message = triedAsFile.ReplaceAllString(message, "")
	if strings.Contains(message, "must specify --enable-helm") {
		return p.refuse(chartLeftOut(p.top, "a chart that a folder of generators configures"))
	}
	// The parts of the user's own kustomization are then read on their own, which shows the one at fault.
	if p.install.Owner == nil {
		return p.top.errorf("%s", p.shorten(message))
	}
	at, cause := p.layerAtFault(message)
	if p.inMemory[at.dir] {
		return &gap.Error{
			Kind:    gap.NotRendered,
			Message: "a post-renderer fails: " + p.shorten(cause),
			Help:    "correct the release's postRenderers",
		}
	}
	if match := inFile.FindStringSubmatch(cause); match != nil {
		if err := p.syntaxError(at, match[1]); err != nil {
			return err
		}
	}
	return at.errorf("%s", p.shorten(cause))
}

// layerAtFault returns the innermost layer that a message names, and the rest of the message.
func (p *plan) layerAtFault(message string) (at *layer, cause string) {
	at = p.top
	cause = message
	for _, match := range inBase.FindAllStringSubmatchIndex(message, -1) {
		dir := message[match[2]:match[3]]
		for _, name := range fileNames {
			if layers := p.layers[filepath.Join(dir, name)]; layers != nil {
				at = layers[0]
				cause = message[match[1]:]
			}
		}
	}
	return at, cause
}

// syntaxError has the line that Kustomize's own error lacks.
func (p *plan) syntaxError(l *layer, name string) error {
	text, _ := p.disk.text(l.pathOf(name)) // Kustomize's message stands for what cannot be read
	for _, doc := range decode.Split(object.Origin{File: p.shownIn(l, name).Path, Text: text.UTF8}) {
		if _, err := decode.JSON(doc); err != nil {
			return err
		}
	}
	return nil
}

// shorten keeps the innermost cause of an error that Kustomize has wrapped once for each base,
// and drops the working directory.
func (p *plan) shorten(message string) string {
	const wrapper = "accumulating resources: "
	if i := strings.LastIndex(message, wrapper); i >= 0 {
		message = message[i+len(wrapper):]
	}
	message = anyURL.ReplaceAllStringFunc(message, redact.URL)
	message = p.disk.withShownPaths(message)
	message = strings.ReplaceAll(message, files.Identity(".")+string(filepath.Separator), "")
	return strings.Join(strings.Fields(message), " ")
}

// report adds the gaps of a build to its install. Err is nil if it was built.
func (p *plan) report(err error) {
	leftOut := p.gaps()
	for _, g := range leftOut {
		p.addGap(g)
	}
	if err == nil {
		return
	}
	if len(leftOut) == 0 {
		p.addGap(gap.FromError(gap.NotRendered, p.install.Source.Path, err, helpBuild))
		return
	}
	// A patch may well aim at something that was left out, so the input need not be at fault.
	failure := gap.FromError(leftOut[0].Kind, p.install.Source.Path, err, leftOut[0].Help)
	consequence := "so its parts were judged without it"
	if p.install.Owner != nil {
		consequence = "so none of it was judged"
	}
	failure.Message = "it does not build without what was left out, " + consequence + ": " + innermost(failure.Message)
	p.addGap(failure)
}

// addGap puts the gap of a build that an object names on that object, with the file at fault in its message.
func (p *plan) addGap(g gap.Gap) {
	if p.install.Owner == nil {
		p.install.Gaps = append(p.install.Gaps, g)
		return
	}
	if g.Help == helpBuild {
		g.Help = "make kustomize build pass"
	}
	// The message of a download names what is missing, and a post-renderer has no file.
	isDownload := g.Kind == gap.NotFetched && g.File == p.install.Source.Path
	if g.File == "" || isDownload || len(p.inMemory) > 0 {
		p.install.Fail(g.Kind, errors.New(g.Message), g.Help)
		return
	}
	p.install.Fail(g.Kind, g.Err(), g.Help)
}

// innermost keeps the end of a message, which is where Kustomize puts the cause.
func innermost(message string) string {
	const kept = 160
	if len(message) <= kept {
		return message
	}
	return "..." + strings.ToValidUTF8(message[len(message)-kept:], "")
}
