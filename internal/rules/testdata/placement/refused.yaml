# case: Autopilot refuses privileges
# platform: gke-autopilot
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostPID: true # want: error placement/refused hostPID and capability SYS_ADMIN
      containers: [{name: main, image: app, securityContext: {capabilities: {add: [SYS_PTRACE, SYS_ADMIN]}}}]
# case: Fargate runs no DaemonSets
# platform: eks-fargate
apiVersion: apps/v1
kind: DaemonSet # want: warning placement/refused
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers: [{name: main, image: app}]
# case: OpenShift needs a grant
# platform: openshift
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true # want: warning placement/refused
      containers: [{name: main, image: app}]
# case: the inputs grant it
# platform: openshift
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      serviceAccountName: agent
      containers: [{name: main, image: app}]
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: agent}, roleRef: {name: "system:openshift:scc:privileged"}, subjects: [{kind: ServiceAccount, name: agent}]}
# case: beside Fargate, the pod goes to ordinary nodes
# nodes: eks fargate
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec:
      hostNetwork: true
      containers: [{name: main, image: app}]
# case: one missing grant is one finding
# platform: openshift
apiVersion: v1
kind: Pod
metadata: {name: agent}
spec:
  hostPID: true # want: warning placement/refused hostPID, host path /proc and /sys
  securityContext: {runAsUser: 0}
  containers: [{name: main, image: app}]
  volumes: [{name: a, hostPath: {path: /proc}}, {name: b, hostPath: {path: /sys}}]
