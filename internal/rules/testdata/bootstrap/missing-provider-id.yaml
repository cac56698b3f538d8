# case: the nodes joined before the cloud controller
# nodes: kubeadm
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer}} # want: warning bootstrap/missing-provider-id on [control worker-1 worker-2]
# cluster:
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: ccm}
spec:
  template:
    metadata: {labels: {app: ccm}}
    spec:
      hostNetwork: true
      tolerations: [{operator: Exists}]
      containers: [{name: main, image: provider-aws/cloud-controller-manager}]
# case: the nodes have one
# nodes: eks
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: ccm}
spec:
  template:
    metadata: {labels: {app: ccm}}
    spec:
      hostNetwork: true
      tolerations: [{operator: Exists}]
      containers: [{name: main, image: provider-aws/cloud-controller-manager}]
# case: the nodes are about to get one
# nodes: starting
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: ccm}
spec:
  template:
    metadata: {labels: {app: ccm}}
    spec:
      hostNetwork: true
      tolerations: [{operator: Exists}]
      containers: [{name: main, image: provider-aws/cloud-controller-manager}]
