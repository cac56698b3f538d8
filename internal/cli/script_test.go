package cli

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"nodefit.dev/nodefit/test/remote"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"nodefit": func() { os.Exit(Main()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true, UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: remote.Setup,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "serve": remote.Serve},
	})
}

// exits runs nodefit and checks its exact exit code: exits 2 check missing.yaml.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec("nodefit", args[1:]...); err != nil {
		got = err.Error()
	}
	if want := "exit status " + args[0]; got != want {
		ts.Fatalf("got %s, want %s", got, want)
	}
}
