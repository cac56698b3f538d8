package remote

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// chart is an entry of index.yaml.
type chart struct {
	APIVersion string   `json:"apiVersion"`
	Name       string   `json:"name"`
	Version    string   `json:"version"`
	URLs       []string `json:"urls,omitempty"`
	Digest     string   `json:"digest,omitempty"`

	packed []byte
}

// AddChart packs a chart's folder. It is then in every index.yaml, and at every oci:// address that ends in its name.
func (s *Server) AddChart(dir string) error {
	metadata, err := os.ReadFile(filepath.Join(dir, "Chart.yaml"))
	if err != nil {
		return err
	}
	var c chart
	if err := yaml.Unmarshal(metadata, &c); err != nil {
		return err
	}
	config, err := yaml.YAMLToJSON(metadata)
	if err != nil {
		return err
	}
	c.packed, err = Pack(dir, c.Name)
	if err != nil {
		return err
	}
	c.URLs = []string{c.Name + "-" + c.Version + ".tgz"}
	c.Digest = fmt.Sprintf("%x", sha256.Sum256(c.packed))

	s.mu.Lock()
	s.charts[c.Name] = append(s.charts[c.Name], c)
	s.mu.Unlock()
	tag := strings.ReplaceAll(c.Version, "+", "_")
	_, err = s.Push(anyPath+c.Name, tag, Blob{ChartConfig, config}, Blob{ChartContent, c.packed})
	return err
}

func (s *Server) serveIndex(w http.ResponseWriter) {
	s.mu.Lock()
	index, err := yaml.Marshal(struct {
		APIVersion string             `json:"apiVersion"`
		Entries    map[string][]chart `json:"entries"`
	}{"v1", s.charts})
	s.mu.Unlock()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_, _ = w.Write(index)
}

func (s *Server) serveChart(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, versions := range s.charts {
		for _, c := range versions {
			if c.URLs[0] == path.Base(r.URL.Path) {
				_, _ = w.Write(c.packed)
				return
			}
		}
	}
	http.NotFound(w, r)
}

// Pack returns a folder's files as a tar.gz, below a prefix that may be empty. The same files give the same bytes.
func Pack(dir, prefix string) ([]byte, error) {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		header := &tar.Header{Name: path.Join(prefix, name), Mode: 0o644, Size: int64(len(content))}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		_, err = archive.Write(content)
		return err
	})
	err = errors.Join(err, archive.Close(), zipped.Close())
	return packed.Bytes(), err
}
