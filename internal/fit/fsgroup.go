package fit

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/fleet"
	"nodefit.dev/nodefit/internal/platform"
	"nodefit.dev/nodefit/internal/workload"
)

// RootSquashAnnotation declares, on a StorageClass or a PersistentVolume, that the server refuses chown.
const RootSquashAnnotation = "nodefit.dev/root-squash"

// FSTypeParameter gives a class's volumes their fsType.
const FSTypeParameter = "csi.storage.k8s.io/fstype"

// Ownership is how a volume treats owners.
type Ownership struct {
	// FSGroup says whether a pod's fsGroup takes effect; Because says why not, or why that is unknown.
	FSGroup Answer
	Because string
	// LacksFSType means that only a missing fsType keeps fsGroup from being applied.
	LacksFSType bool
	// Walks means that the kubelet applies fsGroup file by file, at every mount by default.
	Walks bool
	// RootOwned says whether a fresh volume can be written by root alone.
	RootOwned Answer
	// FixedOwner says whether the server refuses chown, even from root.
	FixedOwner Answer
	From       platform.Evidence
}

var kubeletSource = platform.Evidence{Source: "kubernetes/kubernetes pkg/volume", Confidence: platform.Documented}

// OwnershipOf mirrors the kubelet's pkg/volume/volume_linux.go and csi_mounter.go.
func (p *Pod) OwnershipOf(v *workload.Volume) Ownership {
	source, claim := v.Source, p.Claims[v]
	switch {
	case source.EmptyDir != nil:
		return Ownership{FSGroup: Yes, RootOwned: No, FixedOwner: No, From: kubeletSource}
	case source.HostPath != nil:
		return ownershipOfType("hostPath")
	case source.NFS != nil:
		return ownershipOfType("nfs")
	case source.CSI != nil && !ptr.Deref(source.CSI.ReadOnly, false):
		return csiOwnership(p.Cluster, source.CSI.Driver, answerOf(ptr.Deref(source.CSI.FSType, "") != ""), true)
	case claim == nil || claim.IsBlock():
	case source.PersistentVolumeClaim != nil && source.PersistentVolumeClaim.ReadOnly:
		return Ownership{FSGroup: No, Because: "the claim is mounted read-only", RootOwned: Unknown, FixedOwner: Unknown, From: kubeletSource}
	default:
		return claimOwnership(p.Cluster, claim)
	}
	return Ownership{FSGroup: Unknown, RootOwned: Unknown, FixedOwner: Unknown}
}

