# case: the replicas fill the nodes
# nodes: kubeadm
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  replicas: 2
  template:
    metadata: {labels: {app: db}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}} # want: warning placement/rollout-blocked
      containers: [{name: main, image: app}]
# case: a pinned pod holds its host port
# platform: k3s
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  template:
    metadata: {labels: {app: db}}
    spec:
      nodeSelector: {kubernetes.io/hostname: edge}
      containers: [{name: main, image: app, ports: [{containerPort: 9100, hostPort: 9100}]}] # want: warning placement/rollout-blocked
# case: a surging DaemonSet holds its host port
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: proxy}
spec:
  updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  template:
    metadata: {labels: {app: proxy}}
    spec:
      containers: [{name: main, image: app, ports: [{containerPort: 9100, hostPort: 9100}]}] # want: warning placement/rollout-blocked
# case: a spare node
# nodes: kubeadm
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  template:
    metadata: {labels: {app: db}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
      containers: [{name: main, image: app}]
# case: revisions that do not repel each other
# nodes: kubeadm
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  replicas: 2
  template:
    metadata: {labels: {app: db}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}, matchLabelKeys: [pod-template-hash]}
      containers: [{name: main, image: app}]
