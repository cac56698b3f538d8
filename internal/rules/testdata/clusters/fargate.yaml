apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: fargate-1, labels: {kubernetes.io/hostname: fargate-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64, eks.amazonaws.com/compute-type: fargate}},
   spec: {providerID: "aws:///a/f", taints: [{key: eks.amazonaws.com/compute-type, value: fargate, effect: NoSchedule}]},
   status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, nodeInfo: {osImage: Amazon Linux 2, containerRuntimeVersion: "containerd://1.7.24"}}}
