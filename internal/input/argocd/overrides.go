package argocd

import (
	"fmt"
	"path"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/internal/model/field"
)

// holder is a field with its value, which is costly to ask the field for.
type holder struct {
	install.Field
	value field.Tree
}

func newHolder(f install.Field, data []byte) holder {
	value, _ := field.Decode(data) // it was decoded before
	return holder{Field: f, value: value}
}

func (h holder) to(keys ...string) holder {
	value, _ := field.Get(h.value, keys)
	return holder{Field: h.To(keys...), value: value}
}

// applyOverrides lays the folder's .argocd-source files over the source. Argo CD Image Updater writes them.
func (s *source) applyOverrides(files tree.Tree, dir string) error {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + s.app.name + ".yaml"} {
		if !hasFile(files, dir, name) {
			continue
		}
		if err := s.applyOverride(files, path.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) applyOverride(files tree.Tree, name string) error {
	file, err := readDataFile(s.app.scope, files, name)
	if err != nil {
		return err
	}
	if file.value == nil {
		return nil
	}
	merged, err := jsonpatch.MergePatch(encodeJSON(s.tools), encodeJSON(file.value))
	if err != nil {
		return fmt.Errorf("%s: it must be a mapping", files.File(name).Path)
	}
	s.tools, err = decode.Value[tools](merged)
	if err != nil {
		return fmt.Errorf("%s: %w", files.File(name).Path, err)
	}
	s.holders = append(s.holders, file)
	return nil
}

// setting returns where one of the source's lists or strings is decided.
func (s *source) setting(keys ...string) install.Field {
	for _, h := range slices.Backward(s.holders) {
		if _, found := field.Get(h.value, keys); found {
			return h.To(keys...)
		}
	}
	return s.holders[0].To(keys...)
}

func readText(files tree.Tree, name string) (decode.Text, error) {
	data, err := files.ReadFile(name)
	if err != nil {
		return decode.Text{}, err
	}
	return decode.TextOf(files.File(name).Path, data)
}
