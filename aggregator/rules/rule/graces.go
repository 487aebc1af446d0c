package rule

import "time"

// Graces are how long a symptom may last before it changes the phase.
type Graces struct {
	// ReplicaFailure is how long an owner that has available replicas may fail to create more.
	ReplicaFailure time.Duration `yaml:"replicaFailure"`
	// ImagePull is how long an image pull or a container's configuration may fail.
	ImagePull time.Duration `yaml:"imagePull"`
	// Unready is how long a Pod may be unschedulable or unready.
	Unready time.Duration `yaml:"unready"`
	// Terminating is how long an object may outlive its deletionTimestamp.
	Terminating time.Duration `yaml:"terminating"`
	// Metrics is how long an autoscaler may be without metrics.
	Metrics time.Duration `yaml:"metrics"`
	// NoStatus is how long an object may go without the status that its kind declares.
	NoStatus time.Duration `yaml:"noStatus"`
	// Unsynced is how long a condition such as Synced may be False.
	Unsynced time.Duration `yaml:"unsynced"`
}

// DefaultGraces returns the graces that apply unless the config file sets others.
func DefaultGraces() Graces {
	return Graces{
		ReplicaFailure: 5 * time.Minute,
		ImagePull:      5 * time.Minute,
		Unready:        10 * time.Minute,
		Terminating:    10 * time.Minute,
		Metrics:        5 * time.Minute,
		NoStatus:       5 * time.Minute,
		Unsynced:       5 * time.Minute,
	}
}
