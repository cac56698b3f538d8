package argocd

import (
	"os"
	"regexp"
)

var commitID = regexp.MustCompile(`^[0-9a-f]{40}$`)

// expand replaces the variables of Argo CD's build environment. Any other variable is empty, as it is there.
func (s *source) expand(text string) string {
	return os.Expand(text, func(name string) string {
		switch name {
		case "$":
			return "$"
		case "ARGOCD_APP_NAME":
			return s.app.name
		case "ARGOCD_APP_NAMESPACE":
			return s.app.spec.Destination.Namespace
		case "ARGOCD_APP_PROJECT_NAME":
			return s.app.spec.Project
		case "ARGOCD_APP_SOURCE_REPO_URL":
			return s.RepoURL
		case "ARGOCD_APP_SOURCE_PATH":
			return s.Path
		case "ARGOCD_APP_SOURCE_TARGET_REVISION":
			return s.TargetRevision
		case "ARGOCD_APP_REVISION":
			return s.revision(name, len(s.TargetRevision))
		case "ARGOCD_APP_REVISION_SHORT":
			return s.revision(name, 7)
		case "ARGOCD_APP_REVISION_SHORT_8":
			return s.revision(name, 8)
		}
		return ""
	})
}

// revision is known only if the source pins it. Otherwise the variable stays, and what depends on it is unknown.
func (s *source) revision(variable string, length int) string {
	isChartVersion := s.Chart != "" && ociRef("", s.TargetRevision).Tag != ""
	if isChartVersion || commitID.MatchString(s.TargetRevision) {
		return s.TargetRevision[:min(length, len(s.TargetRevision))]
	}
	return "${" + variable + "}"
}
