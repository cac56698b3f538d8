// Package layers holds the code to the table in docs/architecture.md.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestImportsPointDownward(t *testing.T) {
	root := os.DirFS("../..")
	page, err := fs.ReadFile(root, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for i, row := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(string(page), -1) {
		for _, name := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(row, -1) {
			rows[name[1]] = i + 1
		}
	}
	// A package that the table does not name belongs to its parent.
	listed := func(folder string) string {
		for ; rows[folder] == 0 && folder != "."; folder = path.Dir(folder) {
		}
		return folder
	}
	check := func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), "../../"+file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		own := listed(path.Dir(file))
		if own == "." {
			t.Errorf("%s is in no row", file)
		}
		for _, spec := range parsed.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "nodefit.dev/nodefit/")
			if ours && rows[listed(imported)] <= rows[own] && !strings.HasPrefix(imported, path.Dir(file)+"/") {
				t.Errorf("%s imports %s, which is not below it", file, imported)
			}
		}
		return nil
	}
	for _, folder := range []string{"api", "cmd", "internal"} {
		if err := fs.WalkDir(root, folder, check); err != nil {
			t.Fatal(err)
		}
	}
}
