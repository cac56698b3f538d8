package cli

import (
	"io"

	"github.com/spf13/cobra"

	"nodefit.dev/nodefit/internal/check"
	"nodefit.dev/nodefit/internal/lint"
	"nodefit.dev/nodefit/internal/report"
)

func newCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [INPUT...]",
		Short: "Find where workloads and nodes disagree",
		Long: `Find where workloads and nodes disagree.

An INPUT is a YAML or JSON file, a folder, a Helm chart, a Kustomize folder, or - for the standard
input. All inputs are taken as installed together. With no target, only what is wrong on every
cluster is reported. With no input, the workloads of --live or of a snapshot are checked.`,
		Example: `  nodefit check manifests/ --platform gke-cos
  nodefit check ./chart --values prod.yaml --cluster cluster.yaml
  nodefit check ccm.yaml --platform k3s --without cloud-controller
  nodefit check --live
  helm template ./chart | nodefit check - --platform all -o json`,
	}
	flags := addRequestFlags(cmd)
	format := addChoice(cmd, "output", "o", "format", "text", "json")
	failOn := addChoice(cmd, "fail-on", "", "lowest severity that makes the exit code 1", "error", "warning", "never")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		request, inputs, err := flags.load(cmd, paths)
		if err != nil {
			return err
		}
		result := check.Run(request)
		result.Locate(inputs)
		if err := printResult(cmd.OutOrStdout(), format.value, result); err != nil {
			return err
		}
		return verdict(result, failOn.value)
	}
	return cmd
}

func printResult(out io.Writer, format string, result *check.Result) error {
	if format == "json" {
		return report.JSON(out, result)
	}
	return show(out, func(t *report.Terminal) { t.Findings(result) })
}

func verdict(result *check.Result, failOn string) error {
	if failOn != "never" && result.Count(lint.Error) > 0 || failOn == "warning" && result.Count(lint.Warning) > 0 {
		return errFailed
	}
	return nil
}
