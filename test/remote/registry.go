package remote

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// The media types of Helm and Flux.
const (
	ChartConfig  = "application/vnd.cncf.helm.config.v1+json"
	ChartContent = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	FluxConfig   = "application/vnd.cncf.flux.config.v1+json"
	FluxContent  = "application/vnd.cncf.flux.content.v1.tar+gzip"
)

// anyPath holds the charts, which answer for every repository that has nothing of its own.
const anyPath = "any-path/"

var registryCall = regexp.MustCompile(`^/v2/(.+)(/(?:manifests|tags)/[^/]+)$`)

// Blob is a config or a layer.
type Blob struct {
	MediaType string
	Content   []byte
}

// AddArtifact pushes a folder as flux push artifact does, and returns the manifest's digest.
func (s *Server) AddArtifact(repository, tag, dir string) (string, error) {
	packed, err := Pack(dir, "")
	if err != nil {
		return "", err
	}
	return s.Push(repository, tag, Blob{FluxConfig, []byte("{}")}, Blob{FluxContent, packed})
}

// Push adds any artifact, and returns the manifest's digest.
func (s *Server) Push(repository, tag string, config Blob, layers ...Blob) (string, error) {
	var descriptors []v1.Descriptor
	for _, blob := range append([]Blob{config}, layers...) {
		digest, size, err := v1.SHA256(bytes.NewReader(blob.Content))
		if err != nil {
			return "", err
		}
		answer := s.call(http.MethodPost, "/v2/"+repository+"/blobs/uploads/?digest="+digest.String(), blob)
		if answer.Code != http.StatusCreated {
			return "", fmt.Errorf("pushing a blob to %s: %s", repository, answer.Body)
		}
		descriptors = append(descriptors, v1.Descriptor{MediaType: types.MediaType(blob.MediaType), Digest: digest, Size: size})
	}
	manifest, err := json.Marshal(v1.Manifest{
		SchemaVersion: 2,
		MediaType:     types.OCIManifestSchema1,
		Config:        descriptors[0],
		Layers:        descriptors[1:],
	})
	if err != nil {
		return "", err
	}
	answer := s.call(http.MethodPut, "/v2/"+repository+"/manifests/"+tag, Blob{string(types.OCIManifestSchema1), manifest})
	if answer.Code != http.StatusCreated {
		return "", fmt.Errorf("pushing %s:%s: %s", repository, tag, answer.Body)
	}
	return answer.Header().Get("Docker-Content-Digest"), nil
}

// call goes straight to the registry, so that it is neither counted nor intercepted.
func (s *Server) call(method, target string, body Blob) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, target, bytes.NewReader(body.Content))
	request.Header.Set("Content-Type", body.MediaType)
	answer := httptest.NewRecorder()
	s.registry.ServeHTTP(answer, request)
	return answer
}

func (s *Server) serveRegistry(w http.ResponseWriter, r *http.Request) {
	parts := registryCall.FindStringSubmatch(r.URL.Path)
	if parts != nil && s.call(http.MethodGet, "/v2/"+parts[1]+"/tags/list", Blob{}).Code == http.StatusNotFound {
		r = r.Clone(r.Context())
		r.URL.Path = "/v2/" + anyPath + path.Base(parts[1]) + parts[2]
	}
	s.registry.ServeHTTP(w, r)
}
