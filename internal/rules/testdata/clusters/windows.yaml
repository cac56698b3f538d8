apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: windows-1, labels: {kubernetes.io/hostname: windows-1, kubernetes.io/os: windows, kubernetes.io/arch: amd64}},
   spec: {providerID: "aws:///a/i-2", taints: []},
   status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, nodeInfo: {osImage: Windows Server 2022, containerRuntimeVersion: "containerd://1.7.24"}}}
