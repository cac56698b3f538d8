- id: nodefit
  name: nodefit
  description: Check that workloads fit their nodes, as .nodefit.yaml describes.
  entry: nodefit check
  language: golang
  # All inputs are installed together, so a changed file cannot be judged alone.
  pass_filenames: false
  files: \.(ya?ml|json|tpl)$
