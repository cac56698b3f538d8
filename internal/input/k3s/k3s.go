// Package k3s reads what its controller's objects install.
package k3s

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"nodefit.dev/nodefit/internal/input/gitops"
)

// Followers returns the reader of each kind that installs something.
func Followers() map[schema.GroupKind]gitops.Follower { return nil }
