package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheArgoCDExampleGivesWhatItsPageShows(t *testing.T) {
	t.Setenv("NODEFIT_CACHE", t.TempDir())
	cmd := exec.Command("nodefit", "check", "examples/argocd", "--platform", "gke-cos", "--strict", "--fail-on", "never")
	cmd.Dir = "../.."
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	page, err := os.ReadFile("../../docs/argocd.md")
	if err != nil {
		t.Fatal(err)
	}
	finding, rest, _ := strings.Cut(string(output), "   = nodes:")
	if !strings.Contains(string(page), "```\n"+finding) || !strings.Contains(rest, "\n1 error in 4 workloads") {
		t.Errorf("docs/argocd.md does not show what the example gives:\n%s", output)
	}
}
