# case: a DaemonSet that tolerates a taint does not lift it
# nodes: eks
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general}
spec:
  template:
    spec:
      startupTaints: [{key: example.com/cold, effect: NoSchedule}] # want: warning bootstrap/taint-never-lifted
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: warmer}
spec:
  template:
    metadata: {labels: {app: warmer}}
    spec:
      tolerations: [{operator: Exists}]
      containers: [{name: main, image: app}]
# cluster:
apiVersion: apps/v1
kind: Deployment
metadata: {name: coredns}
spec:
  template:
    metadata: {labels: {app: coredns}}
    spec:
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: proxy}
spec:
  template:
    metadata: {labels: {app: proxy}}
    spec:
      containers: [{name: main, image: app}]
# case: without the running workloads it is a note
# nodes: eks
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general}
spec:
  template:
    spec:
      startupTaints: [{key: example.com/cold, effect: NoSchedule}] # want: info bootstrap/taint-never-lifted
# case: the lifter does not tolerate the pool
# nodes: eks
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general}
spec:
  template:
    spec:
      startupTaints: [{key: ebs.csi.aws.com/agent-not-ready, effect: NoSchedule}]
      taints: [{key: team, value: ci, effect: NoSchedule}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: ebs}
spec:
  template:
    metadata: {labels: {app: ebs}}
    spec:
      tolerations: [{key: ebs.csi.aws.com/agent-not-ready}] # want: error bootstrap/taint-never-lifted tolerate team=ci:NoSchedule
      containers: [{name: main, image: aws-ebs-csi-driver}]
# case: no input supplies the cloud controller
# platform: k3s
# without: cloud-controller
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec: # want: error bootstrap/taint-never-lifted node.cloudprovider.kubernetes.io/uninitialized
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: app}]
# case: an annotation declares the lifter
# nodes: eks
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general}
spec:
  template:
    spec:
      startupTaints: [{key: example.com/cold, effect: NoSchedule}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: warmer, annotations: {nodefit.dev/lifts-taints: example.com/cold}}
spec:
  template:
    metadata: {labels: {app: warmer}}
    spec:
      tolerations: [{operator: Exists}]
      containers: [{name: main, image: app}]
# cluster:
apiVersion: apps/v1
kind: Deployment
metadata: {name: coredns}
spec:
  template:
    metadata: {labels: {app: coredns}}
    spec:
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: proxy}
spec:
  template:
    metadata: {labels: {app: proxy}}
    spec:
      containers: [{name: main, image: app}]
