// Command nodefit-operator runs the NodeGate and VolumePool controllers.
package main

import (
	"os"

	"nodefit.dev/nodefit/internal/operator"
)

func main() { os.Exit(operator.Main()) }
