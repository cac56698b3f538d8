apiVersion: nodefit.dev/v1
kind: Facts
kinds:
  - name: Database.example.com
    resource: databases
    pods:
      - at: shards[]
        unless: {^.paused: ["true"]}
        part: shard
        namedBy: name
        actsAs: StatefulSet
        replicas: [members]
        complete: [scheduling]
        unread: [^.podPatch]
        labels: {example.com/database: $.metadata.name}
        fields:
          - {path: ^.placement, keys: [nodeSelector, tolerations], as: spec}
          - {keys: [tolerations], as: spec, merge: append}
          - {path: memory, as: "spec.containers[db].resources.requests.memory"}
          - {as: spec.hostNetwork, value: true, path: exposed, when: {exposed: ["true"]}}
        claims:
          - at: disk
            name: data
            fields:
              - {path: size, as: spec.resources.requests.storage}
              - {path: class, as: spec.storageClassName}
  - name: Prometheus.monitoring.coreos.com
    resource: ""
