package builtin

import (
	"cmp"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// awaitingConsumer is the finding for a claim that nothing acts on until a Pod needs it.
func awaitingConsumer(meta *rule.Meta) rule.Finding {
	f := rule.Is(health.Pending, "WaitForFirstConsumer", "waiting for a Pod to use it").From(meta.CreationTimestamp)
	f.Traits = health.Dormant
	return f
}

type volumeClaim struct {
	rule.Header
	Spec struct {
		StorageClassName string `json:"storageClassName"`
		VolumeName       string `json:"volumeName"`
	} `json:"spec"`
	Status struct {
		Phase      string          `json:"phase"`
		Conditions rule.Conditions `json:"conditions"`
		Health     struct {
			Conditions []struct {
				Status  string `json:"status"`
				Reason  string `json:"reason"`
				Message string `json:"message"`
			} `json:"healthConditions"`
		} `json:"healthStatus"`
	} `json:"status"`
}

func (c *volumeClaim) Judge(*rule.Graces) rule.Finding {
	switch c.Status.Phase {
	case "Bound":
		return c.bound()
	case "Lost":
		return rule.Is(health.Failed, "ClaimLost", "its volume "+c.Spec.VolumeName+" is gone")
	case "", "Pending":
		return c.pending()
	}
	return unknownPhase(c.Status.Phase)
}

// bound does not wait for FileSystemResizePending, which lasts until a Pod next mounts the volume.
func (c *volumeClaim) bound() rule.Finding {
	if adverse := c.Status.Health.Conditions; len(adverse) > 0 {
		return rule.Is(health.Degraded, cmp.Or(adverse[0].Reason, adverse[0].Status), adverse[0].Message)
	}
	for _, problem := range []string{"ControllerResizeError", "NodeResizeError", "ModifyVolumeError"} {
		if found := c.Status.Conditions.Get(problem); found.True() {
			return found.As(health.Degraded)
		}
	}
	for _, change := range []string{"Resizing", "ModifyingVolume"} {
		if found := c.Status.Conditions.Get(change); found.True() && !c.Status.Conditions.Get("FileSystemResizePending").True() {
			return found.As(health.Progressing)
		}
	}
	return rule.Is(health.Running, "Bound", "")
}

// pending tells a claim that waits for a consumer without its StorageClass: once
// a node is chosen, or at once if binding is immediate, the claim is annotated.
func (c *volumeClaim) pending() rule.Finding {
	started := cmp.Or(
		c.Spec.VolumeName,
		c.Meta.Annotations.Get("volume.kubernetes.io/selected-node"),
		c.Meta.Annotations.Get("volume.kubernetes.io/storage-provisioner"),
		c.Meta.Annotations.Get("volume.beta.kubernetes.io/storage-provisioner"),
	)
	if started == "" && c.Spec.StorageClassName != "" {
		return awaitingConsumer(&c.Meta)
	}
	return rule.Is(health.Pending, "Unbound", "waiting for a volume").From(c.Meta.CreationTimestamp)
}

type volume struct {
	rule.Header
	Status struct {
		Phase   string      `json:"phase"`
		Reason  string      `json:"reason"`
		Message string      `json:"message"`
		Since   health.Time `json:"lastPhaseTransitionTime"`
	} `json:"status"`
}

func (v *volume) Judge(*rule.Graces) rule.Finding {
	status := &v.Status
	switch status.Phase {
	case "Available", "Bound", "Released": // A retained volume stays Released, as was asked.
		return rule.Is(health.Running, status.Phase, "").From(status.Since)
	case "Failed":
		return rule.Is(health.Failed, cmp.Or(status.Reason, "ReclaimFailed"), status.Message).From(status.Since)
	case "", "Pending":
		return rule.Is(health.Pending, cmp.Or(status.Reason, "Pending"), status.Message).From(v.Meta.CreationTimestamp)
	}
	return unknownPhase(status.Phase)
}

type volumeError struct {
	Message string `json:"message"`
}

type volumeAttachment struct {
	rule.Header
	Status struct {
		Attached    bool        `json:"attached"`
		AttachError volumeError `json:"attachError"`
		DetachError volumeError `json:"detachError"`
	} `json:"status"`
}

func (a *volumeAttachment) Judge(graces *rule.Graces) rule.Finding {
	switch status := &a.Status; {
	case a.Meta.DeletionTimestamp != 0:
		return rule.Is(health.Terminating, "Detaching", status.DetachError.Message)
	case status.Attached:
		return rule.Is(health.Running, "Attached", "")
	case status.AttachError.Message != "":
		// The error's own time is that of the last retry.
		f := rule.Is(health.Progressing, "AttachError", status.AttachError.Message)
		return f.From(a.Meta.CreationTimestamp).After(graces.Unsynced, health.Degraded)
	}
	return rule.Is(health.Progressing, "Attaching", "").From(a.Meta.CreationTimestamp).After(graces.Unready, health.Degraded)
}
