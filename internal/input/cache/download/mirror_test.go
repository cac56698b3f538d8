package download

import (
	"net/url"
	"strings"
	"testing"
)

func TestRoute(t *testing.T) {
	mirrors, err := ParseMirrors([]string{
		"Charts.test=https://mirror.test/charts/",
		"charts.test:8443=http://other.test:81",
		"docker.io=https://hub.test",
		"[::1]=https://six.test",
		"*=https://mirror.test/any",
	})
	if err != nil {
		t.Fatal(err)
	}
	for from, want := range map[string]string{
		"https://charts.test/a/index.yaml":           "https://mirror.test/charts/a/index.yaml",
		"http://CHARTS.test.:8080/a":                 "https://mirror.test/charts/a",
		"https://charts.test:8443/a":                 "http://other.test:81/a",
		"ssh://git@charts.test/a.git":                "https://mirror.test/charts/a.git",
		"https://u:p@charts.test/a%2Fb?ref=x&sig=yz": "https://mirror.test/charts/a%2Fb?ref=x",
		"oci://registry-1.docker.io/a":               "https://hub.test/a",
		"https://[::1]:5000/a":                       "https://six.test/a",
		"https://sub.charts.test/a":                  "https://mirror.test/any/a",
		"https://mirror.test/any/a.tgz":              "https://mirror.test/any/a.tgz",
	} {
		u, err := url.Parse(from)
		if err != nil {
			t.Fatal(err)
		}
		if got := mirrors.Route(u).String(); got != want {
			t.Errorf("%s: got %s, want %s", from, got, want)
		}
	}
}

func TestBadMirrors(t *testing.T) {
	for pairs, want := range map[string]string{
		"":                                     "write HOST=URL",
		"https://u:hunter2@mirror.test":        "write HOST=URL",
		"=https://mirror.test":                 "host name",
		"https://a.test=https://mirror.test":   "host name",
		"*.a.test=https://mirror.test":         "host name",
		"a.test=":                              "must be a URL",
		"a.test=u:hunter2@mirror.test":         "must be a URL",
		"a.test=https://mirror.test?hunter2":   "no query",
		"a.test=http://b.test A.test=http://c": "two mirrors",
	} {
		_, err := ParseMirrors(strings.Split(pairs, " "))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", pairs, err, want)
		}
	}
}

func TestSharesLogin(t *testing.T) {
	for pair, want := range map[string]bool{
		"https://a.test/x https://A.test:443/y": true,
		"http://a.test https://a.test":          true,
		"https://a.test http://a.test":          false,
		"https://a.test https://a.test:8443":    false,
		"https://a.test https://cdn.a.test":     false,
	} {
		first, second, _ := strings.Cut(pair, " ")
		owner, _ := url.Parse(first)
		other, _ := url.Parse(second)
		if got := SharesLogin(owner, other); got != want {
			t.Errorf("%s: got %v", pair, got)
		}
	}
}
