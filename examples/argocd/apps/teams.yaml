# An Application for each team's folder of plain manifests.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: teams
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - git:
        repoURL: https://git.example.com/platform.git
        revision: HEAD
        directories:
          - path: teams/*
  template:
    metadata:
      name: "{{ .path.basename }}"
    spec:
      project: default
      source:
        repoURL: https://git.example.com/platform.git
        path: "{{ .path.path }}"
      destination:
        name: production
        namespace: "{{ .path.basename }}"
