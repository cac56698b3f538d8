apiVersion: v1
kind: Namespace
metadata:
  name: ci
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: agent
  namespace: ci
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts/agent
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
  values:
    cluster: ${CLUSTER}
