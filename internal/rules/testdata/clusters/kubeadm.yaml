apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: control, labels: {kubernetes.io/hostname: control, kubernetes.io/os: linux, kubernetes.io/arch: amd64, node-role.kubernetes.io/control-plane: ""}},
   spec: {providerID: "", taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]},
   status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, nodeInfo: {osImage: Ubuntu, containerRuntimeVersion: "containerd://1.7.24"}}}
- {apiVersion: v1, kind: Node, metadata: {name: worker-1, labels: {kubernetes.io/hostname: worker-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64}},
   spec: {providerID: "", taints: []},
   status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, nodeInfo: {osImage: Ubuntu, containerRuntimeVersion: "containerd://1.7.24"}}}
- {apiVersion: v1, kind: Node, metadata: {name: worker-2, labels: {kubernetes.io/hostname: worker-2, kubernetes.io/os: linux, kubernetes.io/arch: amd64}},
   spec: {providerID: "", taints: []},
   status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, nodeInfo: {osImage: Ubuntu, containerRuntimeVersion: "containerd://1.7.24"}}}
