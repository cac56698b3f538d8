package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"nodefit.dev/nodefit/internal/live"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/words"
)

func newSnapshot() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot",
		Short: "Print a description of the cluster for --cluster",
		Long: `Print a description of the cluster for --cluster, so that CI needs no credentials.

It holds no Secret or ConfigMap, and of variables, arguments and annotations only the few that a
rule reads.`,
		Example: "  nodefit snapshot --context prod > prod.yaml",
		Args:    cobra.NoArgs,
	}
	var options live.Options
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&options.NoWorkloads, "no-workloads", false, "leave out what runs in the cluster")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", defaultReadTimeout, "how long to wait for the cluster")
	facts := cmd.Flags().StringArray("facts", nil, "`file` of facts whose annotations and variables are kept too")
	kube := addKubeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cluster, err := kube.connect()
		if err != nil {
			return err
		}
		if options.Facts, err = platform.Load(*facts...); err != nil {
			return err
		}
		taken, err := cluster.snapshot(cmd, options)
		if err != nil {
			return err
		}
		if len(taken.Unreadable) > 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "nodefit: the cluster refused to list %s; checks will take them as unknown\n", words.List(taken.Unreadable))
		}
		return taken.Write(cmd.OutOrStdout())
	}
	return cmd
}
