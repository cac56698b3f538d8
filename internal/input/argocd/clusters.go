package argocd

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/input/decode"
	"nodefit.dev/nodefit/internal/input/gitops"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/object"
)

const (
	localName       = "in-cluster"
	localServer     = "https://kubernetes.default.svc"
	secretTypeLabel = "argocd.argoproj.io/secret-type"

	helpClusterSecrets = "add Argo CD's cluster Secrets to the inputs; " +
		"only their name, server, labels and annotations are needed"
)

// secretKinds are the kinds that are, or become, a Secret, with the place of its metadata and data.
var secretKinds = []struct {
	kind     schema.GroupKind
	template field.Path
}{
	{kind: schema.GroupKind{Kind: "Secret"}},
	{schema.GroupKind{Group: "external-secrets.io", Kind: "ExternalSecret"}, field.Path{"spec", "target", "template"}},
	{schema.GroupKind{Group: "bitnami.com", Kind: "SealedSecret"}, field.Path{"spec", "template"}},
}

// cluster is what a cluster Secret says, less its credentials. A name or server that cannot be read is empty.
type cluster struct {
	secret      object.Ref
	name        string
	server      string
	address     string
	labels      map[string]string
	annotations map[string]string
}

// clusterSecret has no field for the credentials.
type clusterSecret struct {
	Metadata   metadata       `json:"metadata"`
	Data       clusterAddress `json:"data"`
	StringData clusterAddress `json:"stringData"`
}

type clusterAddress struct {
	Name   string `json:"name"`
	Server string `json:"server"`
}

// clusterSecrets decodes each Secret once, since every Application of a fleet looks through them all.
type clusterSecrets struct {
	mutex sync.Mutex
	// decoded has nil for a Secret that is no cluster's.
	decoded map[*object.Object]*cluster
}

// list returns the clusters whose Secrets are among the inputs.
func (s *clusterSecrets) list(scope *gitops.Scope) []*cluster {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.decoded == nil {
		s.decoded = map[*object.Object]*cluster{}
	}
	var clusters []*cluster
	for _, entry := range secretKinds {
		for _, secret := range scope.List(entry.kind) {
			c, isDecoded := s.decoded[secret.Object]
			if !isDecoded {
				c = readCluster(secret, entry.template)
				s.decoded[secret.Object] = c
			}
			if c != nil {
				clusters = append(clusters, c)
			}
		}
	}
	return clusters
}

func readCluster(f install.Field, template field.Path) *cluster {
	if !bytes.Contains(f.Object.Origin.Text, []byte(secretTypeLabel)) {
		return nil
	}
	secret, _ := decode.Value[clusterSecret](encodeJSON(f.To(template...).Value())) // a part may be encrypted
	if secret.Metadata.Labels == nil {
		// With no labels in its template, an ExternalSecret passes on its own.
		secret.Metadata = metadataOf(f.Object)
	}
	if secret.Metadata.Labels[secretTypeLabel] != "cluster" {
		return nil
	}
	// It is a copy of the whole Secret.
	delete(secret.Metadata.Annotations, corev1.LastAppliedConfigAnnotation)
	if template == nil {
		secret.Data = clusterAddress{Name: fromBase64(secret.Data.Name), Server: fromBase64(secret.Data.Server)}
	}
	server := ifPlain(cmp.Or(secret.StringData.Server, secret.Data.Server))
	return &cluster{
		secret:      f.Object.Ref,
		name:        ifPlain(cmp.Or(secret.StringData.Name, secret.Data.Name)),
		server:      server,
		address:     serverAddress(server),
		labels:      secret.Metadata.Labels,
		annotations: secret.Metadata.Annotations,
	}
}

func fromBase64(text string) string {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return ""
	}
	return string(data)
}

// ifPlain returns nothing for what SOPS has encrypted, or a template is yet to fill in.
func ifPlain(text string) string {
	if strings.HasPrefix(text, gitops.EncryptedMark) || hasAction(text) {
		return ""
	}
	return text
}

// clusterName returns one name for a destination however it is spelt, and none for the cluster that runs Argo CD.
func (s *clusterSecrets) clusterName(scope *gitops.Scope, to destination) string {
	address := serverAddress(to.Server)
	if isLocal(address) {
		return ""
	}
	if to.Server == "" && cmp.Or(to.Name, localName) == localName {
		return ""
	}
	for _, c := range s.list(scope) {
		hasName := to.Name != "" && c.name == to.Name
		hasServer := to.Server != "" && c.address == address
		if hasName && isLocal(c.address) {
			return ""
		}
		if hasServer && c.name != "" {
			return c.name
		}
	}
	return cmp.Or(to.Name, address)
}

func isLocal(address string) bool {
	names := []string{"kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local"}
	return slices.Contains(names, address)
}

// serverAddress leaves out the scheme, any credentials, and the default port.
func serverAddress(server string) string {
	parsed, err := url.Parse(server)
	if err != nil || parsed.Host == "" {
		return server[strings.LastIndex(server, "@")+1:]
	}
	return strings.TrimSuffix(strings.ToLower(parsed.Host), ":443") + strings.TrimRight(parsed.Path, "/")
}
