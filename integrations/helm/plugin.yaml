apiVersion: v1
type: postrenderer/v1
name: nodefit
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: nodefit
      args: [post-render]
