apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: agent
  namespace: ci
spec:
  values:
    # This worked on the Ubuntu nodes of the old cluster.
    dataDir: /srv/agent
