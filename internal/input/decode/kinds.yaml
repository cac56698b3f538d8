# What is known of the kinds whose pods nodefit does not know. Those that it knows are in model/facts/kinds.yaml.
#
# An entry without kinds covers every kind of its groups that no other entry names. "*.example.com" covers
# example.com and every group below it. The group "" is that of an apiVersion with no slash.
#
# source is the project that defines the kinds. The names were checked against the schemas in datreeio/CRDs-catalog
# at 7b1e26ef, unless the source is marked as unverified. Which of the three lists a kind is in is model-labelled.

# Objects that apply a chart, a folder or a package. what completes "nodefit does not read ...".
# help names no file or object; without it, the advice is to check a running cluster.
install:
  - groups: [helm.toolkit.fluxcd.io]
    kinds: [HelmRelease]
    what: the chart that this HelmRelease installs
    help: "render the chart with the release's values: helm template NAME CHART --values FILE | nodefit check -"
    source: fluxcd/helm-controller
  - groups: [kustomize.toolkit.fluxcd.io]
    kinds: [Kustomization]
    what: the folder that this Kustomization applies
    help: "build it with Flux: flux build kustomization NAME --path DIR --kustomization-file FILE --dry-run | nodefit check -"
    source: fluxcd/kustomize-controller
  - groups: [fluxcd.controlplane.io]
    kinds: [ResourceSet]
    what: the objects that this ResourceSet generates
    help: "build it: flux-operator build resourceset -f FILE | nodefit check -"
    source: controlplaneio-fluxcd/flux-operator
  - groups: [fluxcd.controlplane.io]
    kinds: [FluxInstance]
    what: the controllers that this FluxInstance installs, or the folder that it syncs
    help: "build it: flux-operator build instance -f FILE | nodefit check -"
    source: controlplaneio-fluxcd/flux-operator
  - groups: [argoproj.io]
    kinds: [Application]
    what: the sources that this Application syncs
    help: "ask Argo CD for its manifests: argocd app manifests NAME | nodefit check -"
    source: argoproj/argo-cd
  - groups: [argoproj.io]
    kinds: [ApplicationSet]
    what: the Applications that this ApplicationSet generates
    help: "list them with argocd appset generate FILE, then for each: argocd app manifests NAME | nodefit check -"
    source: argoproj/argo-cd
  - groups: [helm.cattle.io]
    kinds: [HelmChart]
    what: the chart that this HelmChart installs; only its install Job was judged
    help: "render the chart with the object's values: helm template NAME CHART --values FILE | nodefit check -"
    source: k3s-io/helm-controller
  - groups: [helm.k0sproject.io]
    kinds: [Chart]
    what: the chart that this object installs
    help: "render the chart with the object's values: helm template NAME CHART --values FILE | nodefit check -"
    source: k0sproject/k0s
  - groups: [helm.crossplane.io, helm.m.crossplane.io]
    kinds: [Release]
    what: the chart that this object installs
    help: "render the chart with the object's values: helm template NAME CHART --values FILE | nodefit check -"
    source: crossplane-contrib/provider-helm (unverified)
  - groups: [helm.fluxcd.io, flux.weave.works]
    kinds: [HelmRelease]
    what: the chart that this HelmRelease installs
    help: "render the chart with the release's values: helm template NAME CHART --values FILE | nodefit check -"
    source: fluxcd/helm-operator (unverified)
  - groups: [addons.cluster.x-k8s.io]
    kinds: [HelmChartProxy, HelmReleaseProxy]
    what: the chart that this object installs
    help: "render the chart with the object's values: helm template NAME CHART --values FILE | nodefit check -"
    source: kubernetes-sigs/cluster-api-addon-provider-helm
  - groups: [fleet.cattle.io]
    kinds: [HelmOp]
    what: the chart that this object installs
    help: "render the chart with the object's values: helm template NAME CHART --values FILE | nodefit check -"
    source: rancher/fleet (unverified)
  - groups: [fleet.cattle.io]
    kinds: [GitRepo, Bundle, BundleDeployment]
    what: the bundles that this object deploys
    help: "check each of its folders with nodefit check DIR, and each chart with: helm template NAME CHART --values FILE | nodefit check -"
    source: rancher/fleet (unverified)
  - groups: [config.projectsveltos.io]
    kinds: [ClusterProfile, Profile, ClusterPromotion]
    what: the charts and manifests that this profile deploys
    help: "check each of its folders with nodefit check DIR, and each chart with: helm template NAME CHART --values FILE | nodefit check -"
    source: projectsveltos/addon-controller
  - groups: [kappctrl.k14s.io]
    kinds: [App]
    what: what this App fetches and templates
    help: "run its template steps, as in: ytt -f DIR | nodefit check -"
    source: carvel-dev/kapp-controller (unverified)
  - groups: [packaging.carvel.dev]
    kinds: [PackageInstall]
    what: the package that this PackageInstall installs
    help: "pull the package's bundle and run its template steps, as in: ytt -f DIR | nodefit check -"
    source: carvel-dev/kapp-controller (unverified)
  - groups: [template.openshift.io, ""]
    kinds: [Template]
    what: the objects of this Template
    help: "process it: oc process --local -f FILE | nodefit check -"
    source: openshift/api (unverified)
  - groups: [operators.coreos.com]
    kinds: [Subscription, ClusterServiceVersion]
    what: the operator that this object installs
    source: operator-framework/api
  - groups: [olm.operatorframework.io]
    kinds: [ClusterExtension]
    what: the operator that this object installs
    source: operator-framework/operator-controller (unverified)
  - groups: [pkg.crossplane.io]
    kinds: [Provider, Function, Configuration]
    what: the package that this object installs
    source: crossplane/crossplane
  - groups: [addons.cluster.x-k8s.io]
    kinds: [ClusterResourceSet]
    what: the manifests that this ClusterResourceSet applies
    source: kubernetes-sigs/cluster-api
  - groups: [work.open-cluster-management.io]
    kinds: [ManifestWork, ManifestWorkReplicaSet]
    what: the manifests that this object applies
    source: open-cluster-management-io/api
  - groups: [apps.open-cluster-management.io]
    kinds: [Subscription]
    what: the channel that this Subscription applies
    source: open-cluster-management-io/multicloud-operators-subscription (unverified)
  - groups: [configsync.gke.io]
    kinds: [RootSync, RepoSync]
    what: the folder that this object syncs
    help: "check that folder: nodefit check DIR"
    source: GoogleContainerTools/config-sync (unverified)
  - groups: [gitops.kluctl.io]
    kinds: [KluctlDeployment]
    what: the project that this KluctlDeployment deploys
    source: kluctl/kluctl (unverified)
  - groups: [core.oam.dev]
    kinds: [Application]
    what: the components of this Application
    source: kubevela/kubevela (unverified)
  - groups: [packages.eks.amazonaws.com]
    kinds: [Package]
    what: the package that this object installs
    source: aws/eks-anywhere-packages