func answerOf(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

func ownershipOfType(volumeType string) Ownership {
	o := Ownership{FSGroup: No, Because: "the kubelet never applies it to " + volumeType + " volumes", RootOwned: Unknown, FixedOwner: No, From: kubeletSource}
	switch volumeType {
	case "hostPath":
		o.RootOwned = Yes
	case "nfs":
		o.FixedOwner = Unknown
	case "local":
		o.FSGroup, o.Because, o.Walks = Yes, "", true
	}
	return o
}

func claimOwnership(cluster *fleet.Cluster, claim *fleet.Claim) Ownership {
	volume, driver := claim.Volume(), claim.Driver
	o := Ownership{FSGroup: Unknown, RootOwned: Unknown, FixedOwner: Unknown}
	switch {
	case volume != nil && volume.Spec.HostPath != nil:
		o = ownershipOfType("hostPath")
	case volume != nil && volume.Spec.Local != nil:
		o = ownershipOfType("local")
	case volume != nil && volume.Spec.NFS != nil:
		o = ownershipOfType("nfs")
	case volume != nil && volume.Spec.CSI != nil:
		o = csiOwnership(cluster, claim.Provisioner, answerOf(volume.Spec.CSI.FSType != ""), singleNode(volume.Spec.AccessModes))
	case driver.Makes != "" && claim.Class != nil:
		o = ownershipOfType(cmp.Or(claim.Class.Annotations["defaultVolumeType"], driver.Makes))
	case driver.Name != "" || cluster.CSIDrivers[claim.Provisioner] != nil:
		o = csiOwnership(cluster, claim.Provisioner, newVolumeHasFSType(cluster, claim), singleNode(claim.Spec.AccessModes))
	}
	switch {
	case driver.FreshRoot == "open":
		o.RootOwned = No
	// A shared volume from a block driver is served over NFS, and its root is the server's affair.
	case driver.FreshRoot == "root" && (driver.Network || singleNode(claim.Spec.AccessModes)):
		o.RootOwned = Yes
	}
	if strings.HasSuffix(claim.Parameters()["mountPermissions"], "7") {
		o.RootOwned = No
	}
	if hasFixedOwner(claim, volume) {
		o.FixedOwner, o.RootOwned = Yes, Unknown
	}
	return o
}

func hasFixedOwner(claim *fleet.Claim, volume *corev1.PersistentVolume) bool {
	if volume != nil {
		// An EFS volume handle names its access point last.
		accessPoint := volume.Spec.CSI != nil && strings.Contains(volume.Spec.CSI.VolumeHandle, ":fsap-")
		if accessPoint || volume.Annotations[RootSquashAnnotation] == "true" {
			return true
		}
	}
	if claim.Class == nil {
		return false
	}
	return claim.Class.Annotations[RootSquashAnnotation] == "true" ||
		(volume == nil || claim.Bound != nil) && platform.HasParameter(claim.Parameters(), claim.Driver.FixedOwnerWith)
}

func singleNode(modes []corev1.PersistentVolumeAccessMode) bool {
	return slices.Contains(modes, corev1.ReadWriteOnce) || slices.Contains(modes, corev1.ReadWriteOncePod)
}

func csiOwnership(cluster *fleet.Cluster, name string, hasFSType Answer, readWriteOnce bool) Ownership {
	driver := cmp.Or(cluster.Facts.Driver(name), &platform.Driver{})
	o := Ownership{FSGroup: No, RootOwned: Unknown, FixedOwner: Unknown, From: driver.From}
	if driver.Name != "" && !driver.Network {
		o.FixedOwner = No
	}
	policy := driver.FSGroupPolicy
	if object := cluster.CSIDrivers[name]; object != nil {
		policy, o.From = ptr.Deref(object.Spec.FSGroupPolicy, storagev1.ReadWriteOnceWithFSTypeFSGroupPolicy), kubeletSource
	}
	switch {
	case driver.MountsGroup:
		o.FSGroup = Yes
	case policy == "":
		o.FSGroup, o.Because = Unknown, "the fsGroupPolicy of "+name+" is not known"
	case policy == storagev1.NoneFSGroupPolicy:
		o.Because = name + " has fsGroupPolicy None"
	case policy == storagev1.FileFSGroupPolicy:
		o.FSGroup, o.Walks = Yes, true
	case !readWriteOnce:
		o.Because = name + " has fsGroupPolicy ReadWriteOnceWithFSType and the volume is not ReadWriteOnce"
	case hasFSType == Yes:
		o.FSGroup, o.Walks = Yes, true
	default:
		o.FSGroup, o.LacksFSType = hasFSType, !driver.Network
		o.Because = name + " has fsGroupPolicy ReadWriteOnceWithFSType and the volume has no fsType"
	}
	return o
}

// newVolumeHasFSType prefers what this cluster's provisioner has done to what upstream ships.
func newVolumeHasFSType(cluster *fleet.Cluster, claim *fleet.Claim) Answer {
	namesFSType := func(class *fleet.StorageClass) bool {
		return class != nil && platform.HasParameter(class.Parameters, []string{FSTypeParameter + "=", "fsType="})
	}
	if namesFSType(claim.Class) {
		return Yes
	}
	for _, w := range cluster.Workloads {
		if answer := provisionerDefault(cluster.Facts, w, claim.Driver); answer != Unknown {
			return answer
		}
	}
	for _, sibling := range cluster.VolumesOfDriver(claim.Provisioner) {
		provisioned := sibling.Annotations["pv.kubernetes.io/provisioned-by"] != ""
		fileSystem := ptr.Deref(sibling.Spec.VolumeMode, "") != corev1.PersistentVolumeBlock
		if provisioned && fileSystem && !namesFSType(cluster.StorageClasses[sibling.Spec.StorageClassName]) {
			return answerOf(sibling.Spec.CSI.FSType != "")
		}
	}
	if claim.Driver.DefaultFSType == "" {
		return Unknown
	}
	return answerOf(claim.Driver.DefaultFSType != "none")
}

// provisionerDefault reads --default-fstype if the workload is the driver's controller.
func provisionerDefault(facts *platform.Facts, w *workload.Workload, driver *platform.Driver) Answer {
	if len(w.Containers) < 2 || !slices.ContainsFunc(w.Containers, func(c *workload.Container) bool { return strings.Contains(c.Image, "csi-provisioner") }) {
		return Unknown
	}
	if !slices.ContainsFunc(w.Containers, func(c *workload.Container) bool { return facts.DriverOfImage(c.Image) == driver }) {
		return Unknown
	}
	return answerOf(w.Mentions("--default-fstype"))
}
