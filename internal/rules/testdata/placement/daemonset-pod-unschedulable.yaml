# case: one node is too small
# nodes: eks
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}] # want: error placement/daemonset-pod-unschedulable on [small]
# cluster:
{apiVersion: v1, kind: Node, metadata: {name: small, labels: {kubernetes.io/os: linux}}, status: {allocatable: {cpu: 1}}}
# case: a Deployment simply goes elsewhere
# nodes: eks
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec:
      containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]
# cluster:
{apiVersion: v1, kind: Node, metadata: {name: small, labels: {kubernetes.io/os: linux}}, status: {allocatable: {cpu: 1}}}
