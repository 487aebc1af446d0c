package conventions

import (
	"regexp"
	"strings"
)

// tone is what a word, or a name made of words, says about health. Where the
// words of a name disagree, the greater tone usually prevails.
type tone uint8

const (
	neutral tone = iota
	// optional is good to have, but nothing is wrong without it.
	optional
	// milestone is a step that was reached, which does not say that the last one was.
	milestone
	good
	done
	unknown
	queued
	busy
	// lacking is the plain opposite of good, with no cause given.
	lacking
	leaving
	paused
	warning
	// absent is something needed that is not there, which it may be in a moment.
	absent
	fault
	// fatal is a fault that the controller has given up on.
	fatal
)

// lexicon holds words of operators' APIs. A word with "un" in front, or "not"
// before it, need not be listed, nor one that ends in "ing" and starts a name.
var lexicon = index(map[tone]string{
	optional: `active enabled upgradeable upgradable migratable scalable schedulable able leader primary`,
	milestone: `initialized initialised launched registered scheduled submitted bootstrapped started allocated
		assigned reserved claimed adopted acknowledged`,
	good: `ready readiness available healthy running ok okay green up online operational normal stable serving live alive
		synced synchronized synchronised sync insync uptodate current latest reconciled applied deployed installed
		provisioned established programmed accepted admitted approved resolved bound attached connected reachable
		configured created updated valid validated verified compliant issued published promoted released exported
		imported loaded mounted discoverable discovered advertised propagated enforced functional working steady
		converged consistent satisfied matching matches joined activated authorized authenticated licensed usable
		good true reconcilable processed signed replicated protected listening inuse generated idle standby exists
		provided realized optimal owned`,
	done:    `succeeded succeed success successful successfully complete completed finished done passed pass restored`,
	unknown: `unknown inconclusive indeterminate undetermined`,
	queued:  `pending queued enqueued queueing inqueue requested unscheduled`,
	busy: `progressing progress inprogress reconciling creating updating upgrading provisioning deploying installing
		initializing initialising init starting restarting scaling rolling pulling building processing syncing applying
		configuring migrating restoring recovering resizing issuing renewing preparing bootstrapping modifying
		rebooting resuming pausing suspending stopping draining finalizing finalising promoting rebalancing waiting
		awaiting wait retrying importing cloning uploading downloading validating replacing expanding launching
		disrupting remediating executing ongoing underway synchronizing`,
	lacking: `down offline outofsync outdated stale incomplete disconnected false yellow amber`,
	leaving: `deleting terminating destroying uninstalling deprovisioning`,
	paused:  `paused suspended suspend stopped hibernated hibernation hibernating halted disabled sleeping shutdown poweredoff`,
	warning: `warning warnings warn orange partial partially limited`,
	absent:  `missing notfound nonexistent unsupported terminated deleted ignored orphaned`,
	fault: `error errors errored err erred fail fails failed failing failure failures fault faulted faulty degraded
		unhealthy broken bad red critical crash crashed crashing crashloop backoff oom oomkilled killed dead lost panic
		exception timeout timedout expired exceeded exhausted insufficient denied forbidden rejected refused revoked
		unauthorized unauthenticated unreachable unschedulable unsuccessful unresolvable unsatisfiable unable cannot
		invalid illegal malformed misconfigured misconfiguration incompatible inconsistent mismatch corrupt corrupted
		conflict conflicted conflicting conflicts duplicate blocked stuck abort aborted canceled cancelled evicted
		pressure problem problems violation violated noncompliant fallback abnormal impaired outage alarm
		overloaded inaccessible unexpectedly`,
	fatal: `stalled terminal fatal unrecoverable irrecoverable`,
})

// compounds are words that mean something else together.
var compounds = map[[2]string]string{
	{"up", "to"}: "upto", {"upto", "date"}: "uptodate", {"out", "of"}: "outof", {"outof", "sync"}: "outofsync",
	{"outof", "date"}: "outdated", {"outof", "memory"}: "oom", {"timed", "out"}: "timedout", {"time", "out"}: "timeout",
	{"back", "off"}: "backoff", {"powered", "off"}: "poweredoff", {"shut", "down"}: "shutdown", {"in", "use"}: "inuse",
	{"non", "compliant"}: "noncompliant", {"could", "not"}: "cannot", {"can", "not"}: "cannot",
	{"deadline", "exceeded"}: "fatal", {"limit", "exceeded"}: "exceeded", {"retries", "exceeded"}: "fatal",
	{"invalid", "spec"}: "fatal", {"spec", "invalid"}: "fatal", {"fail", "over"}: "failover", {"roll", "back"}: "rollback",
	{"rolled", "back"}: "failed", {"rollback", "succeeded"}: "failed", {"rollback", "complete"}: "failed",
	{"scaled", "down"}: "scaled", {"scale", "down"}: "scale", {"scaling", "down"}: "scaling", {"shutting", "down"}: "stopping",
	{"scale", "up"}: "scale", {"scaling", "up"}: "scaling", {"set", "up"}: "setup", {"as", "expected"}: "ok", {"not", "allowed"}: "denied",
	{"not", "permitted"}: "denied", {"not", "supported"}: "unsupported", {"not", "valid"}: "invalid",
	{"not", "started"}: "pending", {"not", "required"}: "unneeded", {"not", "needed"}: "unneeded",
	{"partially", "ready"}: "degraded", {"partially", "available"}: "degraded", {"partially", "healthy"}: "degraded",
	{"action", "required"}: "blocked", {"intervention", "required"}: "blocked",
	{"limit", "reached"}: "exceeded", {"update", "available"}: "offered", {"upgrade", "available"}: "offered",
	{"updates", "available"}: "offered", {"already", "exists"}: "conflict", {"rate", "limited"}: "backoff",
	{"outof", "disk"}: "exhausted", {"outof", "space"}: "exhausted", {"outof", "capacity"}: "exhausted",
	{"disk", "full"}: "exhausted", {"storage", "full"}: "exhausted", {"volume", "full"}: "exhausted",
	{"split", "brain"}: "broken", {"data", "loss"}: "lost", {"quorum", "loss"}: "lost", {"under", "replicated"}: "degraded",
	{"fault", "tolerant"}: "resilient", {"fault", "tolerance"}: "resilience", {"error", "free"}: "ok",
	{"failure", "domain"}: "zone", {"failure", "domains"}: "zones", {"well", "formed"}: "ok", {"delete", "complete"}: "deleted",
	{"scaled", "to"}: "scaledto", {"scaledto", "zero"}: "suspended", {"power", "off"}: "poweredoff",
	{"no", "quorum"}: "lost", {"failed", "over"}: "failover", {"read", "only"}: "readonly",
	{"filesystem", "read"}: "filesystemread", {"filesystemread", "only"}: "broken",
	{"readonly", "filesystem"}: "broken", {"no", "matching"}: "missing",
}

