package cache_test

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nodefit.dev/nodefit/internal/input/cache"
	"nodefit.dev/nodefit/internal/input/cache/failure"
	"nodefit.dev/nodefit/test/remote"
)

const password = "hunter2"

var basicAuth = base64.StdEncoding.EncodeToString([]byte("user:" + password))

// requireLogin repeats what it was sent when it refuses, as careless servers do.
func requireLogin(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if r.Header.Get("Authorization") != "Basic "+basicAuth {
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		_, given, _ := r.BasicAuth()
		http.Error(w, "refused "+given, http.StatusUnauthorized)
		return
	}
	next.ServeHTTP(w, r)
}

func forbidLogin(t *testing.T) remote.Interceptor {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		seen := fmt.Sprint(r.URL, r.Header)
		if r.Header.Get("Authorization") != "" || strings.Contains(seen, password) {
			t.Errorf("credentials reached another server: %s", seen)
		}
		next.ServeHTTP(w, r)
	}
}

func registryConfig(host, auth string) string {
	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, auth)
}

// logIn gives the user a login of every kind for a host such as https://example.test.
func logIn(t *testing.T, host string) (home string) {
	_, name, _ := strings.Cut(host, "://")
	home = folder(t, map[string]string{
		"repositories.yaml": fmt.Sprintf("repositories:\n- {name: own, url: %q, username: user, password: %s}\n", host, password),
		"registry.json":     registryConfig(name, basicAuth),
		".git-credentials":  withUser(host, password) + "\n",
		".gitconfig":        fmt.Sprintf("[credential]\nhelper = store\n[http %q]\nextraHeader = X-Token: %s\n", host, password),
	})
	t.Setenv("HOME", home)
	t.Setenv("HELM_REPOSITORY_CONFIG", filepath.Join(home, "repositories.yaml"))
	t.Setenv("HELM_REGISTRY_CONFIG", filepath.Join(home, "registry.json"))
	return home
}

func withUser(url, password string) string {
	return strings.Replace(url, "://", "://user:"+password+"@", 1)
}

func (l *lab) wantNoPassword(shown ...any) {
	l.t.Helper()
	text := fmt.Sprint(shown, l.warnings)
	for _, path := range l.stored() {
		text += path + read(l.t, path)
	}
	if strings.Contains(text, password) || strings.Contains(text, basicAuth) {
		l.t.Errorf("the password is in %v, a warning or the cache", shown)
	}
}

func TestLoginsAreUsed(t *testing.T) {
	for name, get := range getters {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.addEverything()
			l.Intercept(requireLogin)
			_, err := get(l.direct(), l.URL)
			wantFailure(t, err, failure.Denied, "401")
			_, err = get(l.direct(), withUser(l.URL, password+"-wrong"))
			wantFailure(t, err, failure.Denied, "401")
			l.wantNoPassword(err)

			item, err := get(l.direct(), withUser(l.URL, password))
			must(t, err)
			l.wantNoPassword(item)

			logIn(t, l.URL)
			l.dir = t.TempDir()
			item, err = get(l.direct(), l.URL)
			must(t, err)
			l.wantNoPassword(item)
		})
	}
}

func TestLoginsStayBehindOnARedirect(t *testing.T) {
	for name, get := range getters {
		t.Run(name, func(t *testing.T) {
			other := newLab(t)
			other.addEverything()
			other.Intercept(forbidLogin(t))
			l := newLab(t)
			l.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
				requireLogin(w, r, http.RedirectHandler(other.URL+r.URL.RequestURI(), http.StatusFound))
			})
			_, err := get(l.direct(), withUser(l.URL, password))
			must(t, err)
			logIn(t, l.URL)
			l.dir = t.TempDir()
			_, err = get(l.direct(), l.URL)
			must(t, err)
		})
	}
}

func TestLoginsFollowARedirectOnTheirOwnServer(t *testing.T) {
	l := newLab(t)
	l.addEverything()
	l.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if moved, isOld := strings.CutPrefix(r.URL.RequestURI(), "/old"); isOld {
			next = http.RedirectHandler(moved, http.StatusMovedPermanently)
		}
		requireLogin(w, r, next)
	})
	for _, name := range []string{"chart", "file", "git"} {
		_, err := getters[name](l.direct(), withUser(l.URL, password)+"/old")
		equal(t, name, err, nil)
	}
}

func TestLoginAndTokenStayBehindWhenAnIndexPointsElsewhere(t *testing.T) {
	other := newLab(t)
	other.addEverything()
	other.Intercept(forbidLogin(t))
	l := newLab(t)
	l.AddFile("/index.yaml", indexOf(other.URL+"/web-1.0.0.tgz", ""))
	l.Intercept(requireLogin)
	logIn(t, l.URL)
	for _, repository := range []string{l.URL + "?sig=" + password, "@own", "alias:own"} {
		l.dir = t.TempDir()
		item, err := l.direct().Chart(web(repository, "1.0.0"))
		must(t, err)
		l.wantNoPassword(item)
	}

	l.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, other.URL+r.URL.Path, http.StatusFound)
	})
	_, err := l.direct().File(l.URL + "/org/values.yaml?token=" + password)
	must(t, err)
}