# Objects whose operator makes pods, even if they name no image.
makePods:
  - groups: [operator.victoriametrics.com]
    kinds: [VMAlert, VMAlertmanager, VMAuth, VMAnomaly, VLogs, VLSingle, VLCluster, VLAgent, VTSingle, VTCluster]
    source: VictoriaMetrics/operator
  - groups: [monitoring.grafana.com]
    kinds: [GrafanaAgent]
    source: grafana/agent
  - groups: [collectors.grafana.com]
    kinds: [Alloy]
    source: grafana/alloy-operator
  - groups: [tempo.grafana.com]
    kinds: [TempoStack, TempoMonolithic]
    source: grafana/tempo-operator
  - groups: [loki.grafana.com]
    kinds: [LokiStack]
    source: grafana/loki (unverified)
  - groups: [opentelemetry.io]
    kinds: [OpAMPBridge, TargetAllocator]
    source: open-telemetry/opentelemetry-operator
  - groups: [jaegertracing.io]
    kinds: [Jaeger]
    source: jaegertracing/jaeger-operator
  - groups: [datadoghq.com]
    kinds: [DatadogAgent]
    source: DataDog/datadog-operator
  - groups: [dynatrace.com]
    kinds: [DynaKube, EdgeConnect]
    source: Dynatrace/dynatrace-operator
  - groups: [logging.banzaicloud.io]
    kinds: [Logging, FluentbitAgent, FluentdConfig, SyslogNGConfig, NodeAgent]
    source: kube-logging/logging-operator
  - groups: [fluentbit.fluent.io]
    kinds: [FluentBit, Collector]
    source: fluent/fluent-operator
  - groups: [fluentd.fluent.io]
    kinds: [Fluentd]
    source: fluent/fluent-operator
  - groups: [elasticsearch.k8s.elastic.co, kibana.k8s.elastic.co, apm.k8s.elastic.co, beat.k8s.elastic.co,
      agent.k8s.elastic.co, logstash.k8s.elastic.co, enterprisesearch.k8s.elastic.co, maps.k8s.elastic.co]
    source: elastic/cloud-on-k8s
  - groups: [opensearch.opster.io, opensearch.org]
    kinds: [OpenSearchCluster]
    source: opensearch-project/opensearch-k8s-operator (unverified)
  - groups: [postgres-operator.crunchydata.com]
    kinds: [PGAdmin, PGUpgrade]
    source: CrunchyData/postgres-operator
  - groups: [pg.percona.com, pgv2.percona.com]
    kinds: [PerconaPGCluster]
    source: percona/percona-postgresql-operator (unverified)
  - groups: [pxc.percona.com]
    kinds: [PerconaXtraDBCluster]
    source: percona/percona-xtradb-cluster-operator
  - groups: [ps.percona.com]
    kinds: [PerconaServerMySQL]
    source: percona/percona-server-mysql-operator
  - groups: [psmdb.percona.com]
    kinds: [PerconaServerMongoDB]
    source: percona/percona-server-mongodb-operator
  - groups: [k8s.mariadb.com]
    kinds: [MaxScale, Backup, PhysicalBackup, Restore, SqlJob]
    source: mariadb-operator/mariadb-operator
  - groups: [mysql.oracle.com]
    kinds: [InnoDBCluster]
    source: mysql/mysql-operator
  - groups: [mongodbcommunity.mongodb.com]
    kinds: [MongoDBCommunity]
    source: mongodb/mongodb-kubernetes-operator
  - groups: [redis.redis.opstreelabs.in]
    kinds: [Redis, RedisCluster, RedisReplication, RedisSentinel]
    source: OT-CONTAINER-KIT/redis-operator
  - groups: [databases.spotahome.com]
    kinds: [RedisFailover]
    source: spotahome/redis-operator
  - groups: [app.redislabs.com]
    kinds: [RedisEnterpriseCluster]
    source: RedisLabs/redis-enterprise-k8s-docs
  - groups: [dragonflydb.io]
    kinds: [Dragonfly]
    source: dragonflydb/dragonfly-operator
  - groups: [clickhouse.altinity.com]
    kinds: [ClickHouseInstallation]
    source: Altinity/clickhouse-operator
  - groups: [clickhouse-keeper.altinity.com]
    kinds: [ClickHouseKeeperInstallation]
    source: Altinity/clickhouse-operator
  - groups: [scylla.scylladb.com]
    kinds: [ScyllaCluster]
    source: scylladb/scylla-operator
  - groups: [pingcap.com]
    kinds: [TidbCluster, TidbMonitor]
    source: pingcap/tidb-operator
  - groups: [k8ssandra.io]
    kinds: [K8ssandraCluster]
    source: k8ssandra/k8ssandra-operator (unverified)
  - groups: [cassandra.datastax.com]
    kinds: [CassandraDatacenter]
    source: k8ssandra/cass-operator (unverified)
  - groups: [crdb.cockroachlabs.com]
    kinds: [CrdbCluster]
    source: cockroachdb/cockroach-operator (unverified)
  - groups: [druid.gardener.cloud]
    kinds: [Etcd]
    source: gardener/etcd-druid (unverified)
  - groups: [druid.apache.org]
    kinds: [Druid]
    source: datainfrahq/druid-operator
  - groups: [kafka.strimzi.io]
    kinds: [KafkaBridge, KafkaMirrorMaker, KafkaMirrorMaker2]
    source: strimzi/strimzi-kafka-operator
  - groups: [core.strimzi.io]
    kinds: [StrimziPodSet]
    source: strimzi/strimzi-kafka-operator
  - groups: [cluster.redpanda.com]
    kinds: [Redpanda]
    source: redpanda-data/redpanda-operator
  - groups: [platform.confluent.io]
    kinds: [Kafka, KRaftController, Zookeeper, Connect, SchemaRegistry, KsqlDB, ControlCenter, KafkaRestProxy]
    source: confluentinc/confluent-kubernetes-examples
  - groups: [apps.emqx.io]
    kinds: [EMQX]
    source: emqx/emqx-operator
  - groups: [ceph.rook.io]
    kinds: [CephNFS, CephRBDMirror, CephFilesystemMirror, CephCOSIDriver]
    source: rook/rook
  - groups: [csi.ceph.io]
    kinds: [Driver]
    source: ceph/ceph-csi-operator
  - groups: [minio.min.io]
    kinds: [Tenant]
    source: minio/operator
  - groups: [piraeus.io]
    kinds: [LinstorCluster]
    source: piraeusdatastore/piraeus-operator
  - groups: [trident.netapp.io]
    kinds: [TridentOrchestrator]
    source: NetApp/trident
  - groups: [longhorn.io]
    kinds: [RecurringJob]
    source: longhorn/longhorn-manager
  - groups: [volsync.backube]
    kinds: [ReplicationSource, ReplicationDestination]
    source: backube/volsync
  - groups: [k8up.io]
    kinds: [Schedule, Backup, Restore, Archive, Check, Prune, PreBackupPod]
    source: k8up-io/k8up
  - groups: [kubevirt.io]
    kinds: [KubeVirt, VirtualMachine, VirtualMachineInstance, VirtualMachineInstanceReplicaSet]
    source: kubevirt/kubevirt
  - groups: [pool.kubevirt.io]
    kinds: [VirtualMachinePool]
    source: kubevirt/kubevirt
  - groups: [cdi.kubevirt.io]
    kinds: [CDI, DataVolume, DataImportCron]
    source: kubevirt/containerized-data-importer
  - groups: [serving.knative.dev]
    kinds: [Configuration, Revision]
    source: knative/serving
  - groups: [sources.knative.dev]
    kinds: [ContainerSource, ApiServerSource, IntegrationSource]
    source: knative/eventing
  - groups: [sinks.knative.dev]
    kinds: [JobSink, IntegrationSink]
    source: knative/eventing
  - groups: [operator.knative.dev]
    kinds: [KnativeServing, KnativeEventing]
    source: knative/operator
  - groups: [argoproj.io]
    kinds: [Experiment]
    source: argoproj/argo-rollouts
  - groups: [argoproj.io]
    kinds: [WorkflowTemplate, ClusterWorkflowTemplate]
    source: argoproj/argo-workflows
  - groups: [argoproj.io]
    kinds: [EventBus, EventSource, Sensor]
    source: argoproj/argo-events
  - groups: [argoproj.io]
    kinds: [ArgoCD]
    source: argoproj-labs/argocd-operator (unverified)
  - groups: [tekton.dev]
    kinds: [Task, ClusterTask, Pipeline]
    source: tektoncd/pipeline (unverified)
  - groups: [triggers.tekton.dev]
    kinds: [EventListener]
    source: tektoncd/triggers (unverified)
  - groups: [operator.tekton.dev]
    source: tektoncd/operator (unverified)
  - groups: [actions.summerwind.dev]
    kinds: [Runner, RunnerDeployment, RunnerReplicaSet]
    source: actions/actions-runner-controller
  - groups: [actions.github.com]
    kinds: [AutoscalingListener, EphemeralRunner, EphemeralRunnerSet]
    source: actions/actions-runner-controller
  - groups: [flagger.app]
    kinds: [Canary]
    source: fluxcd/flagger
  - groups: [apps.kruise.io]
    kinds: [BroadcastJob, AdvancedCronJob, UnitedDeployment, SidecarSet]
    source: openkruise/kruise-api (unverified)
  - groups: [batch.volcano.sh]
    kinds: [Job]
    source: volcano-sh/volcano (unverified)
  - groups: [kubeflow.org]
    kinds: [Notebook, MPIJob]
    source: kubeflow/kubeflow
  - groups: [kubeflow.org]
    kinds: [TFJob, PyTorchJob, XGBoostJob, PaddleJob, JAXJob, Experiment]
    source: kubeflow/trainer (unverified)
  - groups: [trainer.kubeflow.org]
    kinds: [TrainJob]
    source: kubeflow/trainer (unverified)
  - groups: [serving.kserve.io]
    kinds: [InferenceService, InferenceGraph, ServingRuntime, ClusterServingRuntime]
    source: kserve/kserve
  - groups: [sparkoperator.k8s.io]
    kinds: [ScheduledSparkApplication]
    source: kubeflow/spark-operator
  - groups: [nvidia.com]
    kinds: [ClusterPolicy, NVIDIADriver]
    source: NVIDIA/gpu-operator
  - groups: [nfd.kubernetes.io, nfd.openshift.io]
    kinds: [NodeFeatureDiscovery]
    source: kubernetes-sigs/node-feature-discovery-operator (unverified)
  - groups: [install.istio.io]
    kinds: [IstioOperator]
    source: istio/istio (unverified)
  - groups: [sailoperator.io]
    kinds: [Istio, IstioCNI, ZTunnel]
    source: istio-ecosystem/sail-operator (unverified)
  - groups: [kiali.io]
    kinds: [Kiali]
    source: kiali/kiali-operator (unverified)
  - groups: [gateway.networking.k8s.io]
    kinds: [Gateway]
    source: kubernetes-sigs/gateway-api
  - groups: [operator.tigera.io]
    kinds: [Installation, APIServer]
    source: tigera/operator
  - groups: [operator.tigera.io]
    kinds: [Goldmane, Whisker, GatewayAPI]
    source: tigera/operator (unverified)
  - groups: [metallb.io]
    kinds: [MetalLB]
    source: metallb/metallb-operator (unverified)
  - groups: [tailscale.com]
    kinds: [Connector, ProxyGroup, DNSConfig, Recorder]
    source: tailscale/tailscale
  - groups: [k8s.keycloak.org]
    kinds: [Keycloak, KeycloakRealmImport]
    source: keycloak/keycloak
  - groups: [vault.banzaicloud.com]
    kinds: [Vault]
    source: bank-vaults/vault-operator
  - groups: [awx.ansible.com]
    kinds: [AWX]
    source: ansible/awx-operator
  - groups: [apps.gitlab.com]
    kinds: [GitLab]
    source: gitlab-org/cloud-native/gitlab-operator
  - groups: [temporal.io]
    kinds: [TemporalCluster]
    source: alexandrevilain/temporal-operator
  - groups: [k6.io]
    kinds: [TestRun]
    source: grafana/k6-operator
  - groups: [upgrade.cattle.io]
    kinds: [Plan]
    source: rancher/system-upgrade-controller
  - groups: [infra.contrib.fluxcd.io]
    kinds: [Terraform]
    source: flux-iac/tofu-controller
  - groups: [operators.coreos.com]
    kinds: [CatalogSource]
    source: operator-framework/api
  - groups: [""]
    kinds: [DeploymentConfig]
    source: openshift/api (unverified)
  - groups: [build.openshift.io, ""]
    kinds: [BuildConfig, Build]
    source: openshift/api (unverified)

