# A sample of format v1. Every later release must read it unchanged.
apiVersion: nodefit.dev/v1
context: sample
covers:
- Node
- StorageClass
- Pod
kind: Snapshot
takenAt: "2026-12-25T08:00:00Z"
unreadable:
- RuntimeClass
---
apiVersion: v1
kind: Node
metadata:
  labels:
    kubernetes.io/os: linux
  name: worker
spec:
  taints:
  - effect: NoSchedule
    key: dedicated
status:
  allocatable:
    cpu: "4"
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: default
spec:
  containers:
  - command:
    - sh
    - -c
    - |-
      set -e
      ! login
      chown 1000 /data
    image: web
    name: main
status:
  phase: Pending
---
apiVersion: nodefit.dev/v1
kind: SnapshotEnd
