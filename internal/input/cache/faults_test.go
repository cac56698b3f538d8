package cache_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/cache/failure"
	"nodefit.dev/nodefit/test/remote"
)

// getter asks for one thing on a host, such as https://example.test.
type getter func(run *cache.Cache, host string) (cache.Item, error)

// getters has each kind of source. They find what addEverything serves.
var getters = map[string]getter{
	"chart": func(run *cache.Cache, host string) (cache.Item, error) { return run.Chart(web(host+"/stable", "1.x")) },
	"file":  func(run *cache.Cache, host string) (cache.Item, error) { return run.File(host + "/org/values.yaml") },
	"git": func(run *cache.Cache, host string) (cache.Item, error) {
		return run.Git(cache.GitRef{URL: host + "/org/repo"})
	},
	"artifact": func(run *cache.Cache, host string) (cache.Item, error) {
		_, name, _ := strings.Cut(host, "://")
		return run.Unpacked(cache.OCIRef{URL: "oci://" + name + "/org/config"})
	},
}

const anyHost = "https://example.test"

func (l *lab) addEverything() {
	l.addCharts("web", "1.0.0")
	l.AddFile("/org/values.yaml", []byte("replicas: 2\n"))
	l.commit("refs/heads/main", "from git")
	l.push("latest", "from a registry")
}

func inEveryKind(t *testing.T, test func(t *testing.T, l *lab, get getter)) {
	for name, get := range getters {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			l.addEverything()
			test(t, l, get)
		})
	}
}

func answerFor(part string, status int) remote.Interceptor {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.URL.Path, part) {
			w.WriteHeader(status)
			return
		}
		next.ServeHTTP(w, r)
	}
}

func hang(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

// impatient starts a run for a server that never answers, so a slow machine cannot change the result.
func (l *lab) impatient() *cache.Cache {
	options := l.options("*=" + l.URL)
	options.Timeout = 300 * time.Millisecond
	return cache.New(options)
}

func TestRetryAfterIsHeeded(t *testing.T) {
	t.Parallel()
	inEveryKind(t, func(t *testing.T, l *lab, get getter) {
		var refused atomic.Pointer[time.Time]
		l.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if refused.CompareAndSwap(nil, new(time.Now())) {
				w.Header().Set("Retry-After", "1")
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
			// A busy machine only makes the wait longer.
			equal(t, "waited", time.Since(*refused.Load()) >= time.Second, true)
			next.ServeHTTP(w, r)
		})
		_, err := get(l.online(), anyHost)
		must(t, err)
	})
}

func TestLongRetryAfterIsAGapAtOnce(t *testing.T) {
	inEveryKind(t, func(t *testing.T, l *lab, get getter) {
		l.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		_, err := get(l.online(), anyHost)
		wantFailure(t, err, failure.Busy, "503 Service Unavailable, and asks to wait")
		equal(t, "requests", l.count(""), 1)
	})
}

func TestRetriesEnd(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.Intercept(answerFor("", http.StatusBadGateway))
	_, err := l.online().File(anyHost + "/f")
	wantFailure(t, err, failure.Busy, "502")
	equal(t, "requests", l.count(""), 4)
}

func TestBrokenTransferIsTriedAgain(t *testing.T) {
	for name, part := range map[string]string{"chart": ".tgz", "artifact": "/blobs/", "file": "values", "git": "git-upload-pack"} {
		l := newLab(t)
		l.addEverything()
		var broken atomic.Bool
		l.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if !strings.Contains(r.URL.Path, part) || broken.Swap(true) {
				next.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Content-Type", "application/x-git-upload-pack-result")
			fmt.Fprint(w, "00")
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		})
		_, err := getters[name](l.online(), anyHost)
		equal(t, name, err, nil)
	}
}

func TestServerThatHangs(t *testing.T) {
	t.Parallel()
	inEveryKind(t, func(t *testing.T, l *lab, get getter) {
		l.Intercept(hang)
		_, err := get(l.impatient(), anyHost)
		wantFailure(t, err, failure.TimedOut, "timed out")
	})
}

func TestServerThatTrickles(t *testing.T) {
	t.Parallel()
	inEveryKind(t, func(t *testing.T, l *lab, get getter) {
		l.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			for r.Context().Err() == nil {
				fmt.Fprint(w, " ")
				w.(http.Flusher).Flush()
				time.Sleep(20 * time.Millisecond)
			}
		})
		_, err := get(l.impatient(), anyHost)
		wantFailure(t, err, failure.TimedOut, "timed out")
	})
}

func TestServerThatIsGone(t *testing.T) {
	// Not in parallel, so that no other test's server takes the port.
	for _, get := range getters {
		l := newLab(t)
		l.Close()
		_, err := get(l.online(), anyHost)
		wantFailure(t, err, failure.Unreachable, "could not be fetched")
	}
}

func TestDeadServerIsGivenUp(t *testing.T) {
	t.Parallel()
	for name, pattern := range map[string]string{"host": "https://one.test/%d", "mirror": "https://host%d.test/f"} {
		l := newLab(t)
		l.Intercept(hang)
		run := l.impatient()
		var group sync.WaitGroup
		for i := range 100 {
			group.Go(func() {
				_, err := run.File(fmt.Sprintf(pattern, i))
				equal(t, name+" timed out", strings.Contains(fmt.Sprint(err), "timed out"), true)
			})
		}
		group.Wait()
		equal(t, fmt.Sprintf("%s: %d requests are few", name, l.count("")), l.count("") <= 40, true)
	}
}

