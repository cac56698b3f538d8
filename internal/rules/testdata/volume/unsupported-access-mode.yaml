# case: a disk cannot be shared
# platform: aks
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {storageClassName: managed-csi, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}} # want: error volume/unsupported-access-mode ReadWriteMany
# case: a file share, or a raw device
# platform: aks
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {storageClassName: azurefile-csi, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: raw}
spec: {volumeMode: Block, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
# case: a RunnerSet's work volume, which only the kubernetes mode has
# platform: eks-al2023
apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerSet
metadata: {name: hooks}
spec:
  containerMode: kubernetes
  workVolumeClaimTemplate:
    storageClassName: gp2
    accessModes: [ReadWriteMany] # want: error volume/unsupported-access-mode claim work
---
apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerSet
metadata: {name: docker}
spec:
  workVolumeClaimTemplate: {storageClassName: gp2, accessModes: [ReadWriteMany]}
