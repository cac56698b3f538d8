{{- range $name, $event := dict "migrate" "pre-install,pre-upgrade" "smoke" "test" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  annotations: {helm.sh/hook: {{ quote $event }}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: example.com/web:1}]
{{- end }}
