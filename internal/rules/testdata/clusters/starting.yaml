apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: server, labels: {kubernetes.io/hostname: server, kubernetes.io/os: linux, kubernetes.io/arch: amd64, node-role.kubernetes.io/control-plane: "true"}},
   spec: {providerID: "", taints: [{key: node.cloudprovider.kubernetes.io/uninitialized, value: "true", effect: NoSchedule}, {key: node.kubernetes.io/not-ready, effect: NoSchedule}]},
   status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, nodeInfo: {osImage: Ubuntu, containerRuntimeVersion: "containerd://1.7.24"}}}
