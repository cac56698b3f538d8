package kustomize

import (
	"bytes"
	"regexp"
	"slices"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

// snippet is YAML that a layer brings, such as a patch: a file, or text in a field.
type snippet struct {
	layer *layer
	text  []byte
	// holder finds the field. It is nil for a file.
	holder func() (install.Place, bool)
	file   tree.File
}

// snippetIn reads a file that a layer names. One that cannot be read is empty, and Kustomize reports it.
func (p *plan) snippetIn(l *layer, name string) snippet {
	text, _ := p.disk.text(l.pathOf(name))
	return snippet{layer: l, text: text.UTF8, file: p.shownIn(l, name)}
}

// inline is the text in a field of the layer's file.
func (l *layer) inline(text string, path field.Path) snippet {
	return snippet{layer: l, text: []byte(text), holder: func() (install.Place, bool) { return l.place(path) }}
}

// inline is the text in a field of one of the snippet's documents.
func (s snippet) inline(text string, document int, path field.Path) snippet {
	holder := func() (install.Place, bool) { return s.place(document, path) }
	return snippet{layer: s.layer, text: []byte(text), holder: holder}
}

func (s snippet) documents() []object.Origin {
	return decode.Split(object.Origin{File: s.file.Path, Text: s.text})
}

// place returns a field of one of the documents, or else the nearest thing that the user has written.
func (s snippet) place(document int, path field.Path) (install.Place, bool) {
	if s.holder == nil && s.file.Fetched {
		return s.layer.placeOfFetched(nil, s.file.Path)
	}
	documents := s.documents()
	if s.holder == nil {
		return install.Place{Doc: documents[document], Path: path}, true
	}
	holder, found := s.holder()
	if !found || holder.ReadOnly != "" {
		return holder, found
	}
	inside, isPlain := holder.Inside()
	written := splitIndented(inside)
	if !isPlain || len(written) != len(documents) {
		holder.ReadOnly = "it is in quoted text"
		return holder, true
	}
	return install.Place{Doc: written[document], Path: path}, true
}

// splitIndented is decode.Split for the lines of a block scalar, whose markers are indented as its first line is.
func splitIndented(block object.Origin) []object.Origin {
	var documents []object.Origin
	var marker []byte
	start, offset := 0, 0
	startLine, line := block.Line, block.Line
	for text := range bytes.Lines(block.Text) {
		if marker == nil && len(bytes.TrimSpace(text)) > 0 {
			indent := len(text) - len(bytes.TrimLeft(text, " "))
			marker = slices.Concat(text[:indent], []byte("---"))
		}
		line++
		if marker != nil && bytes.Equal(bytes.TrimRight(text, " \r\n"), marker) {
			documents = append(documents, decode.Split(block.Slice(start, offset, startLine))...)
			start = offset + len(text)
			startLine = line
		}
		offset += len(text)
	}
	return append(documents, decode.Split(block.Slice(start, offset, startLine))...)
}

// place returns a field of the layer's file, or else the nearest thing that the user has written.
func (l *layer) place(path field.Path) (install.Place, bool) {
	if l.isEditable() {
		return install.Place{Doc: l.document(), Path: path}, true
	}
	return l.placeOfFetched(nil, l.file.Path)
}

// credential finds a user or a token in an address. A report quotes the line of a place.
var credential = regexp.MustCompile(`(?i)https?://[^/\s]*@|[?&][\w-]*(?:token|sig|key)[\w-]*=`)

// placeOfFetched returns the entry through which the user's nearest kustomization gets a download.
// It starts at one of the layer's own entries, which may be nil.
func (l *layer) placeOfFetched(entry field.Path, address string) (install.Place, bool) {
	for ; l != nil; l = l.parent {
		if l.isEditable() && !credential.Match(l.text) {
			return install.Place{Doc: l.document(), Path: entry, ReadOnly: address + " is not in this repository"}, true
		}
		entry = l.entry
	}
	return install.Place{}, false
}
