name: nodefit
description: Check that Kubernetes workloads fit their nodes, and annotate the pull request.
inputs:
  args:
    description: Arguments of nodefit check, one on each line. Without any, .nodefit.yaml decides.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - shell: bash
      env:
        NODEFIT_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/integrations/github-action"'
