package cache_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/cache/failure"
)

const (
	httpCharts = "https://charts.test/stable"
	ociCharts  = "oci://registry.test/charts"
)

func inBothKinds(t *testing.T, test func(t *testing.T, l *lab, repository string)) {
	for name, repository := range map[string]string{"http": httpCharts, "oci": ociCharts} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newLab(t), repository)
		})
	}
}

func web(repository, version string) cache.ChartRef {
	return cache.ChartRef{Repository: repository, Name: "web", Version: version}
}

func TestChartVersionChoice(t *testing.T) {
	inBothKinds(t, func(t *testing.T, l *lab, repository string) {
		l.addCharts("web", "1.9.0", "1.10.0", "v1.2.3", "2.0.0+up7", "2.1.0-rc.1", "0.5.0")
		for asked, want := range map[string]string{
			"":               "2.0.0+up7",
			"*":              "2.0.0+up7",
			"1.x":            "1.10.0",
			"1.9":            "1.9.0",
			"~1.9.0":         "1.9.0",
			">=0.1.0 <1.0.0": "0.5.0",
			">=2.0.0-0":      "2.1.0-rc.1",
			"1.2.3":          "v1.2.3",
			"v1.9.0":         "1.9.0",
			"2.0.0":          "2.0.0+up7",
			"2.0.0+up7":      "2.0.0+up7",
		} {
			for _, run := range []*cache.Cache{l.online(), l.offline()} {
				item, err := run.Chart(web(repository, asked))
				must(t, err)
				equal(t, asked, item.Address, repository+"/web:"+want)
				equal(t, "content of "+asked, read(t, item.Path) == string(packedChart(t, want)), true)
			}
		}
		_, err := l.online().Chart(web(repository, "3.0.0"))
		wantFailure(t, err, failure.NotFound, "no version matches 3.0.0; the highest is 2.1.0-rc.1")
		_, err = l.online().Chart(web(repository, "${VERSION}"))
		wantFailure(t, err, failure.BadReference, "nor a range")
	})
}

func TestWithoutFetchNothingIsAskedOrMade(t *testing.T) {
	inBothKinds(t, func(t *testing.T, l *lab, repository string) {
		l.addCharts("web", "1.0.0")
		var none *cache.Cache
		for _, run := range []*cache.Cache{l.offline(), none} {
			_, err := run.Chart(web(repository, "1.0.0"))
			wantNotCached(t, err, repository+"/web:1.0.0 is not in the cache")
		}
		equal(t, "requests", l.count(""), 0)
		_, err := os.Stat(l.dir)
		equal(t, "the folder is missing", os.IsNotExist(err), true)
	})
}

func TestPinnedChartIsAskedForOnce(t *testing.T) {
	inBothKinds(t, func(t *testing.T, l *lab, repository string) {
		l.addCharts("web", "1.0.0")
		_, err := l.online().Chart(web(repository, "1.x"))
		must(t, err)
		before := l.count("")
		_, err = l.online().Chart(web(repository+"/", "1.0.0"))
		must(t, err)
		equal(t, "requests", l.count(""), before)
	})
}

func TestRangeMovesOnlyWithFetch(t *testing.T) {
	inBothKinds(t, func(t *testing.T, l *lab, repository string) {
		picked := func(run *cache.Cache, version string) string {
			item, err := run.Chart(web(repository, version))
			must(t, err)
			return strings.TrimPrefix(item.Address, repository+"/web:")
		}
		l.addCharts("web", "1.0.0")
		equal(t, "at first", picked(l.online(), "1.x"), "1.0.0")
		l.addCharts("web", "1.1.0", "1.2.0")
		picked(l.online(), "1.1.0")
		equal(t, "as it last did", picked(l.offline(), "1.x"), "1.0.0")
		equal(t, "the best cached", picked(l.offline(), "^1"), "1.1.0")
		equal(t, "refreshed", picked(l.online(), "1.x"), "1.2.0")
		equal(t, "warnings", len(l.warnings), 0)

		l.Close()
		equal(t, "with the server down", picked(l.online(), "1.x"), "1.2.0")
		equal(t, "warned", strings.Contains(strings.Join(l.warnings, ""), "could not be refreshed"), true)
	})
}

func TestEachThingIsDownloadedOnceInARun(t *testing.T) {
	inBothKinds(t, func(t *testing.T, l *lab, repository string) {
		l.addCharts("web", "1.0.0")
		l.addCharts("db", "1.0.0")
		run := l.online()
		var group sync.WaitGroup
		for range 5 {
			for _, ref := range []cache.ChartRef{
				web(repository, "1.0.0"),
				web(repository, "1.x"),
				web(repository+"/", ""),
				{Repository: repository, Name: "db", Version: "1.0.0"},
			} {
				group.Go(func() {
					_, err := run.Chart(ref)
					equal(t, "error", err, nil)
				})
			}
		}
		group.Wait()
		equal(t, "lists", l.count("index.yaml")+l.count("/tags/list"), 1)
		equal(t, "archives", l.count(".tgz")+l.count("/blobs/"), 2)
	})
}

func indexOf(url, digest string) []byte {
	const index = "apiVersion: v1\nentries:\n  web:\n  - version: 1.0.0\n    urls: [%q]\n    digest: %q\n"
	return fmt.Appendf(nil, index, url, digest)
}

