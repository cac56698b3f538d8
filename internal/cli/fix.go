package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"nodefit.dev/nodefit/internal/engine"
	"nodefit.dev/nodefit/internal/fix"
	"nodefit.dev/nodefit/internal/input/files"
	"nodefit.dev/nodefit/internal/input/install"
	"nodefit.dev/nodefit/internal/report"
)

func newFix() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix INPUT...",
		Short: "Fix what a manifest can fix",
		Long: `Fix what a manifest can fix. It prints a diff, and changes nothing without --write.

A plain file is edited in place, a chart gets values, and a kustomization gets patches. What Flux or
Argo CD installs is fixed in the file that sets the value. With - the fixed manifests go to the
standard output. Each fix is checked again in every environment, and dropped if it does not cure
its finding or brings another.`,
		Example: `  nodefit fix manifests/ --cluster cluster.yaml --write
  nodefit fix ./chart --values prod.yaml --platform gke-cos --unsafe
  kustomize build . | nodefit fix - --platform aks | kubectl apply -f -`,
	}
	flags := addRequestFlags(cmd)
	var options fix.Options
	write := cmd.Flags().Bool("write", false, "apply the diff")
	cmd.Flags().BoolVar(&options.Unsafe, "unsafe", false, "also make fixes that may change behaviour or strand data")
	cmd.Flags().StringVar(&options.ValuesFile, "values-out", "", "`file` for the only chart's new values (default the last --values file, or nodefit-values.yaml)")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		filters := slices.Contains(paths, "-")
		if filters && len(paths) > 1 {
			return errors.New("fix - filters the standard input, and takes no other input")
		}
		// A file may be shared with an environment that --env leaves out.
		flags.keepBystanders = !filters
		read, err := flags.newReader(cmd, paths)
		if err != nil {
			return err
		}
		load := func(drafts install.Drafts) ([]*engine.Environment, error) {
			read.loader.SetDrafts(drafts)
			environments, err := read.load(paths)
			return slices.DeleteFunc(environments, func(env *engine.Environment) bool { return env.Audit }), err
		}
		// A filter passes on what it is given, and can change no other file.
		read.loader.SkipOwners = filters
		options.Reread = load
		environments, err := load(nil)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(environments, isPicked) {
			return errors.New("fix needs inputs; it never changes a cluster")
		}
		outcome := fix.Run(environments, options)
		if filters {
			return filter(cmd, outcome)
		}
		return printAndSave(cmd, outcome, *write)
	}
	return cmd
}

// filter prints nothing if the input is broken, since the next command of the pipe may apply it.
func filter(cmd *cobra.Command, outcome *fix.Outcome) error {
	if err := checkInputs(outcome.Environments, outcome.Gaps); err != nil {
		return err
	}
	if err := printStdin(cmd.OutOrStdout(), outcome.Environments); err != nil {
		return err
	}
	return show(cmd.ErrOrStderr(), func(t *report.Terminal) { t.Attempts(outcome, true) })
}

func printAndSave(cmd *cobra.Command, outcome *fix.Outcome, write bool) error {
	if err := show(cmd.OutOrStdout(), func(t *report.Terminal) { t.Diffs(outcome.Changes) }); err != nil {
		return err
	}
	if write {
		save(outcome)
	}
	if err := show(cmd.ErrOrStderr(), func(t *report.Terminal) { t.Attempts(outcome, write) }); err != nil {
		return err
	}
	broken := checkInputs(outcome.Environments, outcome.Gaps)
	return errors.Join(append(outcome.Failures, broken)...)
}

// save writes what it can, and marks the fixes in other files as not made.
func save(outcome *fix.Outcome) {
	for _, change := range outcome.Changes {
		if err := files.Save(change.Path, change.Before, change.After); err != nil {
			outcome.Withdraw(change, err)
		}
	}
}

// printStdin writes the standard input, which is the only install of each environment, with any fixes made.
func printStdin(out io.Writer, environments []*engine.Environment) error {
	file, ok := environments[0].Installs[0].Content.(*files.File)
	if !ok {
		return errors.New("the standard input holds no manifests")
	}
	content, err := file.Bytes()
	if err != nil {
		return err
	}
	_, err = out.Write(content)
	return err
}
