package cache_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/cache/failure"
	"nodefit.dev/nodefit/test/remote"
)

const artifactURL = "oci://registry.test/org/config"

func TestArtifactChoice(t *testing.T) {
	l := newLab(t)
	digests := map[string]string{}
	for _, tag := range []string{"latest", "stable_eu", "1.0.0", "1.1.0", "1.2.0-rc.1", "1.3.0-dev.1", "20260101"} {
		digests[tag] = l.push(tag, tag)
	}
	for ref, want := range map[cache.OCIRef]string{
		{}:                                 "latest",
		{Tag: "stable_eu"}:                 "stable_eu",
		{Semver: ">=1.0.0", Tag: "latest"}: "1.1.0",
		{Semver: ">=1.0.0-0", SemverFilter: ".*-rc."}: "1.2.0-rc.1",
		{Digest: digests["1.0.0"], Semver: "*"}:       "1.0.0",
	} {
		ref.URL = artifactURL
		l.dir = t.TempDir()
		fetched, err := l.online().Unpacked(ref)
		must(t, err)
		equal(t, fmt.Sprint(ref), read(t, fetched.Path, "f"), want)
		equal(t, "revision", fetched.Revision, digests[want])
		cached, err := l.offline().Unpacked(ref)
		must(t, err)
		equal(t, "from the cache", cached, fetched)
	}
	for ref, kind := range map[cache.OCIRef]failure.Kind{
		{Tag: "gone"}:                    failure.NotFound,
		{Semver: "2.x"}:                  failure.NotFound,
		{Tag: "../../other"}:             failure.BadReference,
		{Digest: "sha256:../../other"}:   failure.BadReference,
		{Semver: "new"}:                  failure.BadReference,
		{Semver: "*", SemverFilter: "("}: failure.BadReference,
		{MediaType: "text/plain"}:        failure.BadReference,
	} {
		ref.URL = artifactURL
		_, err := l.online().Unpacked(ref)
		wantFailure(t, err, kind, artifactURL)
	}
}

func TestTagMovesUnlessItIsAVersion(t *testing.T) {
	l := newLab(t)
	content := func(run *cache.Cache, ref cache.OCIRef) string {
		ref.URL = artifactURL
		item, err := run.Unpacked(ref)
		must(t, err)
		return read(t, item.Path, "f")
	}
	first := l.push("latest", "one")
	l.push("1.0.0", "one")
	content(l.online(), cache.OCIRef{})
	content(l.online(), cache.OCIRef{Tag: "1.0.0"})
	l.push("latest", "two")

	before := l.count("")
	equal(t, "offline", content(l.offline(), cache.OCIRef{}), "one")
	equal(t, "a digest", content(l.online(), cache.OCIRef{Digest: first}), "one")
	equal(t, "a version", content(l.online(), cache.OCIRef{Tag: "1.0.0"}), "one")
	equal(t, "requests", l.count(""), before)

	l.Intercept(answerFor("/blobs/", http.StatusNotFound))
	equal(t, "with the new layer missing", content(l.online(), cache.OCIRef{}), "one")
	l.Intercept(nil)
	equal(t, "refreshed", content(l.online(), cache.OCIRef{}), "two")
}

func TestLayerChoice(t *testing.T) {
	l := newLab(t)
	chart := remote.Blob{MediaType: remote.ChartContent, Content: packedChart(t, "1.0.0")}
	signature := remote.Blob{MediaType: "application/vnd.cncf.helm.chart.provenance.v1.prov", Content: []byte("signed")}
	_, err := l.Push("charts/web", "1.0.0", remote.Blob{MediaType: remote.ChartConfig, Content: []byte("{}")}, signature, chart)
	must(t, err)

	item, err := l.online().Chart(web(ociCharts, "1.0.0"))
	must(t, err)
	equal(t, "the chart", read(t, item.Path) == string(chart.Content), true)
	ref := cache.OCIRef{URL: ociCharts + "/web", Tag: "1.0.0", MediaType: remote.ChartContent}
	layer, err := l.offline().Layer(ref)
	must(t, err)
	equal(t, "the same layer", layer, item)

	ref.MediaType = ""
	layer, err = l.online().Layer(ref)
	must(t, err)
	equal(t, "the first layer", read(t, layer.Path), "signed")
	_, err = l.online().Unpacked(ref)
	wantFailure(t, err, failure.Corrupt, "no tar.gz")

	l.push("1.0.0", "no chart")
	_, err = l.online().Chart(cache.ChartRef{Repository: artifactURL})
	wantFailure(t, err, failure.BadReference, "no layer of the media type")
}