func TestChartURLsOfAnIndex(t *testing.T) {
	for written, want := range map[string]string{
		"web-1.0.0.tgz":                       "/stable/web-1.0.0.tgz",
		"../packages/web-1.0.0.tgz":           "/packages/web-1.0.0.tgz",
		"/web-1.0.0.tgz":                      "/web-1.0.0.tgz",
		"https://other.test/dl/web-1.0.0.tgz": "/dl/web-1.0.0.tgz",
		"oci://registry.test/moved/web:1.0.0": "/v2/moved/web/manifests/1.0.0",
		"oci://registry.test/moved/web":       "/v2/moved/web/manifests/1.0.0",
	} {
		l := newLab(t)
		l.addCharts("web", "1.0.0")
		l.AddFile("/stable/index.yaml", indexOf(written, ""))
		for _, run := range []*cache.Cache{l.online(), l.online(), l.offline()} {
			item, err := run.Chart(web(httpCharts, "1.x"))
			must(t, err)
			equal(t, written, item.Address, httpCharts+"/web:1.0.0")
		}
		equal(t, "requests for "+want, l.count(want), 1)
	}
}

func TestRepositoryAtTheRootOfItsHost(t *testing.T) {
	l := newLab(t)
	l.addCharts("web", "1.0.0")
	_, err := l.online().Chart(web("https://charts.test", "1.0.0"))
	must(t, err)
	equal(t, "requests", strings.Join(l.Requests(), " "), "/index.yaml /web-1.0.0.tgz")
}

func TestChartAtItsOwnAddress(t *testing.T) {
	l := newLab(t)
	l.addCharts("web", "1.0.0", "1.1.0+a")
	first, err := l.online().Chart(web(ociCharts, "1.0.0"))
	must(t, err)
	for ref, want := range map[cache.ChartRef]string{
		{Repository: httpCharts + "/web-1.0.0.tgz"}:                         "1.0.0",
		{Repository: ociCharts + "/web"}:                                    "1.1.0+a",
		{Repository: ociCharts + "/web:1.0.0"}:                              "1.0.0",
		{Repository: ociCharts + "/web:1.1.0_a"}:                            "1.1.0+a",
		{Repository: ociCharts + "/web@" + first.Revision}:                  "1.0.0",
		{Repository: ociCharts + "/web", Version: first.Revision}:           "1.0.0",
		{Repository: ociCharts + "/web", Version: "9.9@" + first.Revision}:  "1.0.0",
		{Repository: ociCharts + "/web:9.9@" + first.Revision, Version: ""}: "1.0.0",
	} {
		l.dir = t.TempDir()
		item, err := l.online().Chart(ref)
		must(t, err)
		equal(t, fmt.Sprint(ref), read(t, item.Path) == string(packedChart(t, want)), true)
	}
}

func TestBadChartsAreNotKept(t *testing.T) {
	good := packedChart(t, "1.0.0")
	digest := fmt.Sprintf("%x", sha256.Sum256(good))
	for _, test := range []struct {
		name         string
		index, chart []byte
		kind         failure.Kind
		text         string
	}{
		{"another chart", indexOf("w.tgz", digest), packedChart(t, "6.6.6"), failure.Corrupt, "its digest is"},
		{"a page for a chart", indexOf("w.tgz", ""), []byte("<html>Log in</html>"), failure.Corrupt, "no tar.gz"},
		{"half a chart", indexOf("w.tgz", ""), good[:len(good)-6], failure.Corrupt, "no tar.gz"},
		{"an empty chart", indexOf("w.tgz", ""), nil, failure.Corrupt, "it is empty"},
		{"a missing chart", indexOf("gone.tgz", ""), good, failure.NotFound, "gone.tgz: the server answered 404"},
		{"a local file", indexOf("file:///w.tgz", ""), good, failure.BadReference, "not supported"},
		{"a page for an index", []byte("<html>Log in</html>"), good, failure.Corrupt, "not the index"},
		{"an empty index", []byte("apiVersion: v1\nentries: {}\n"), good, failure.NotFound, "no chart named web"},
	} {
		t.Run(test.name, func(t *testing.T) {
			l := newLab(t)
			l.AddFile("/stable/index.yaml", test.index)
			l.AddFile("/stable/w.tgz", test.chart)
			_, err := l.online().Chart(web(httpCharts, "1.0.0"))
			wantFailure(t, err, test.kind, test.text)
			equal(t, "files in the cache", len(l.stored()), 0)
		})
	}
}

func TestContentEncoding(t *testing.T) {
	l := newLab(t)
	packed := packedChart(t, "1.0.0")
	var index bytes.Buffer
	zipped := gzip.NewWriter(&index)
	_, err := zipped.Write(indexOf("w.tgz", fmt.Sprintf("sha256:%x", sha256.Sum256(packed))))
	must(t, err)
	must(t, zipped.Close())
	l.AddFile("/stable/index.yaml", index.Bytes())
	l.AddFile("/stable/w.tgz", packed)
	l.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		w.Header().Set("Content-Encoding", "gzip")
		next.ServeHTTP(w, r)
	})
	_, err = l.online().Chart(web(httpCharts, "1.0.0"))
	must(t, err)
}

func TestBadAddresses(t *testing.T) {
	l := newLab(t)
	for _, repository := range []string{
		"", "charts", "s3://bucket/charts", "file:///charts", "oci://", "oci://registry.test/Upper", "@unknown",
		"https://user:hunter2/x@charts.test", "user:hunter2@charts.test", "https://user:hunter2 @charts.test",
	} {
		_, err := l.online().Chart(web(repository, "1.0.0"))
		wantFailure(t, err, failure.BadReference, "could not be fetched")
		equal(t, "password in "+err.Error(), strings.Contains(err.Error(), "hunter2"), false)
	}
	equal(t, "requests", l.count(""), 0)
}
