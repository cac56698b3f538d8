apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels:
      app: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}
    spec:
      containers:
        - name: agent
          image: registry.example.com/log-agent:1.0
          volumeMounts:
            - name: buffer
              mountPath: /buffer
      volumes:
        - name: buffer
          hostPath:
            path: {{ .Values.bufferDir }}
            type: DirectoryOrCreate
