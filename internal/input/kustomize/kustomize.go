// Package kustomize builds kustomizations, without running plugins and, unless asked, without the network.
package kustomize

import (
	"path/filepath"
	"regexp"
	"slices"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/render"
)

var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

func hasFileName(path string) bool { return slices.Contains(fileNames, filepath.Base(path)) }

// fluxVersion marks the Kustomization object of Flux, which people also save under these names.
var fluxVersion = regexp.MustCompile(`(?m)^apiVersion: *["']?kustomize\.toolkit\.fluxcd\.io/`)

// IsKustomization reports whether a file makes its folder a kustomization.
func IsKustomization(path string) bool {
	if !hasFileName(path) {
		return false
	}
	text, _ := decode.ReadFile(path) // building it gives the error
	return !fluxVersion.Match(text.UTF8) && !isTemplate(path, text.UTF8)
}

// IsTemplate reports whether a file is a kustomization that a template engine must fill in first.
func IsTemplate(path string) bool {
	if !hasFileName(path) {
		return false
	}
	text, _ := decode.ReadFile(path) // what cannot be read is no template
	return isTemplate(path, text.UTF8)
}

func isTemplate(path string, text []byte) bool {
	if !files.HasTemplateAction(text) || render.CheckAliases(path, text) != nil {
		return false
	}
	_, err := parse(path, text)
	return err != nil
}

// FileIn returns the kustomization file of a folder, or "" if it has none.
func FileIn(dir string) string {
	for _, name := range fileNames {
		if file := filepath.Join(dir, name); files.Exists(file) {
			return file
		}
	}
	return ""
}
