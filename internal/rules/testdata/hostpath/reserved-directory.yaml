# case: data in GKE's FlexVolume directory is one finding for the whole install
# platform: gke-cos
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: worker, namespace: ci, labels: {release: agent}}
spec:
  template:
    spec:
      containers:
        - name: main
          image: worker
          env: [{name: HOME, value: /home/kubernetes/flexvolume/agent}]
          volumeMounts: [{name: data, mountPath: /home/kubernetes/flexvolume/agent}]
      volumes:
        - name: data
          hostPath:
            path: /home/kubernetes/flexvolume/agent # want: warning hostpath/reserved-directory use /home/kubernetes/bin/ci/agent
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: controller, namespace: ci, labels: {release: agent}}
spec:
  template:
    spec:
      containers: [{name: main, image: controller, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, hostPath: {path: /home/kubernetes/flexvolume/agent}}]
# case: each platform has its own FlexVolume directory
# platform: aks
apiVersion: v1
kind: Pod
metadata: {name: cache}
spec:
  containers: [{name: main, image: cache, volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]}]
  volumes:
    - {name: a, hostPath: {path: /home/kubernetes/flexvolume/cache}}
    - {name: b, hostPath: {path: /etc/kubernetes/volumeplugins/cache/}} # want: warning hostpath/reserved-directory
# case: a driver installer and a reader are normal
# platform: gke-cos
apiVersion: v1
kind: Pod
metadata: {name: installer}
spec:
  containers:
    - {name: main, image: installer, volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}, {name: c, mountPath: /c, readOnly: true}]}
  volumes:
    - {name: a, hostPath: {path: /home/kubernetes/flexvolume}}
    - {name: b, hostPath: {path: /home/kubernetes/flexvolume/vendor~driver}}
    - {name: c, hostPath: {path: /home/kubernetes/flexvolume/other}}
