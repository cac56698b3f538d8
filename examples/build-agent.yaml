# A CI agent that keeps its cache where the GKE kubelet looks for FlexVolume drivers.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: build-agent
  namespace: ci
spec:
  selector:
    matchLabels: {app: build-agent}
  template:
    metadata:
      labels: {app: build-agent}
    spec:
      containers:
        - name: agent
          image: example.com/build-agent:1.0
          volumeMounts:
            - {name: cache, mountPath: /cache}
      volumes:
        - name: cache
          hostPath:
            path: /home/kubernetes/flexvolume/agent
            type: DirectoryOrCreate
