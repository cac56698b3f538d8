package install

import (
	"io/fs"
	"os"
	"slices"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/model/object"
)

// Drafts are the files that fix has changed and not saved. Every reader of the user's files asks them first,
// so that a fix is checked by reading the inputs again. The zero value is the disk as it is.
type Drafts []Draft

// Draft is new text for a file that exists.
type Draft struct {
	Path   string
	Before decode.Text
	After  []byte
	info   fs.FileInfo
}

// Of returns the draft of a file, however the path names it.
func (d Drafts) Of(path string) (Draft, bool) {
	i := d.index(path)
	if i < 0 {
		return Draft{}, false
	}
	return d[i], true
}

func (d Drafts) index(path string) int {
	if len(d) == 0 {
		return -1
	}
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return slices.IndexFunc(d, func(draft Draft) bool { return os.SameFile(draft.info, info) })
}

// ReadFile is decode.ReadFile with the drafts laid over the disk.
func (d Drafts) ReadFile(path string) (decode.Text, error) {
	if draft, found := d.Of(path); found {
		return decode.Text{UTF8: draft.After}, nil
	}
	return decode.ReadFile(path)
}

// With returns the drafts with new text for one file. It fails if the file could not be saved so.
func (d Drafts) With(path string, text []byte) (Drafts, error) {
	next := slices.Clone(d)
	i := d.index(path)
	if i < 0 {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		before, err := decode.ReadFile(path)
		if err != nil {
			return nil, err
		}
		i = len(next)
		next = append(next, Draft{Path: path, Before: before, info: info})
	}
	next[i].After = text
	_, err := next[i].Before.Encode(text)
	return next, err
}

// Edited returns the drafts with the edits made. Each edit's document must be from the present text of its file.
func (d Drafts) Edited(edits []TextEdit) (Drafts, error) {
	var paths []string
	byPath := map[string][]TextEdit{}
	for _, edit := range edits {
		if byPath[edit.Doc.File] == nil {
			paths = append(paths, edit.Doc.File)
		}
		byPath[edit.Doc.File] = append(byPath[edit.Doc.File], edit)
	}
	for _, path := range paths {
		text, err := d.ReadFile(path)
		if err != nil {
			return nil, err
		}
		edited, err := EditText(text.UTF8, byPath[path])
		if err != nil {
			return nil, object.FileError(path, err)
		}
		d, err = d.With(path, edited)
		if err != nil {
			return nil, object.FileError(path, err)
		}
	}
	return d, nil
}
