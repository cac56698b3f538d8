# case: a directory under /opt on Container-Optimized OS
# platform: gke-cos
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, hostPath: {path: /opt/agent, type: DirectoryOrCreate}}] # want: error hostpath/read-only use /home/kubernetes/bin/default/agent
# case: a program is installed through the root mount
# platform: eks-bottlerocket
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app, command: [cp, /tool, /data/usr/bin/tool], volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, hostPath: {path: /}}] # want: error hostpath/read-only writes /usr/bin/tool
# case: SELinux guards Bottlerocket's /etc
# platform: eks-bottlerocket
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, hostPath: {path: /etc/agent}}] # want: warning hostpath/read-only SELinux
# case: the node's own files are there to be read
# platform: gke-cos
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, hostPath: {path: /lib/modules}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, hostPath: {path: /var/log}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: exporter}
spec:
  template:
    metadata: {labels: {app: exporter}}
    spec:
      containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, hostPath: {path: /proc}}]
# case: the root is writable elsewhere
# platform: eks-al2023
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, hostPath: {path: /opt/agent}}]
# case: no directory is executable on both, but plain data needs none
# platform: gke-cos talos
apiVersion: v1
kind: Pod
metadata: {name: store, namespace: kube-system}
spec:
  containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, hostPath: {path: /data}}] # want: error hostpath/read-only use /var/lib/kube-system/store, which is writable, unreserved
