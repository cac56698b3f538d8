package argocd

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
)

const (
	// maxEncryptedKeys bounds the gaps of one file, since each unknown key is one.
	maxEncryptedKeys = 20
)

func isEncrypted(layer install.Layer) bool {
	return bytes.Contains(layer.Text.UTF8, []byte(gitops.EncryptedMark))
}

func unknownFile(layer install.Layer) install.Layer {
	return install.Layer{Unknown: "the SOPS file " + layer.Path}
}

// encryptedLayers makes use of the keys of a SOPS file, which are plain, so that only its values are unknown.
func encryptedLayers(file install.Layer) []install.Layer {
	unknown := unknownFile(file)
	values, err := fromYAML[map[string]any](string(file.Text.UTF8))
	if err != nil {
		return []install.Layer{unknown}
	}
	delete(values, "sops")
	keys, canBeSet := encryptedKeys(values, nil)
	if !canBeSet || len(keys) > maxEncryptedKeys {
		return []install.Layer{unknown}
	}
	// An edit would break the file's checksum, so it counts as someone else's.
	layers := []install.Layer{{Path: file.Path, Fetched: true, Text: decode.Text{UTF8: encodeJSON(values)}}}
	for _, key := range keys {
		unknown.Key = key.String()
		layers = append(layers, unknown)
	}
	return layers
}

// encryptedKeys returns false if one of the keys cannot be written as for --set.
func encryptedKeys(value field.Tree, at field.Path) ([]field.Path, bool) {
	var keys []field.Path
	switch value := value.(type) {
	case string:
		if strings.HasPrefix(value, gitops.EncryptedMark) {
			keys = append(keys, at)
		}
	case []field.Tree:
		for i, item := range value {
			more, canBeSet := encryptedKeys(item, at.Index(i))
			if !canBeSet {
				return nil, false
			}
			keys = append(keys, more...)
		}
	case map[string]field.Tree:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			more, canBeSet := encryptedKeys(value[name], at.To(name))
			if len(more) > 0 && !isPlainKey(name) {
				canBeSet = false
			}
			if !canBeSet {
				return nil, false
			}
			keys = append(keys, more...)
		}
	}
	return keys, true
}

func isPlainKey(name string) bool {
	_, isNumber := field.ListIndex(name)
	return name != "" && !isNumber && !strings.ContainsAny(name, `,=[]\`)
}

// behindHelmSecrets returns the file that a URL of the helm-secrets plugin names, if it is here and SOPS has encrypted it.
// The forms are secrets://FILE and secrets+age-import://KEY?FILE.
func (s *source) behindHelmSecrets(folder valueFolder, address string) (install.Layer, bool) {
	scheme, written, _ := strings.Cut(address, "://")
	if !strings.HasPrefix(scheme, "secrets") {
		return install.Layer{}, false
	}
	file, err := s.resolveValueFile(folder, written[strings.LastIndex(written, "?")+1:])
	if err != nil || file.url != "" {
		return install.Layer{}, false
	}
	layer, err := s.readLayer(file)
	return layer, err == nil && isEncrypted(layer)
}
