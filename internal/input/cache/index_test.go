package cache

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	yaml3 "go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"
)

type fullEntry struct {
	Description string   `json:"description" yaml:"description"`
	URLs        []string `json:"urls" yaml:"urls"`
	Version     string   `json:"version" yaml:"version"`
}

type fullIndex struct {
	APIVersion string                 `json:"apiVersion" yaml:"apiVersion"`
	Entries    map[string][]fullEntry `json:"entries" yaml:"entries"`
	Generated  string                 `json:"generated" yaml:"generated"`
}

func TestIndexIsReadAsAWholeParseReadsIt(t *testing.T) {
	names := []string{"web", "web-ui", "db", "1234", "true", "a.b", "entries"}
	words := rapid.SampledFrom([]string{"web:", "entries:", "\n", "\n\n", "  ", "- ", "# ", "'", `"`, strings.Repeat("long ", 20)})
	entry := rapid.Custom(func(t *rapid.T) fullEntry {
		return fullEntry{
			Description: "text " + strings.Join(rapid.SliceOfN(words, 0, 8).Draw(t, "words"), ""),
			URLs:        []string{"chart.tgz"},
			Version:     rapid.SampledFrom([]string{"1.0.0", "1.10", "v2"}).Draw(t, "version"),
		}
	})
	writers := []func(any) ([]byte, error){yaml.Marshal, yaml3.Marshal, json.Marshal}
	rapid.Check(t, func(t *rapid.T) {
		charts := rapid.MapOf(rapid.SampledFrom(names), rapid.SliceOfN(entry, 0, 3)).Draw(t, "charts")
		written, err := rapid.SampledFrom(writers).Draw(t, "writer")(fullIndex{"v1", charts, "today"})
		if err != nil {
			t.Fatal(err)
		}
		text := string(written)
		if rapid.Bool().Draw(t, "windows") {
			text = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		}
		list := newIndex([]byte(text))
		for _, name := range names {
			var want []indexEntry
			for _, each := range charts[name] {
				want = append(want, indexEntry{Version: each.Version, URLs: each.URLs})
			}
			got, err := list.entries(name)
			if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("%s: got %v, %v; want %v, in\n%s", name, got, err, want, text)
			}
		}
	})
}

func TestIndexesThatPeopleWrite(t *testing.T) {
	want := indexEntry{Version: "1.10", URLs: []string{"w.tgz"}}
	for name, text := range map[string]string{
		"comments":                "entries:\n# charts\n  web:\n\n  # old\n  - {version: 1.10, urls: [w.tgz]}\n",
		"flow":                    "entries:\n  db: []\n  web: [{version: 1.10, urls: [w.tgz]}]\n",
		"aliases":                 "entries:\n  db:\n  - urls: &u [w.tgz]\n  web:\n  - {version: 1.10, urls: *u}\n",
		"null":                    "entries:\n  web:\n  -\n  - {version: 9.0.0}\n  - {version: 1.10, urls: [w.tgz]}\n",
		"unindented":              "entries:\n  db:\n  - description: 'a\nb'\n  web:\n  - {version: 1.10, urls: [w.tgz]}\n",
		"another chart is broken": "entries:\n  db:\n  - [{\n  web:\n  - {version: 1.10, urls: [w.tgz]}\n",
	} {
		got, err := newIndex([]byte(text)).find("web", newRange("", chartVersion))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

// BenchmarkLargeIndex finds one of 100 charts in an index of 30 MB.
func BenchmarkLargeIndex(b *testing.B) {
	text := []byte("apiVersion: v1\nentries:\n")
	annotations := strings.Repeat("    - a keyword that fills the entry\n", 25)
	for chart := range 100 {
		text = fmt.Appendf(text, "  chart%d:\n", chart)
		for version := range 300 {
			text = fmt.Appendf(text, "  - version: 1.%d.0\n    keywords:\n%s    urls:\n    - chart.tgz\n", version, annotations)
		}
	}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := newIndex(text).find("chart50", newRange("1.x", chartVersion)); err != nil {
			b.Fatal(err)
		}
	}
}
