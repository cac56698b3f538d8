# One chart on two clusters, each with its own values file.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: log-agent
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - list:
        elements:
          - cluster: staging
          - cluster: production
  template:
    metadata:
      name: log-agent-{{ .cluster }}
    spec:
      project: default
      source:
        repoURL: https://git.example.com/platform.git
        path: charts/log-agent
        helm:
          releaseName: log-agent
          valueFiles:
            - /values/{{ .cluster }}.yaml
      destination:
        name: "{{ .cluster }}"
        namespace: logging
