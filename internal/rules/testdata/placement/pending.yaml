# case: the taint is named, once for all pods of an operator's resource
# nodes: starting
# audit: true
apiVersion: v1
kind: Pod
metadata: {name: db-0, ownerReferences: [{apiVersion: db.example.com/v1, kind: Database, name: db, uid: "1", controller: true}]}
spec:
  tolerations: # want: error placement/pending start-up taint node.kubernetes.io/not-ready:NoSchedule is not tolerated
    - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists}
  containers: [{name: main, image: db}]
status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}
---
apiVersion: v1
kind: Pod
metadata: {name: db-1, ownerReferences: [{apiVersion: db.example.com/v1, kind: Database, name: db, uid: "1", controller: true}]}
spec: {containers: [{name: main, image: db}]}
status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}
# case: full nodes are left to the scheduler's words
# nodes: eks
# audit: true
apiVersion: v1
kind: Pod
metadata: {name: web}
spec: # want: warning placement/pending 2 Insufficient cpu
  containers: [{name: main, image: web}]
status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: 2 Insufficient cpu}]}
# case: a gated pod is not stuck
# nodes: eks
# audit: true
apiVersion: v1
kind: Pod
metadata: {name: web}
spec: {containers: [{name: main, image: web}]}
status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: SchedulingGated}]}
