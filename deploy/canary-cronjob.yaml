# Runs the canary every 15 minutes, for clusters without Kuberhealthy. Alert on failed Jobs.
# Replace NODEFIT_IMAGE with the image that make image pushed.
apiVersion: v1
kind: Namespace
metadata:
  name: nodefit-canary
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: canary, namespace: nodefit-canary}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: canary, namespace: nodefit-canary}
rules:
  - {apiGroups: [apps], resources: [daemonsets], verbs: [create, list, patch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [create, list, watch, deletecollection]}
  - {apiGroups: [""], resources: [events], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: canary, namespace: nodefit-canary}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: canary}
subjects: [{kind: ServiceAccount, name: canary, namespace: nodefit-canary}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: nodefit-canary}
rules: [{apiGroups: [""], resources: [nodes], verbs: [list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: nodefit-canary}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: nodefit-canary}
subjects: [{kind: ServiceAccount, name: canary, namespace: nodefit-canary}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: canary, namespace: nodefit-canary}
spec:
  schedule: "*/15 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          serviceAccountName: canary
          nodeSelector: {kubernetes.io/os: linux}
          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: canary
              image: NODEFIT_IMAGE
              args: [canary]
              securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