# Objects that make no pods, whatever fields they have.
makeNoPods:
  - groups: [nodefit.dev]
    source: nodefit's own files
  - groups: ["*.cert-manager.io"]
    source: cert-manager/cert-manager
  - groups: ["*.external-secrets.io"]
    source: external-secrets/external-secrets
  - groups: [bitnami.com]
    kinds: [SealedSecret]
    source: bitnami-labs/sealed-secrets
  - groups: [secrets-store.csi.x-k8s.io, secrets.hashicorp.com, secrets.infisical.com, onepassword.com,
      isindir.github.com]
    source: datreeio/CRDs-catalog, for the operators that sync secrets
  - groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
    source: kubernetes-sigs/gateway-api
  - groups: [gateway.envoyproxy.io]
    source: envoyproxy/gateway
  - groups: [traefik.io, traefik.containo.us]
    source: traefik/traefik
  - groups: [configuration.konghq.com, k8s.nginx.org, getambassador.io, apisix.apache.org]
    source: datreeio/CRDs-catalog, for the ingress controllers' routes and policies
  - groups: [projectcontour.io]
    kinds: [HTTPProxy, TLSCertificateDelegation, ExtensionService]
    source: projectcontour/contour
  - groups: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
    source: istio/api
  - groups: ["*.linkerd.io"]
    source: linkerd/linkerd2
  - groups: [externaldns.k8s.io]
    source: kubernetes-sigs/external-dns
  - groups: ["*.kyverno.io", wgpolicyk8s.io, openreports.io]
    source: kyverno/kyverno
  - groups: ["*.gatekeeper.sh"]
    source: open-policy-agent/gatekeeper
  - groups: [policy.sigstore.dev, aquasecurity.github.io]
    source: datreeio/CRDs-catalog, for image policies and scan reports
  - groups: [source.toolkit.fluxcd.io, source.extensions.fluxcd.io, image.toolkit.fluxcd.io,
      notification.toolkit.fluxcd.io]
    source: fluxcd/flux2
  - groups: [fluxcd.controlplane.io]
    kinds: [FluxReport, ResourceSetInputProvider]
    source: controlplaneio-fluxcd/flux-operator
  - groups: [argoproj.io]
    kinds: [AppProject]
    source: argoproj/argo-cd
  - groups: [argocd-image-updater.argoproj.io, kargo.akuity.io]
    source: datreeio/CRDs-catalog, for tools that write to Git
  - groups: [helm.cattle.io]
    kinds: [HelmChartConfig]
    source: k3s-io/helm-controller
  - groups: [monitoring.coreos.com, azmonitoring.coreos.com]
    source: prometheus-operator/prometheus-operator
  - groups: [monitoring.googleapis.com]
    kinds: [PodMonitoring, ClusterPodMonitoring, Rules, ClusterRules, GlobalRules]
    source: GoogleCloudPlatform/prometheus-engine
  - groups: [operator.victoriametrics.com]
    kinds: [VMRule, VMUser, VMProbe, VMAlertmanagerConfig, VMServiceScrape, VMPodScrape, VMNodeScrape, VMStaticScrape,
      VMScrapeConfig]
    source: VictoriaMetrics/operator
  - groups: [grafana.integreatly.org]
    source: grafana/grafana-operator
  - groups: [opentelemetry.io]
    kinds: [Instrumentation]
    source: open-telemetry/opentelemetry-operator
  - groups: [sloth.slok.dev, pyrra.dev]
    source: datreeio/CRDs-catalog, for service level objectives
  - groups: [cilium.io]
    source: cilium/cilium
  - groups: ["*.projectcalico.org"]
    source: projectcalico/calico
  - groups: [metallb.io]
    source: metallb/metallb
  - groups: [k8s.cni.cncf.io]
    source: k8snetworkplumbingwg/multus-cni
  - groups: [karpenter.sh, karpenter.k8s.aws]
    source: aws/karpenter-provider-aws
  - groups: [karpenter.azure.com]
    source: Azure/karpenter-provider-azure
  - groups: [eks.amazonaws.com, crd.k8s.amazonaws.com, elbv2.k8s.aws, vpcresources.k8s.aws, networking.k8s.aws]
    source: datreeio/CRDs-catalog, for the add-ons of EKS
  - groups: [cloud.google.com, networking.gke.io]
    source: datreeio/CRDs-catalog, for the add-ons of GKE
  - groups: [auto.gke.io]
    source: GKE Autopilot's allowlists (unverified)
  - groups: ["*.services.k8s.aws", "*.cnrm.cloud.google.com", "*.upbound.io"]
    source: datreeio/CRDs-catalog, for operators of cloud resources
  - groups: [cluster.x-k8s.io, bootstrap.cluster.x-k8s.io, infrastructure.cluster.x-k8s.io, ipam.cluster.x-k8s.io]
    source: kubernetes-sigs/cluster-api
  - groups: [controlplane.cluster.x-k8s.io]
    kinds: [KubeadmControlPlane, KubeadmControlPlaneTemplate]
    source: kubernetes-sigs/cluster-api
  - groups: [apiextensions.crossplane.io]
    kinds: [CompositeResourceDefinition]
    source: crossplane/crossplane
  - groups: [autoscaling.k8s.io]
    source: kubernetes/autoscaler
  - groups: [keda.sh, http.keda.sh, eventing.keda.sh]
    source: kedacore/keda
  - groups: [kueue.x-k8s.io]
    source: kubernetes-sigs/kueue
  - groups: [nfd.k8s-sigs.io]
    source: kubernetes-sigs/node-feature-discovery
  - groups: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io]
    source: kubernetes-csi/external-snapshotter
  - groups: [velero.io]
    source: vmware-tanzu/velero
  - groups: [longhorn.io]
    source: longhorn/longhorn-manager
  - groups: [ceph.rook.io, objectbucket.io]
    source: rook/rook
  - groups: [postgresql.cnpg.io]
    source: cloudnative-pg/cloudnative-pg
  - groups: [kafka.strimzi.io]
    source: strimzi/strimzi-kafka-operator
  - groups: [rabbitmq.com]
    source: rabbitmq/messaging-topology-operator
  - groups: [jetstream.nats.io]
    source: nats-io/nack
  - groups: [k8s.mariadb.com]
    kinds: [Database, User, Grant, Connection, ExternalMariaDB]
    source: mariadb-operator/mariadb-operator
  - groups: [operators.coreos.com]
    kinds: [OperatorGroup, OperatorCondition, OLMConfig]
    source: operator-framework/api
  - groups: [operator.tigera.io]
    kinds: [ImageSet, TigeraStatus]
    source: tigera/operator
  - groups: [route.openshift.io, image.openshift.io, security.openshift.io, project.openshift.io,
      authorization.openshift.io, quota.openshift.io, console.openshift.io, config.openshift.io, machine.openshift.io,
      machineconfiguration.openshift.io]
    source: openshift/api (unverified)
  - groups: [""]
    kinds: [Route, ImageStream, SecurityContextConstraints]
    source: openshift/api (unverified)
  - groups: [kustomize.config.k8s.io]
    source: kubernetes-sigs/kustomize
  - groups: [""]
    kinds: [PatchTransformer, PatchJson6902Transformer, PatchStrategicMergeTransformer, ImageTagTransformer,
      ReplicaCountTransformer, ReplacementTransformer]
    source: kubernetes-sigs/kustomize (unverified)
  - groups: [skaffold]
    source: GoogleContainerTools/skaffold (unverified)
  - groups: ["*.config.k8s.io", kubeadm.k8s.io, audit.k8s.io]
    source: kubernetes/kubernetes (unverified)
  - groups: [kind.x-k8s.io, k3d.io, eksctl.io, kops.k8s.io, k0sctl.k0sproject.io, kpt.dev, backstage.io]
    source: the configuration files of other tools (unverified)

# Any other kind may make pods if it has one of these keys, at any depth outside its status.
podKeys: [containers, initContainers, podTemplate, podTemplateSpec, podSpec, jobTemplate, image, imageName,
  imagePullPolicy, imagePullSecrets, replicas, replicaCount, instances, numberOfInstances, nodeSelector, tolerations,
  affinity, nodeAffinity, topologySpreadConstraints, podSecurityContext, securityContext, priorityClassName,
  volumeClaimTemplate, volumeClaimTemplates, chart, chartRef, chartName, helmChart, helmCharts]

# These count only as a mapping. As a list, resources names API resources.
podMappings: [resources]

# The keys below these are the user's own words, and suggest nothing.
userKeys: [metadata, labels, annotations, matchLabels, selector]
