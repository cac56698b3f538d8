//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

func write(path, text string) string {
	must(os.MkdirAll(filepath.Dir(path), 0o750))
	must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// nodes are in three zones and twenty groups, every fifth of which is tainted.
func nodes(n int) string {
	var text strings.Builder
	text.WriteString("apiVersion: v1\nkind: List\nitems:\n")
	for i := range n {
		taints := "[]"
		if i%5 == 4 {
			taints = "[{key: dedicated, value: batch, effect: NoSchedule}]"
		}
		fmt.Fprintf(&text, `- apiVersion: v1
  kind: Node
  metadata:
    name: node-%[1]d
    labels:
      kubernetes.io/hostname: node-%[1]d
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      topology.kubernetes.io/zone: zone-%[2]d
      eks.amazonaws.com/nodegroup: group-%[3]d
  spec:
    providerID: aws:///zone-%[2]d/i-%[1]d
    taints: %[4]s
  status:
    allocatable: {cpu: %[5]dm, memory: %[6]dKi, pods: "110"}
    conditions: [{type: Ready, status: "True"}]
    nodeInfo: {osImage: Amazon Linux 2023, kubeletVersion: v1.34.1-eks-1, containerRuntimeVersion: "containerd://2.1.4"}
`, i, i%3, i%20, taints, 3920+i%4*4000, 15_000_000+i%4*16_000_000+i%7*4)
	}
	return text.String()
}

// workloads differ in their requests, selectors and mounts. Some are pinned to a node, and one in fifty has a fault.
func workloads(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		kind, selector, volume := "Deployment", fmt.Sprintf("eks.amazonaws.com/nodegroup: group-%d", i%4), "emptyDir: {}"
		switch {
		case i%50 == 7:
			selector = fmt.Sprintf("team: missing-%d", i)
		case i%50 == 9:
			kind, selector, volume = "DaemonSet", "kubernetes.io/os: linux", fmt.Sprintf("hostPath: {path: /var/lib/app-%d, type: DirectoryOrCreate}", i)
		case i%100 == 20:
			selector = fmt.Sprintf("kubernetes.io/hostname: node-%d", i/20*5)
		}
		fmt.Fprintf(&text, `---
apiVersion: apps/v1
kind: %[2]s
metadata:
  name: app-%[1]d
  namespace: team-%[3]d
spec:
  selector:
    matchLabels: {app: app-%[1]d}
  template:
    metadata:
      labels: {app: app-%[1]d}
    spec:
      nodeSelector: {%[4]s}
      containers:
        - name: main
          image: registry.example.com/app-%[1]d:1
          args: [--port=8080, --data=/data]
          ports: [{name: http, containerPort: 8080}]
          readinessProbe: {httpGet: {path: /ready, port: http}}
          resources:
            requests: {cpu: %[6]dm, memory: %[7]dMi}
          volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, %[5]s}]
`, i, kind, i/25, selector, volume, 10+i%3000, 64+i)
	}
	return text.String()
}

// writeCorpus writes what thirty charts might render.
func writeCorpus(dir string) string {
	for chart := range 30 {
		text := workloads(3*chart, 3*chart+3)
		for i := 3 * chart; i < 3*chart+3; i++ {
			head := func(version, kind string) string {
				return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata:\n  name: app-%d\n  namespace: team-%d\n", version, kind, i, i/25)
			}
			text += head("v1", "ServiceAccount") +
				head("v1", "Service") + fmt.Sprintf("spec:\n  selector: {app: app-%d}\n  ports: [{port: 80, targetPort: http}]\n", i) +
				head("v1", "ConfigMap") + "data:\n  app.conf: |\n" + strings.Repeat("    setting = a value of ordinary length\n", 60) +
				head("rbac.authorization.k8s.io/v1", "Role") + "rules:\n" + strings.Repeat("  - apiGroups: [apps]\n    resources: [deployments]\n    verbs: [get, list, watch]\n", 15)
		}
		write(filepath.Join(dir, fmt.Sprint("chart-", chart, ".yaml")), text)
	}
	return dir
}

var objectName = regexp.MustCompile(`(?m)^(metadata:[ \t]*\n(?:[ #].*\n|\n)*?  name: +["']?)`)

// writeCopies puts a prefix before the name of every object.
func writeCopies(dir string, files []string, n int) (copies []string) {
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(err)
		for i := range n {
			prefix := fmt.Sprintf("c%d-", i)
			copies = append(copies, write(filepath.Join(dir, prefix+filepath.Base(file)), objectName.ReplaceAllString(string(text), "${1}"+prefix)))
		}
	}
	return copies
}
