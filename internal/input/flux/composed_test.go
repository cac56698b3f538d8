package flux

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"nodefit.dev/nodefit/internal/input/tree"
	"nodefit.dev/nodefit/test/remote"
)

func treeOf(files map[string]string) tree.Tree {
	source := newInMemory("repo")
	for name, text := range files {
		source.add(name, []byte(text))
	}
	return source
}

func filesIn(t *testing.T, files tree.Tree) []string {
	t.Helper()
	var names []string
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		names = append(names, name)
		_, err = files.ReadFile(name)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestCopiesFollowTheRulesOfSourceWatcher(t *testing.T) {
	source := treeOf(map[string]string{"apps/a.yaml": "", "apps/web/b.yaml": "", "apps/web/README.md": "", "top.yaml": ""})
	for _, c := range []struct {
		step copySpec
		want []string
	}{
		{copySpec{From: "apps/**", To: "@artifact/"}, []string{"a.yaml", "web/README.md", "web/b.yaml"}},
		{copySpec{From: "apps/web", To: "@artifact/x"}, []string{"x/web/README.md", "x/web/b.yaml"}},
		{copySpec{From: "apps/*.yaml", To: "@artifact/x/"}, []string{"x/apps/a.yaml"}},
		{copySpec{From: "top.yaml", To: "@artifact/x/"}, []string{"x/top.yaml"}},
		{copySpec{From: "top.yaml", To: "@artifact/x/y.yaml"}, []string{"x/y.yaml"}},
		{
			copySpec{From: "**", To: "@artifact/", Exclude: []string{"*.md", "apps/a.*"}},
			[]string{"apps/web/b.yaml", "top.yaml"},
		},
		{copySpec{From: "apps/**", To: "@artifact/", Exclude: []string{"web/**"}}, []string{"a.yaml"}},
	} {
		artifact := &composed{root: source}
		if err := c.step.apply(artifact, source, c.step.From); err != nil {
			t.Fatal(err)
		}
		if got := filesIn(t, artifact); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.step, got, c.want)
		}
	}
}

func TestExtractUnpacksEveryTarballThatMatches(t *testing.T) {
	chart := t.TempDir()
	if err := os.WriteFile(filepath.Join(chart, "Chart.yaml"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	packed, err := remote.Pack(chart, "web")
	if err != nil {
		t.Fatal(err)
	}
	source := treeOf(map[string]string{"a/b/web.tgz": string(packed), "a/notes.txt": "", "corrupt.tgz": "text"})
	artifact := &composed{root: source}
	step := copySpec{To: "@artifact/charts/", Strategy: strategyExtract}
	if err := step.apply(artifact, source, "a/**"); err != nil {
		t.Fatal(err)
	}
	if got := filesIn(t, artifact); !slices.Equal(got, []string{"charts/web/Chart.yaml"}) {
		t.Errorf("got %q", got)
	}
	if err := step.apply(artifact, source, "corrupt.tgz"); err == nil {
		t.Error("a corrupt tarball gave no error")
	}
}

func TestAPatternInAnyFolderTurnsOffTheDefaults(t *testing.T) {
	files := map[string]string{".github/ci.yaml": "", ".gitignore": "", "apps/a.yaml": "", "docs/b.yaml": ""}
	want := []string{"apps/a.yaml", "docs/b.yaml"}
	if got := filesIn(t, withoutIgnored(treeOf(files), "")); !slices.Equal(got, want) {
		t.Errorf("with no pattern: got %q, want %q", got, want)
	}

	files["docs/.sourceignore"] = "\ufeff*\r\n"
	want = []string{".github/ci.yaml", "apps/a.yaml"}
	if got := filesIn(t, withoutIgnored(treeOf(files), "")); !slices.Equal(got, want) {
		t.Errorf("with a pattern: got %q, want %q", got, want)
	}
}
