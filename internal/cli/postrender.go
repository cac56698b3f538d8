package cli

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"nodefit.dev/nodefit/internal/engine"
	"nodefit.dev/nodefit/internal/fix"
	"nodefit.dev/nodefit/internal/report"
)

func newPostRender() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "post-render",
		Short: "Check, and perhaps fix, what Helm has rendered",
		Long: `Copy manifests from the standard input to the standard output, as a Helm post-renderer does, and
fail if they have findings. Helm 4 hides the standard error, so the report then goes to the
terminal, or to the file of --report.`,
		Example: "  helm install app ./chart --post-renderer nodefit --post-renderer-args=--live",
		Args:    cobra.NoArgs,
	}
	flags := addRequestFlags(cmd)
	flags.addFailFlags(cmd)
	fixes := addChoice(cmd, "fix", "", "fixes to make first", "none", "safe", "unsafe")
	reportFile := cmd.Flags().String("report", "", "`file` for the report")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		paths := []string{"-"}
		read, err := flags.newReader(cmd, paths)
		if err != nil {
			return err
		}
		// Helm installs only what is in the stream.
		read.loader.SkipOwners = true
		environments, err := read.load(paths)
		if err != nil {
			return err
		}
		if fixes.value != "none" {
			outcome := fix.Run(environments, fix.Options{Unsafe: fixes.value == "unsafe"})
			environments = outcome.Environments
		}
		result := engine.Check(environments)
		result.Locate()
		if err := printPostRenderReport(cmd, *reportFile, result); err != nil {
			return err
		}
		if err := verdictOf(result, false); err != nil {
			return err
		}
		return printStdin(cmd.OutOrStdout(), environments)
	}
	return cmd
}

func printPostRenderReport(cmd *cobra.Command, file string, result *engine.Result) error {
	printTo := func(out io.Writer) error { return show(out, func(t *report.Terminal) { t.Findings(result) }) }
	if file != "" {
		out, err := os.Create(file)
		if err != nil {
			return err
		}
		defer out.Close()
		return printTo(out)
	}
	// Helm 4 runs a post-renderer as a plugin, and drops its standard error.
	if os.Getenv("HELM_PLUGIN_DIR") != "" {
		if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
			defer terminal.Close()
			return printTo(terminal)
		}
	}
	return printTo(cmd.ErrOrStderr())
}