func TestMirrorGetsNoLoginAndHasNoFallback(t *testing.T) {
	for name, get := range getters {
		t.Run(name, func(t *testing.T) {
			origin := newLab(t)
			origin.addEverything()
			home := logIn(t, origin.URL)
			// Git would give these to any host.
			must(t, os.WriteFile(filepath.Join(home, ".netrc"), []byte("default login user password "+password), 0o600))
			t.Setenv("GIT_CONFIG_COUNT", "1")
			t.Setenv("GIT_CONFIG_KEY_0", "http.extraHeader")
			t.Setenv("GIT_CONFIG_VALUE_0", "X-Token: "+password)

			l := newLab(t)
			l.addEverything()
			through := func(intercept remote.Interceptor) error {
				l.Intercept(intercept)
				l.dir = t.TempDir()
				_, err := get(cache.New(l.options(origin.Host()+"="+l.URL)), withUser(origin.URL, password))
				return err
			}
			must(t, through(forbidLogin(t)))
			wantFailure(t, through(requireLogin), failure.MirrorDenied, "401 Unauthorized (through --mirror)")
			wantFailure(t, through(answerFor("", http.StatusNotFound)), failure.NotFound, "404")
			err := through(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
				http.Redirect(w, r, origin.URL+r.URL.RequestURI(), http.StatusFound)
			})
			equal(t, "a redirect back fails", err != nil, true)
			equal(t, "requests to the origin", origin.count(""), 0)
		})
	}
}

func TestMirrorWithAPathAndALoginOfItsOwn(t *testing.T) {
	inEveryKind(t, func(t *testing.T, l *lab, get getter) {
		l.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			requireLogin(w, r, http.StripPrefix("/proxy", next))
		})
		item, err := get(cache.New(l.options("*="+withUser(l.URL, password)+"/proxy/")), anyHost)
		must(t, err)
		equal(t, "the address is the original", strings.Contains(item.Address, "://example.test/"), true)
		l.wantNoPassword(item)
	})
}

// withTokens makes the server a registry with a token service, which takes the given Authorization headers.
func (l *lab) withTokens(accepted ...string) {
	l.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		given := r.Header.Get("Authorization")
		if r.URL.Path == "/token" && slices.Contains(accepted, given) {
			fmt.Fprint(w, `{"token": "granted"}`)
			return
		}
		if given != "Bearer granted" {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="%s/token",service="test"`, l.URL))
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func TestRegistryTokens(t *testing.T) {
	l := newLab(t)
	l.addEverything()
	get := func(run func() *cache.Cache, host string) error {
		l.dir = t.TempDir()
		_, err := getters["artifact"](run(), host)
		return err
	}
	l.withTokens("")
	must(t, get(l.online, anyHost))

	t.Setenv("DOCKER_CONFIG", folder(t, map[string]string{"config.json": registryConfig(l.Host(), basicAuth)}))
	equal(t, "a public artifact, with a login that is refused", get(l.direct, l.URL), nil)
	l.withTokens("Basic " + basicAuth)
	equal(t, "Docker's login", get(l.direct, l.URL), nil)

	helper := fmt.Sprintf("#!/bin/sh\necho '{\"Username\": \"user\", \"Secret\": %q}'\n", password)
	dir := folder(t, map[string]string{"config.json": `{"credsStore": "test"}`, "docker-credential-test": helper})
	t.Setenv("DOCKER_CONFIG", dir)
	wantFailure(t, get(l.direct, l.URL), failure.Denied, "401")
	equal(t, "warned of the missing helper", strings.Contains(strings.Join(l.warnings, ""), "credential helper"), true)
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	equal(t, "a credential helper", get(l.direct, l.URL), nil)
}

func TestBrokenHelmSettingsDoNotStopPublicCharts(t *testing.T) {
	l := newLab(t)
	l.addEverything()
	broken := filepath.Join(folder(t, map[string]string{"f": "{password: [" + password}), "f")
	t.Setenv("HELM_REPOSITORY_CONFIG", broken)
	t.Setenv("HELM_REGISTRY_CONFIG", broken)
	for _, name := range []string{"chart", "artifact"} {
		_, err := getters[name](l.direct(), l.URL)
		must(t, err)
	}
	for _, file := range []string{"repositories.yaml", "registry config"} {
		equal(t, "warned of "+file, strings.Contains(strings.Join(l.warnings, "\n"), file), true)
	}
	l.wantNoPassword()
}

func TestCertificatesAreVerified(t *testing.T) {
	l := newLab(t)
	l.addEverything()
	secure := httptest.NewUnstartedServer(l.Server)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	for _, get := range getters {
		_, err := get(l.direct(), secure.URL)
		wantFailure(t, err, failure.Untrusted, "certificate")
	}

	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	file := filepath.Join(folder(t, map[string]string{"ca.pem": string(authority)}), "ca.pem")
	settings := fmt.Sprintf("repositories:\n- {name: own, url: %q, caFile: %q}\n", secure.URL, file)
	t.Setenv("HELM_REPOSITORY_CONFIG", filepath.Join(folder(t, map[string]string{"f": settings}), "f"))
	t.Setenv("GIT_SSL_CAINFO", file)
	for name, get := range getters {
		_, err := get(l.direct(), secure.URL)
		equal(t, name, err, nil)
	}
}

func TestGitUsesTheUsersSSHAndKeepsNoPassword(t *testing.T) {
	l := newLab(t)
	l.addEverything()
	// In place of ssh, this runs the server's half here.
	dir := folder(t, map[string]string{"ssh": "#!/bin/sh\nexec git upload-pack " + l.GitDir("org/repo") + "\n"})
	t.Setenv("GIT_SSH_COMMAND", filepath.Join(dir, "ssh"))
	item, err := l.direct().Git(cache.GitRef{URL: "git@127.0.0.1:org/repo.git"})
	must(t, err)
	equal(t, "address", item.Address, "ssh://127.0.0.1/org/repo.git")

	home := folder(t, map[string]string{".gitconfig": "[credential]\nhelper = store\n"})
	t.Setenv("HOME", home)
	l.Intercept(requireLogin)
	_, err = getters["git"](l.direct(), withUser(l.URL, password))
	must(t, err)
	_, err = os.Stat(filepath.Join(home, ".git-credentials"))
	equal(t, "nothing was saved", os.IsNotExist(err), true)
}