func TestRegistryDigestsAreVerified(t *testing.T) {
	for _, part := range []string{"/manifests/", "/blobs/"} {
		l := newLab(t)
		digest := l.push("latest", "one")
		l.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			answer := httptest.NewRecorder()
			next.ServeHTTP(answer, r)
			body := answer.Body.Bytes()
			if strings.Contains(r.URL.Path, part) {
				body[len(body)/2]++
			}
			_, _ = w.Write(body)
		})
		_, err := l.online().Layer(cache.OCIRef{URL: artifactURL, Digest: digest})
		wantFailure(t, err, failure.Corrupt, "digest")
		equal(t, "files in the cache", len(l.stored()), 0)
	}
}

func TestTagsComeInPages(t *testing.T) {
	l := newLab(t)
	l.addCharts("web", "1.0.0", "1.1.0")
	isEndless := false
	l.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		isFirstPage := strings.HasSuffix(r.URL.Path, "/tags/list") && !r.URL.Query().Has("last")
		if !isFirstPage {
			next.ServeHTTP(w, r)
			return
		}
		link := r.URL.Path + "?last=1.0.0"
		if isEndless {
			link = r.URL.Path
		}
		w.Header().Set("Link", "<"+link+`>; rel="next"`)
		fmt.Fprint(w, `{"tags": ["1.0.0"]}`)
	})
	item, err := l.online().Chart(web(ociCharts, "1.x"))
	must(t, err)
	equal(t, "address", item.Address, ociCharts+"/web:1.1.0")

	isEndless = true
	_, err = l.online().Chart(web(ociCharts, "2.x"))
	wantFailure(t, err, failure.TooLarge, "requests")
}

// pageTags makes the tag 1.0.0 a first page, whose link to the next starts with a prefix.
func pageTags(prefix string) remote.Interceptor {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/tags/list") || r.URL.Query().Has("last") {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Link", "<"+prefix+r.URL.Path+`?last=1.0.0>; rel="next"`)
		fmt.Fprint(w, `{"tags": ["1.0.0"]}`)
	}
}

func TestTagsComeInPagesAfterARedirect(t *testing.T) {
	backend := newLab(t)
	backend.addCharts("web", "1.0.0", "1.1.0")
	backend.Intercept(pageTags(""))
	l := newLab(t)
	l.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, backend.URL+r.URL.RequestURI(), http.StatusTemporaryRedirect)
	})
	item, err := l.direct().Chart(web("oci://"+l.Host()+"/charts", "1.x"))
	must(t, err)
	equal(t, "the version is on the second page", strings.HasSuffix(item.Address, ":1.1.0"), true)
}

func TestMirrorPassesOnTheRegistrysOwnPageLinks(t *testing.T) {
	l := newLab(t)
	l.addCharts("web", "1.0.0", "1.1.0")
	l.Intercept(pageTags("https://registry.test"))
	item, err := l.online().Chart(web(ociCharts, "1.x"))
	must(t, err)
	equal(t, "address", item.Address, ociCharts+"/web:1.1.0")
}

func TestTagsComeInPagesOverHTTPSFromAPrivateAddress(t *testing.T) {
	l := newLab(t)
	l.addCharts("web", "1.0.0", "1.1.0")
	l.Intercept(pageTags(""))
	secure := httptest.NewTLSServer(l.Server)
	defer secure.Close()
	settings := fmt.Sprintf("repositories:\n- {name: own, url: %q, insecure_skip_tls_verify: true}\n", secure.URL)
	t.Setenv("HELM_REPOSITORY_CONFIG", filepath.Join(folder(t, map[string]string{"f": settings}), "f"))
	item, err := cache.New(l.options("*=" + secure.URL)).Chart(web(ociCharts, "1.x"))
	must(t, err)
	equal(t, "address", item.Address, ociCharts+"/web:1.1.0")
}
