package manifest

import "nodefit.dev/nodefit/internal/yamledit"

// FormatVersion is the apiVersion of the files that nodefit defines.
const FormatVersion = "nodefit.dev/v1"

// Format heads each of nodefit's own files.
type Format struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

// CheckFormat refuses a document of another kind, or of a version that this release does not know.
func CheckFormat(doc Origin, kind string) error {
	var format Format
	data, err := doc.json()
	if err != nil {
		return err
	}
	if decodeInto(data, &format) != nil || format.Kind != kind || groupOf(format.APIVersion) != groupOf(FormatVersion) {
		return doc.Errorf(nil, "not a nodefit %s file: it must have apiVersion: %s and kind: %s", kind, FormatVersion, kind)
	}
	if format.APIVersion != FormatVersion {
		return doc.Errorf(yamledit.Path{"apiVersion"}, "this nodefit reads %s, not %s; the file may come from a newer release", FormatVersion, format.APIVersion)
	}
	return nil
}