// alone holds words that have a tone only when they are all of a state or a reason.
var alone = index(map[tone]string{
	good:   `open`,
	queued: `new`,
	busy:   `bootstrap setup startup upgrade`,
	paused: `cordoned poweroff`,
})

var (
	negations = set(`not no non never without`)
	excuses   = regexp.MustCompile(`disabled|unneeded|skipped|not(enabled|configured|applicable|requested|used|managed)`)
	// presence are the words whose negation is absent.
	presence = set(`found exist exists present`)
	// stops are the words for a pause that are also said of an accident, as in HeartbeatStopped.
	stops = set(`stopped halted disabled shutdown poweredoff`)
	// aroundStops may stand beside one of them in a name that is about the whole object.
	aroundStops = set(`is was has been by on user manually request requested spec successfully gracefully complete
		completed all pods replicas workload service server database vm machine deployment`)
	// grants are what a provider suspends against its customer's will.
	grants = set(`account subscription billing payment license licence credential credentials access organization`)
	// uses follow "ready for" or "ready to" in a state that is the goal, and not a step before another.
	uses = set(`use serve serving service traffic connections connect requests accept receive work production`)
	// silences end the faults that are expected of something switched off.
	silences = set(`unreachable unavailable inaccessible disconnected offline`)
	// noFaults matches a count of zero in a message: "0 errors" or "failed: 0", but not "pod-0 failed".
	noFaults = regexp.MustCompile(`(?i)(^|[,;:(]\s*|\b(with|and|found) )(0|zero) (\w+ )?(errors?|failures?|failed|problems?|conflicts?|violations?)\b` +
		`|\b(errors?|failures?|failed)\s*[:=]\s*0\s*([,;)]|$)`)
	// wants matches a flag that says something needed is not there, and not an option such as allowMissing.
	wants = regexp.MustCompile(`^missing|(secret|config|configmap|ref|reference|target|source|parent|dependency)(missing|notfound)$`)
	// beforeIssue make the word after them a verb or a ticket, and not a problem.
	beforeIssue = set(`to can will open closed new github gitlab jira`)
	// topics are faults that also name what a part is for, as in ErrorPagesReady.
	topics = set(`error failure fault critical crash conflict alarm`)
	// ongoing are words in "ing" that name a thing or a steady activity, and so are not busy.
	ongoing = set(`monitoring logging tracing networking routing binding mapping billing streaming archiving
		existing listing string ring ping nothing something watching following leading accepting forwarding alerting`)

	// primaries ranks the condition types that speak for a whole object.
	primaries = map[string]uint8{
		"ready": 6, "readytouse": 6, "available": 5, "healthy": 4, "succeeded": 3, "successful": 3,
		"complete": 2, "completed": 2, "finished": 2, "done": 2, "running": 1,
	}
	// outages end states that are lacking, and that nothing is in on its way up.
	outages = set(`down offline disconnected unavailable`)
	// impairments say the same of an object under any key.
	impairments = set(`degraded Degraded DEGRADED unhealthy Unhealthy UNHEALTHY faulted Faulted`)
	// plainStates are the states of a part under any key.
	plainStates = set(`Succeeded Success Failed Error Pending Healthy Unhealthy Degraded`)
	// beginnings end good states in which a run has yet to do its work.
	beginnings = set(`created accepted admitted approved`)
	// steps end good reasons that mark a step of a rollout, and not its end.
	steps = set(`updated created`)
	// replicaWords are in the types of conditions about an object's replicas.
	replicaWords = regexp.MustCompile(`replicas|pods|members|instances`)
	// vital and syncing end the types of conditions that matter even when they give no reason.
	vital   = set(`healthy ready available`)
	syncing = set(`synced synchronized synchronised sync reconciled`)

	// runs end the names of kinds that do their work once.
	runs = set(`job run task build workflow pipelinerun backup restore migration test experiment analysis evaluation
		execution operation scan promotion upload download trial`)
	// occasions may follow one of them, as in BackupSession.
	occasions = set(`session action`)
	// mayEnd end the names of kinds that are runs with some operators and lasting with others.
	mayEnd    = set(`snapshot export import report check dump request verification benchmark rotation upgrade action`)
	recurring = set(`cron scheduled schedule periodic recurring`)
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

func index[T comparable](lists map[T]string) map[string]T {
	values := map[string]T{}
	for value, words := range lists {
		for word := range strings.FieldsSeq(words) {
			values[word] = value
		}
	}
	return values
}