func TestFailingHostDoesNotStopOthersOnItsMirror(t *testing.T) {
	l := newLab(t)
	l.addEverything()
	l.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasPrefix(r.URL.Path, "/down/") {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	})
	run := l.online()
	for i := range 10 {
		_, err := run.File(fmt.Sprintf("https://down.test/down/%d", i))
		wantFailure(t, err, failure.Busy, "asks to wait")
	}
	equal(t, "requests", l.count("/down/"), 1)
	_, err := getters["chart"](run, anyHost)
	must(t, err)
}

func TestDownloadsRunInParallelUpToALimit(t *testing.T) {
	const limit = 6
	l := newLab(t)
	var running, arrived atomic.Int32
	full := make(chan struct{})
	l.Intercept(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		equal(t, "within the limit", running.Add(1) <= limit, true)
		defer running.Add(-1)
		if arrived.Add(1) == limit {
			close(full)
		}
		select {
		case <-full:
		case <-r.Context().Done():
		}
	})
	run := l.online()
	var group sync.WaitGroup
	for i := range 30 {
		group.Go(func() {
			_, err := run.File(fmt.Sprintf("%s/%d", anyHost, i))
			equal(t, "error", err, nil)
		})
	}
	group.Wait()
}

func TestOversizedDownloads(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		if r.URL.Path == "/announced" {
			w.Header().Set("Content-Length", "99999999999")
			return
		}
		block := make([]byte, 1<<20)
		for r.Context().Err() == nil {
			_, _ = w.Write(block)
		}
	})
	for _, path := range []string{"/announced", "/endless"} {
		_, err := l.online().File(anyHost + path)
		wantFailure(t, err, failure.TooLarge, "limit of 100 MiB")
	}
	equal(t, "files in the cache", len(l.stored()), 0)
}

func TestDamageIsNoticedAndMended(t *testing.T) {
	t.Parallel()
	inEveryKind(t, func(t *testing.T, l *lab, get getter) {
		want, err := get(l.online(), anyHost)
		must(t, err)
		content := contentOf(t, want)
		for _, path := range l.stored() {
			must(t, os.WriteFile(path, []byte("damaged"), 0o644))
			// A damaged file may be one that this question can do without.
			item, err := get(l.offline(), anyHost)
			if err != nil {
				wantNotCached(t, err, "in the cache")
			} else {
				equal(t, "offline", contentOf(t, item), content)
			}
			item, err = get(l.online(), anyHost)
			must(t, err)
			equal(t, "mended", contentOf(t, item), content)
		}
	})
}

// contentOf reads a file, or the file f of a folder.
func contentOf(t *testing.T, item cache.Item) string {
	if info, err := os.Stat(item.Path); err == nil && info.IsDir() {
		return read(t, item.Path, "f")
	}
	return read(t, item.Path)
}

func TestCacheThatCannotBeWritten(t *testing.T) {
	inEveryKind(t, func(t *testing.T, l *lab, get getter) {
		blocker := folder(t, map[string]string{"file": ""})
		for _, dir := range []string{"", filepath.Join(blocker, "file", "cache")} {
			l.dir = dir
			_, err := get(l.online(), anyHost)
			wantFailure(t, err, failure.Unwritable, "cache")
			equal(t, "path in "+err.Error(), strings.Contains(err.Error(), blocker), false)
		}
	})
}

func TestProcessesShareACache(t *testing.T) {
	l := newLab(t)
	l.addEverything()
	if dir, mirror, isChild := strings.Cut(os.Getenv("SHARED_CACHE"), "\n"); isChild {
		for round := range 5 {
			l.dir = filepath.Join(dir, fmt.Sprint(round))
			for _, get := range getters {
				item, err := get(cache.New(l.options("*="+mirror)), anyHost)
				must(t, err)
				equal(t, "has content", contentOf(t, item) != "", true)
			}
		}
		equal(t, "warnings", strings.Join(l.warnings, "\n"), "")
		return
	}
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), "SHARED_CACHE="+l.dir+"\n"+l.URL)
			if output, err := child.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	group.Wait()
	for _, path := range l.stored() {
		equal(t, path+" is left over", strings.Contains(filepath.ToSlash(path), "/v1/tmp/"), false)
	}
}

func TestProgressLeavesNothingBehind(t *testing.T) {
	l := newLab(t)
	l.addEverything()
	var terminal strings.Builder
	options := l.options("*=" + l.URL)
	options.Progress = &terminal
	_, err := cache.New(options).Chart(web("https://user:hunter2@charts.test", "1.0.0"))
	must(t, err)
	shown := terminal.String()
	equal(t, "names the download", strings.Contains(shown, "(1 of 2 done) https://charts.test/web-1.0.0.tgz"), true)
	equal(t, "is erased", strings.HasSuffix(shown, "\r\x1b[K") && !strings.Contains(shown, "\n"), true)
	equal(t, "has the password", strings.Contains(shown, "hunter2"), false)
}
