// Command nodefit checks whether workloads will really work on a cluster's nodes.
package main

import (
	"os"

	"nodefit.dev/nodefit/internal/cli"
)

func main() { os.Exit(cli.Main()) }
