# case: tolerations one level too high
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  tolerations: [{key: dedicated}] # want: warning placement/misplaced-setting move it to spec.template.spec.tolerations
  template:
    metadata: {labels: {app: api}}
    spec:
      containers: [{name: main, image: app}]
# case: a HelmChart has no such field
apiVersion: helm.cattle.io/v1
kind: HelmChart
metadata: {name: app}
spec:
  chart: app
  nodeSelector: {a: b} # want: warning placement/misplaced-setting spec.bootstrap
# case: the checker's selector does not narrow its DaemonSet
# nodes: eks
apiVersion: comcast.github.io/v1
kind: KuberhealthyCheck
metadata: {name: daemonset}
spec:
  podSpec:
    nodeSelector: {topology.kubernetes.io/zone: a} # want: warning placement/misplaced-setting on [worker-b]
    containers: [{name: main, image: kuberhealthy/daemonset-check}]
# case: other unknown fields are not about nodes
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec:
      futureField: true
      tolerations: [{key: a}]
      containers: [{name: main, image: app}]
# case: a misplaced toleration explains the taint that it is for
# nodes: kubeadm
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}] # want: warning placement/misplaced-setting
  template:
    metadata: {labels: {app: agent}}
    spec:
      nodeSelector: {node-role.kubernetes.io/control-plane: ""}
      containers: [{name: main, image: app}]
# case: a misplaced toleration does not hide another taint
# nodes: kubeadm
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  tolerations: [{key: dedicated, operator: Exists}] # want: warning placement/misplaced-setting
  template:
    metadata: {labels: {app: agent}}
    spec: # want: warning placement/fits-no-node
      nodeSelector: {node-role.kubernetes.io/control-plane: ""}
      containers: [{name: main, image: app}]
# case: a setting where the operator does not read it
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: orders}
spec:
  nodeSelector: {pool: db} # want: warning placement/misplaced-setting move it to spec.affinity.nodeSelector
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata: {name: brokers}
spec:
  template:
    pod:
      nodeSelector: {pool: kafka} # want: warning placement/misplaced-setting knows no field of a KafkaNodePool
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  tolerations: [{operator: Exists}] # want: warning placement/misplaced-setting move it to spec.template.spec.tolerations
  template: {spec: {containers: [{name: main, image: app}]}}
