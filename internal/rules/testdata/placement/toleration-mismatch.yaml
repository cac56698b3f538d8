# case: the old key misses the control plane
# nodes: kubeadm
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  template:
    metadata: {labels: {app: logs}}
    spec:
      tolerations: [{key: node-role.kubernetes.io/master, effect: NoSchedule}] # want: warning placement/toleration-mismatch on [control]
      containers: [{name: main, image: app}]
# case: no toleration, or both keys
# nodes: kubeadm
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  template:
    metadata: {labels: {app: logs}}
    spec:
      tolerations: [{key: node-role.kubernetes.io/master}, {key: node-role.kubernetes.io/control-plane}]
      containers: [{name: main, image: app}]
# case: another team's pool is not a slip
# nodes: eks
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  template:
    metadata: {labels: {app: logs}}
    spec:
      tolerations: [{key: team, value: a}]
      containers: [{name: main, image: app}]
# cluster:
{apiVersion: v1, kind: Node, metadata: {name: b, labels: {kubernetes.io/os: linux}}, spec: {taints: [{key: team, value: b, effect: NoSchedule}]}}
