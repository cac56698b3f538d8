# Samples of v1alpha1 with every field. Every later release must accept them unchanged.
apiVersion: nodefit.dev/v1alpha1
kind: NodeGate
metadata: {name: ebs}
spec:
  nodeSelector:
    matchLabels: {pool: ci}
    matchExpressions: [{key: example.com/spot, operator: NotIn, values: ["true"]}]
  taint: {key: readiness.k8s.io/ebs, value: waiting, effect: NoSchedule}
  require:
    csiDrivers: [ebs.csi.aws.com]
    providerID: true
    daemonSets: [{namespace: kube-system, name: ebs-csi-node}]
    conditions: [{type: Ready, status: "True"}]
  timeout: 10m
  onTimeout: Hold
  dryRun: true
  inject: true
---
apiVersion: nodefit.dev/v1alpha1
kind: VolumePool
metadata: {name: docker-cache}
spec:
  storageClassName: docker-cache
  namespaces: [ci, nightly]
  shareAcrossNamespaces: true
  adopt: true
  trim: {maxIdle: 10, idleFor: 24h, perMinute: 5, preview: true}
  maxVolumes: 50
  maxWait: 30s
  emptyZones: true
