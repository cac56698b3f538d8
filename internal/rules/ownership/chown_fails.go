package ownership

import (
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"nodefit.dev/nodefit/internal/analysis/placement"
	"nodefit.dev/nodefit/internal/analysis/storage"
	"nodefit.dev/nodefit/internal/model/facts"
	"nodefit.dev/nodefit/internal/model/field"
	"nodefit.dev/nodefit/internal/model/workload"
	"nodefit.dev/nodefit/internal/rules/rule"
	"nodefit.dev/nodefit/internal/text/shell"
)

// ChownFails finds changes of owner that cannot work.
var ChownFails = rule.Rule{
	Name:    "ownership/chown-fails",
	Summary: "A container changes the owner of a volume, but may not.",
	Page: `chown ends in "Operation not permitted", and the pod never starts, when the container is not root
(it may inherit runAsUser or runAsNonRoot from the pod), when it drops the CHOWN capability, when the
mount is read-only, or when the server decides owners: an EFS access point, or an export that
squashes root. The entry points of the official database images chown too.

A plain NFS export may or may not squash root, so that is only a note. Say that it does with the
annotation nodefit.dev/root-squash: "true" on the StorageClass or the volume.

Quiet when the script goes on after a failure, as with "|| true".

Fix (unsafe): runs an init container that does nothing else as root, or removes it where the server
decides owners.`,
	Check: rule.EachPod(checkChownFails),
}

// obstacle is why a change of owner or mode does not work.
type obstacle int

const (
	noObstacle obstacle = iota
	readOnlyMount
	serverDecidesOwners
	rootForbidden
	notRoot
	mayNotOwnDirectory
	lacksChownCapability
	serverMaySquashRoot
)

// String is the clause that ends the finding's message.
func (o obstacle) String() string {
	switch o {
	case readOnlyMount:
		return "the mount is read-only"
	case serverDecidesOwners:
		return "the file server decides owners, even for root"
	case rootForbidden:
		return "runAsNonRoot keeps it from starting as root"
	case notRoot:
		return "it does not run as root"
	case mayNotOwnDirectory:
		return "it does not run as root, and may not own the directory"
	case lacksChownCapability:
		return "it drops the CHOWN capability"
	case serverMaySquashRoot:
		return "the file server may squash root"
	default:
		return ""
	}
}

// attempt is a change together with the container that tries it and the storage that it meets.
type attempt struct {
	change
	pod       *placement.Pod
	container *workload.Container
	ownership storage.Ownership
}

func checkChownFails(m *rule.Model, pod *placement.Pod) []rule.Finding {
	var findings []rule.Finding
	for _, c := range pod.Containers {
		if finding, found := firstFailingChange(m, pod, c); found {
			findings = append(findings, finding)
		}
	}
	return findings
}

func firstFailingChange(m *rule.Model, pod *placement.Pod, c *workload.Container) (rule.Finding, bool) {
	changes, _ := changesIn(pod, c)
	changes = append(changes, entryPointChanges(pod, c)...)
	for _, next := range changes {
		if next.MayFail {
			continue
		}
		a := attempt{
			change:    next,
			pod:       pod,
			container: c,
			ownership: storage.OwnershipOf(pod, next.volume),
		}
		if cause := a.findObstacle(m); cause != noObstacle {
			return a.finding(cause), true
		}
	}
	return rule.Finding{}, false
}

// entryPointChanges stands for the chown that some images run when they start as root.
func entryPointChanges(pod *placement.Pod, c *workload.Container) []change {
	if c.Component == nil || c.Component.ChownsTo == nil {
		return nil
	}
	if len(c.Command) > 0 || c.NonRoot() || pod.Unknown.Containers {
		return nil
	}
	user := strconv.FormatInt(*c.Component.ChownsTo, 10)
	var changes []change
	for _, v := range pod.Volumes {
		if pod.Claims[v] == nil {
			continue
		}
		for _, mount := range v.Mounts {
			if mount.Container != c || mount.ReadOnly {
				continue
			}
			changes = append(changes, change{
				Command:   shell.Command{Program: "chown", Args: []string{user, mount.MountPath}},
				volume:    v,
				mount:     mount,
				target:    mount.MountPath,
				atRoot:    true,
				fromImage: true,
			})
		}
	}
	return changes
}

func (a attempt) findObstacle(m *rule.Model) obstacle {
	c := a.container
	source := a.volume.Source
	if a.mount.ReadOnly || source.Secret != nil || source.ConfigMap != nil {
		return readOnlyMount
	}
	isChown := changesOwner(a.Command)
	if a.ownership.FixedOwner == placement.Yes {
		if isChown && !a.namesFixedOwner() {
			return serverDecidesOwners
		}
		return noObstacle
	}
	if c.RequiresNonRoot && ptr.Deref(c.UID, unknownID) == 0 {
		return rootForbidden
	}
	getsAssignedUser := c.UID == nil && getsAssignedIDs(m, a.pod)
	if c.NonRoot() || getsAssignedUser {
		return a.findNonRootObstacle()
	}
	if !isChown {
		return noObstacle
	}
	if c.Drops("CHOWN") {
		return lacksChownCapability
	}
	if a.ownership.FixedOwner == placement.Unknown && isOnFileServer(a.pod, a.volume) {
		return serverMaySquashRoot
	}
	return noObstacle
}

