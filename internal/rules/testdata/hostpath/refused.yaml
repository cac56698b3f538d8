# case: Autopilot refuses Docker's directory
# platform: gke-autopilot
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /logs, readOnly: true}]}]
      volumes: [{name: data, hostPath: {path: /var/lib/docker/containers}}] # want: error hostpath/refused
# case: Fargate has no host
# platform: eks-fargate
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app: api}}
    spec:
      containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, hostPath: {path: /var/lib/api}}] # want: error hostpath/refused
# case: Autopilot allows reading logs
# platform: gke-autopilot
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /logs, readOnly: true}]}]
      volumes: [{name: data, hostPath: {path: /var/log/pods}}]
