package flux

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The page shows this output, so the test reads what to expect from there.
func TestTheExampleGivesWhatTheDocsShow(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	cmd := exec.Command(self, "check", "examples/flux", "--platform", "gke-cos", "--strict", "--fail-on", "never")
	cmd.Dir = "../.."
	cmd.Env = []string{asNodefit + "=1", "NODEFIT_CACHE=" + t.TempDir()}
	got := string(output(t, cmd))

	page, err := os.ReadFile("../../docs/flux.md")
	must(t, err)
	finding, _, _ := strings.Cut(got, "   = nodes:")
	if !strings.Contains(string(page), "```\n"+finding) || !strings.Contains(got, "\n1 error in 2 workloads") {
		t.Errorf("docs/flux.md does not show what the example gives:\n%s", got)
	}
}
