package cache_test

import (
	"os"
	"testing"

	"nodefit.dev/nodefit/internal/input/cache"
)

// The sample was written by the first release with a cache. Never edit it: CI systems keep caches across upgrades.
func TestStoredCacheIsStillRead(t *testing.T) {
	l := newLab(t)
	must(t, os.CopyFS(l.dir, os.DirFS("testdata/cache-v1")))
	before := len(l.stored())
	for name, want := range map[string]string{"file": "replicas: 2\n", "git": "from git", "artifact": "from a registry"} {
		item, err := getters[name](l.offline(), anyHost)
		must(t, err)
		equal(t, name, contentOf(t, item), want)
	}
	for _, repository := range []string{anyHost + "/stable", ociCharts} {
		for _, version := range []string{"1.x", "1.0.0", "*"} {
			item, err := l.offline().Chart(web(repository, version))
			must(t, err)
			equal(t, "address", item.Address, repository+"/web:1.0.0")
		}
	}
	item, err := l.offline().Git(cache.GitRef{URL: "git@example.test:org/repo.git", Commit: "d60fd71d312e"})
	must(t, err)
	equal(t, "commit", contentOf(t, item), "from git")
	equal(t, "files after reading", len(l.stored()), before)
}
