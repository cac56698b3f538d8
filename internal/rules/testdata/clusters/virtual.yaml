apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: aci, labels: {kubernetes.io/hostname: aci, kubernetes.io/os: linux, type: virtual-kubelet}},
   spec: {providerID: "", taints: [{key: virtual-kubelet.io/provider, value: azure, effect: NoSchedule}]},
   status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}, nodeInfo: {osImage: "", containerRuntimeVersion: "containerd://1.7.24"}}}