func (a attempt) findNonRootObstacle() obstacle {
	if a.followsRootInitContainer() {
		return noObstacle
	}
	if a.targetsRootOwnedDirectory() {
		return notRoot
	}
	if !changesOwner(a.Command) {
		return noObstacle
	}
	// Only root may give a file to another user.
	user, _ := a.ids()
	if uid := a.container.UID; user >= 0 && uid != nil && user != *uid {
		return notRoot
	}
	if a.atRoot && a.ownership.RootOwned != placement.Yes {
		return mayNotOwnDirectory
	}
	return noObstacle
}

// namesFixedOwner reports whether the chown asks for the very user that the StorageClass gives every file.
func (a attempt) namesFixedOwner() bool {
	user, _ := a.ids()
	return a.pod.Claims[a.volume].Parameters()["uid"] == strconv.FormatInt(user, 10)
}

func (a attempt) targetsRootOwnedDirectory() bool {
	if !a.atRoot {
		return false
	}
	source := a.volume.Source
	if source.EmptyDir != nil {
		return true
	}
	// A host directory that must already exist may belong to anyone.
	if source.HostPath != nil && ptr.Deref(source.HostPath.Type, "") == corev1.HostPathDirectory {
		return false
	}
	return a.ownership.RootOwned == placement.Yes
}

// followsRootInitContainer reports whether an earlier init container, as root, may have changed the volume's owner.
func (a attempt) followsRootInitContainer() bool {
	for _, earlier := range a.pod.Containers {
		if earlier == a.container {
			break
		}
		if earlier.Init && !earlier.NonRoot() && isMountedBy(a.volume, earlier) {
			return true
		}
	}
	return false
}

func isMountedBy(v *workload.Volume, c *workload.Container) bool {
	for _, mount := range v.Mounts {
		if mount.Container == c {
			return true
		}
	}
	return false
}

// isOnFileServer reports whether a server, and not the node or a mount option, has the last word on owners.
func isOnFileServer(pod *placement.Pod, v *workload.Volume) bool {
	if v.Source.NFS != nil {
		return true
	}
	claim := pod.Claims[v]
	if claim == nil {
		return false
	}
	if claim.Driver.Network && !claim.Driver.MountsGroup {
		return true
	}
	volume := claim.Volume()
	return volume != nil && volume.Spec.NFS != nil
}

func (a attempt) severity(cause obstacle) rule.Severity {
	// What is only known of the image may be out of date, and a pod that is on a node may have got past it.
	certain := !a.fromImage && !a.container.UserFromImage && len(a.pod.Placed) == 0
	// An operator may run the container as another user, or prepare the volume before it.
	certain = certain && !a.pod.Unknown.Containers
	switch cause {
	case rootForbidden:
		return rule.Error
	case mayNotOwnDirectory:
		return rule.Warning
	case serverMaySquashRoot:
		return rule.Info
	case notRoot:
		// Where OpenShift assigns the user, another SCC may still let the container be root.
		return rule.ErrorIf(certain && a.container.NonRoot())
	default:
		return rule.ErrorIf(certain)
	}
}

func (a attempt) finding(cause obstacle) rule.Finding {
	c := a.container
	severity := a.severity(cause)
	verb := "may fail"
	if severity == rule.Error {
		verb = "fails"
	}
	message := fmt.Sprintf("%s in container %s %s: %s", a.change, c.Name, verb, cause)
	finding := rule.OnPod(a.pod, severity, c.CommandField(a.Name()), message)
	finding.Container = c.Name
	finding.From = []facts.Evidence{a.ownership.From}
	if a.fromImage {
		finding.Notes = []string{"the image's entry point does this when it starts as root"}
	}
	finding.Help, finding.Fix = a.advice(cause)
	return finding
}

// advice offers a fix only for an init container that has no other work.
func (a attempt) advice(cause obstacle) (help string, fix *rule.Fix) {
	const setOnServer = "drop the chown, and set the owner on the server or in the StorageClass"
	c := a.container
	fixable := c.Init && onlyRuns(c, "chown", "chgrp", "chmod", "mkdir") && !a.pod.Unknown.Containers
	switch {
	case a.fromImage:
		return "set runAsUser to the volume's owner, so that the entry point skips it", nil
	case cause == serverDecidesOwners:
		if fixable {
			fix = removeChownFix(a.pod, c)
		}
		return setOnServer, fix
	case a.ownership.FixedOwner != placement.No && isOnFileServer(a.pod, a.volume):
		return setOnServer, nil
	case a.mount.ReadOnly:
		return "drop the command, or mount the volume for writing", nil
	case a.ownership.FSGroup == placement.Yes && !needsOwnership(a.pod, a.volume):
		return "drop the command and set fsGroup, which this volume honours", nil
	default:
		if fixable {
			fix = runAsRootFix(a.pod, c)
		}
		return "run this container with runAsUser: 0, runAsNonRoot: false and the CHOWN capability", fix
	}
}

func removeChownFix(pod *placement.Pod, c *workload.Container) *rule.Fix {
	fix := rule.NewPodFix(pod, "remove init container "+c.Name, removeInitContainer(pod, c))
	return fix.MarkUnsafe("any directory that it made must be made by the program")
}

func runAsRootFix(pod *placement.Pod, c *workload.Container) *rule.Fix {
	security := c.Field.To("securityContext")
	edits := []field.Edit{field.Set(security.To("runAsUser"), 0)}
	if c.RequiresNonRoot {
		edits = append(edits, field.Set(security.To("runAsNonRoot"), false))
	}
	if c.Drops("CHOWN") {
		edits = append(edits, field.Append(security.To("capabilities", "add"), "CHOWN"))
	}
	fix := rule.NewPodFix(pod, "let init container "+c.Name+" chown", edits...)
	return fix.MarkUnsafe("it makes a container run as root")
}
