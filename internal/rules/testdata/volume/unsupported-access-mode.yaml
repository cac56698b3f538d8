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
