# case: the namespace is restricted
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec: # want: error placement/pod-security runAsNonRoot
      containers: [{name: main, image: app}]
---
{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}
# case: Talos enforces baseline
# platform: talos
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true # want: warning placement/pod-security
      containers: [{name: main, image: app}]
# case: a label lifts that
# platform: talos
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      containers: [{name: main, image: app}]
---
{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: privileged}}}
# case: an operator may set what is missing, but not undo what is written
apiVersion: v1
kind: Namespace
metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}
---
apiVersion: kibana.k8s.elastic.co/v1
kind: Kibana
metadata: {name: quiet}
spec: {podTemplate: {spec: {containers: [{name: kibana}]}}}
---
apiVersion: kibana.k8s.elastic.co/v1
kind: Kibana
metadata: {name: privileged}
spec:
  podTemplate:
    spec:
      initContainers:
        - {name: sysctl, securityContext: {privileged: true}} # want: error placement/pod-security privileged
# case: a RunnerSet's docker container, unless it is turned off
apiVersion: v1
kind: Namespace
metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerSet
metadata: {name: inside}
spec:
  dockerdWithinRunnerContainer: true # want: error placement/pod-security container "runner"
---
apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerSet
metadata: {name: beside}
spec: # want: error placement/pod-security the operator adds this itself; see spec.dockerEnabled
  repository: example/app
---
apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerSet
metadata: {name: without}
spec: {dockerEnabled: false}
---
apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerSet
metadata: {name: rootless}
spec: {template: {spec: {containers: [{name: docker, securityContext: {runAsUser: 1000}}]}}}
# case: the listener runs in the controller's namespace
apiVersion: v1
kind: Namespace
metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata: {name: linux}
spec:
  listenerTemplate: {spec: {hostNetwork: true, containers: [{name: listener}]}}
  template: {spec: {containers: [{name: runner, image: app}]}}
# case: a HelmChart's security context replaces that of its Job
apiVersion: v1
kind: Namespace
metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}
---
apiVersion: helm.cattle.io/v1
kind: HelmChart
metadata: {name: web}
spec:
  chart: oci://example.com/web
  podSecurityContext: {fsGroup: 1000} # want: error placement/pod-security runAsNonRoot
