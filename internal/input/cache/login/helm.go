// Package login reads the logins that the user has given to Helm and to Docker.
package login

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"helm.sh/helm/v4/pkg/helmpath"
	"sigs.k8s.io/yaml"

	"nodefit.dev/nodefit/internal/input/cache/download"
	"nodefit.dev/nodefit/internal/input/cache/failure"
)

// Repositories is what helm repo add has recorded.
type Repositories []repository

type repository struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Username string `json:"username"`
	Password string `json:"password"`
	CAFile   string `json:"caFile"`
	CertFile string `json:"certFile"`
	KeyFile  string `json:"keyFile"`
	Insecure bool   `json:"insecure_skip_tls_verify"`
}

// ReadRepositories reads Helm's repositories.yaml, if there is one.
func ReadRepositories() (Repositories, error) {
	data, err := os.ReadFile(cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml")))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var file struct {
		Repositories Repositories `json:"repositories"`
	}
	if err := yaml.Unmarshal(data, &file); err != nil {
		// The parser's message may quote a password.
		return nil, errors.New("the repositories.yaml of Helm is not valid")
	}
	return file.Repositories, nil
}

// URL returns the address that has a name.
func (r Repositories) URL(name string) (string, bool) {
	for _, each := range r {
		if each.Name == name {
			return each.URL, true
		}
	}
	return "", false
}

// User returns the login of the innermost repository that holds the URL, or nil.
func (r Repositories) User(address *url.URL) *url.Userinfo {
	var best *url.Userinfo
	longest := -1
	for _, each := range r {
		base, err := url.Parse(each.URL)
		if err != nil || download.Origin(base) != download.Origin(address) {
			continue
		}
		if each.Username != "" {
			base.User = url.UserPassword(each.Username, each.Password)
		}
		folder := strings.TrimRight(base.Path, "/") + "/"
		holds := strings.HasPrefix(address.Path+"/", folder)
		if base.User != nil && holds && len(folder) > longest {
			best = base.User
			longest = len(folder)
		}
	}
	return best
}

// TLS returns the settings of the first repository on the URL's server that has any, or nil.
func (r Repositories) TLS(address *url.URL) (*tls.Config, error) {
	for _, each := range r {
		base, err := url.Parse(each.URL)
		if err != nil || download.Origin(base) != download.Origin(address) {
			continue
		}
		if each.CAFile != "" || each.CertFile != "" || each.Insecure {
			return each.tlsConfig()
		}
	}
	return nil, nil
}

func (r repository) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: r.Insecure}
	if r.CAFile != "" {
		authorities, err := os.ReadFile(r.CAFile)
		if err != nil {
			return nil, failure.New(failure.Untrusted, "the caFile of the Helm repository %s: %v", r.Name, err)
		}
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM(authorities)
	}
	if r.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(r.CertFile, r.KeyFile)
		if err != nil {
			return nil, failure.New(failure.Denied, "the certFile of the Helm repository %s: %v", r.Name, err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
