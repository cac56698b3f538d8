# case: only root may read the key
apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  securityContext: {runAsUser: 1000}
  containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, secret: {secretName: key, defaultMode: 0400}}] # want: warning ownership/unreadable-secret mode 0400
# case: fsGroup, or the root group
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  securityContext: {runAsUser: 1000, fsGroup: 1000}
  containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, secret: {secretName: key, defaultMode: 0400}}]
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  securityContext: {runAsUser: 1000}
  containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, secret: {secretName: key, defaultMode: 0440}}]
