# case: the handler's name in place of the class's
# nodes: eks
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec:
      runtimeClassName: runsc # want: error placement/missing-runtimeclass handler of RuntimeClass gvisor
      containers: [{name: main, image: app}]
# cluster:
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: gvisor}, handler: runsc}
# case: a node lacks the handler
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec:
      runtimeClassName: gvisor # want: error placement/missing-runtimeclass no handler runsc
      containers: [{name: main, image: app}]
# cluster:
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: gvisor}, handler: runsc}
---
{apiVersion: v1, kind: Node, metadata: {name: plain, labels: {kubernetes.io/os: linux}}, status: {runtimeHandlers: [{name: runc}]}}
# case: the target does not list classes
# nodes: eks
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec:
      runtimeClassName: nvidia
      containers: [{name: main, image: app}]
