# case: a blanket toleration
# nodes: eks virtual
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec:
      tolerations: [{operator: Exists}] # want: warning placement/pod-on-virtual-node on [aci]
      containers: [{name: main, image: app}]
# case: a pod that asks for it, and Fargate, which takes no strays
# nodes: eks virtual fargate
apiVersion: apps/v1
kind: Deployment
metadata: {name: burst}
spec:
  template:
    metadata: {labels: {app: burst}}
    spec:
      tolerations: [{key: virtual-kubelet.io/provider, operator: Exists}]
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec:
      containers: [{name: main, image: app}]
