# case: a blanket toleration reaches Fargate and virtual kubelets
# nodes: eks fargate virtual
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    spec:
      tolerations:
        - operator: Exists # want: error placement/daemonset-on-virtual-node on [aci fargate-1]
      containers: [{name: main, image: agent}]
# case: one term that lacks the exclusion is enough
# nodes: eks fargate
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    spec:
      tolerations:
        - {operator: Exists, effect: NoSchedule} # want: error placement/daemonset-on-virtual-node
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]
              - matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]
      containers: [{name: main, image: agent}]
# case: Kuberhealthy v3 makes such a DaemonSet
# nodes: eks fargate
apiVersion: kuberhealthy.github.io/v2
kind: HealthCheck
metadata: {name: daemonset}
spec:
  podSpec:
    spec:
      containers:
        - name: main
          image: kuberhealthy/daemonset-check:v1 # want: error placement/daemonset-on-virtual-node ALLOWED_TAINTS=eks.amazonaws.com/compute-type:NoSchedule
# case: the check spares a listed taint, and a plain DaemonSet tolerates none
# nodes: eks fargate
apiVersion: comcast.github.io/v1
kind: KuberhealthyCheck
metadata: {name: daemonset}
spec:
  podSpec:
    containers:
      - {name: main, image: kuberhealthy/daemonset-check, env: [{name: ALLOWED_TAINTS, value: "eks.amazonaws.com/compute-type:NoSchedule"}]}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {template: {spec: {containers: [{name: main, image: agent}]}}}}
# case: without virtual nodes the toleration is harmless
# nodes: eks
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {template: {spec: {tolerations: [{operator: Exists}], containers: [{name: main, image: agent}]}}}}
# case: a variable from a ConfigMap is unknown, and gets no fix
# nodes: eks fargate
apiVersion: comcast.github.io/v1
kind: KuberhealthyCheck
metadata: {name: daemonset}
spec:
  podSpec:
    containers:
      - name: main
        image: kuberhealthy/daemonset-check:v3.3.0 # want: warning placement/daemonset-on-virtual-node cannot see
        envFrom: [{configMapRef: {name: check}}]
