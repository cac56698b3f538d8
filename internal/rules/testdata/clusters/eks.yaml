apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: worker-a, labels: {kubernetes.io/hostname: worker-a, kubernetes.io/os: linux, kubernetes.io/arch: amd64, eks.amazonaws.com/nodegroup: general, topology.kubernetes.io/zone: a}},
   spec: {providerID: "aws:///a/i-1", taints: []},
   status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, nodeInfo: {osImage: Amazon Linux 2023, containerRuntimeVersion: "containerd://1.7.24"}}}
- {apiVersion: v1, kind: Node, metadata: {name: worker-b, labels: {kubernetes.io/hostname: worker-b, kubernetes.io/os: linux, kubernetes.io/arch: amd64, eks.amazonaws.com/nodegroup: general, topology.kubernetes.io/zone: b}},
   spec: {providerID: "aws:///b/i-1", taints: []},
   status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, nodeInfo: {osImage: Amazon Linux 2023, containerRuntimeVersion: "containerd://1.7.24"}}}
