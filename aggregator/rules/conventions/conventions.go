// Package conventions judges kinds that nobody wrote a rule for, by the habits
// that operators share. It reads the names in a status as words, gathers a clue
// from each condition and field, and lets the weightiest decide.
package conventions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// conventions is what is known of a kind before any object is read.
type conventions struct {
	schema  *rule.Schema
	graces  rule.Graces
	columns columns
	// kindNames are the kind's name and its last word, in lower case.
	kindNames [2]string
	// runsOnce is set if the kind is named like work that ends, isJob if like a Job.
	runsOnce, isJob, recurs bool
	// mayEnd is set if the kind is a run once its phase says that it is done.
	mayEnd bool
	// countsReady is set if the schema has a count of ready replicas.
	countsReady bool
}

// New returns the conventions for one kind. schema is nil if the CRD is not at hand.
func New(kind health.GroupKind, schema *rule.Schema, graces rule.Graces) rule.Dynamic {
	name := meaningOf(kind.Kind)
	words := split(kind.Kind)
	recurs := slices.ContainsFunc(words, func(word string) bool { return recurring[word] })
	runsOnce := runs[name.last] || occasions[name.last] && len(words) > 1 && runs[words[len(words)-2]]
	c := &conventions{
		schema: schema, graces: graces, columns: columnsOf(schema),
		kindNames: [2]string{name.joined, name.last},
		runsOnce:  runsOnce && !recurs, isJob: name.last == "job", recurs: recurs, mayEnd: mayEnd[name.last] && !recurs,
	}
	if schema != nil {
		for key, jsonType := range schema.Fields {
			c.countsReady = c.countsReady || jsonType == "integer" && meaningOf(key).role == readyCount
		}
	}
	return c
}

// pauses are the fields of a spec that pause an object when true.
var pauses = []rule.Path{
	{"suspend"}, {"suspended"}, {"paused"}, {"pause"}, {"stopped"}, {"hibernate"}, {"halted"}, {"shutdown"},
	{"runPolicy", "suspend"},
	{"strategy", "paused"}, {"updateStrategy", "paused"}, {"updateStrategy", "rollingUpdate", "paused"},
}

// pauseAnnotations pause an object when "true", under any operator's prefix.
var pauseAnnotations = set(`paused pause suspend suspended pause-reconciliation pause-reconcile reconcile-paused reconciliation-paused`)

func (c *conventions) Paths() []rule.Path {
	paths := []rule.Path{
		{"spec", "replicas"}, {"spec", "schedule"}, {"spec", "updateStrategy", "type"},
		{"spec", "updateStrategy", "partition"}, {"spec", "updateStrategy", "rollingUpdate", "partition"},
	}
	for _, path := range pauses {
		paths = append(paths, append(rule.Path{"spec"}, path...))
	}
	if c.schema == nil || c.schema.Fields == nil {
		return append(paths, rule.Path{"status"})
	}
	for _, column := range c.columns.states {
		paths = append(paths, column.path)
	}
	// The bulk of a large status is history and inventory, which need not be decoded.
	for key, jsonType := range c.schema.Fields {
		switch role := meaningOf(key).role; {
		case role == conditionList:
			for _, field := range conditionFields {
				paths = append(paths, rule.Path{"status", key, field})
			}
		case jsonType == "array" && !role.readsList() && !textWords[key], jsonType == "object" && !role.readsMapping():
		default:
			paths = append(paths, rule.Path{"status", key})
		}
	}
	return paths
}

// reading is the state of judging one object.
type reading struct {
	*conventions
	meta *rule.Meta
	spec any
	// isRun is set if the object does its work once, so that it can finish.
	isRun bool

	// evidence is about the whole object. parts is about its components and steps,
	// and is heard only where the whole is silent or unwell.
	evidence
	parts evidence

	stateText   string
	stateOrder  int
	stateIsWell bool
	stateIsBusy bool
	// refuted is set by a field such as passed: false.
	refuted bool
	// observed is the generation that the verdict speaks for; newestStale is that of conditions left out.
	observed, newestStale rule.Generation
}

func (c *conventions) Judge(object *rule.Object) rule.Finding {
	r := reading{conventions: c, meta: object.Meta, spec: object.Fields["spec"]}
	status, _ := object.Fields["status"].(map[string]any)
	if word, isWord := object.Fields["status"].(string); isWord && word != "" {
		status = map[string]any{"status": word}
	}
	if len(status) == 0 && c.schema != nil && c.schema.Status != rule.StatusDeclared {
		return rule.Exists(r.meta)
	}
	r.read(status, object.Fields)

	var f rule.Finding
	// A paused controller stops writing, so only a fault that it saw since is news.
	// That it gave up stands, unless the status shows that this was for an earlier generation.
	isNews := r.best.rank >= faulty && r.meta.Generation != 0 && int64(r.observed) >= r.meta.Generation ||
		r.best.rank == hopeless && r.observed == 0
	switch {
	case r.isPaused() && r.best.rank != finished && !isNews:
		f = r.suspended()
		f.State = r.stateText
	case len(status) == 0:
		f = rule.NoStatus(r.meta, &c.graces)
	case r.best.rank == unobserved:
		f = rule.Unobserved(r.observed, r.meta)
	default:
		f = r.finding(r.stateText, r.isRun, &c.graces)
		f.ObservedGeneration = int64(min(r.observed, rule.Generation(r.meta.Generation)))
		if r.isRun && (r.best.rank == finished || r.best.rank == hopeless) {
			f.Traits, f.Since = health.Finished, cmp.Or(endOf(status), f.Since)
		}
	}
	f.Traits |= health.HasStatus
	return f
}

func (r *reading) read(status, object map[string]any) {
	isDone := r.mayEnd && meaningOf(cmp.Or(text(status["phase"]), text(status["state"]))).tone == done
	r.isRun = (r.runsOnce || isDone || !r.recurs && status["conditions"] == nil && endOf(status) != 0) && lookup(r.spec, "schedule") == nil
	claimed := generation(status["observedGeneration"])
	// Some controllers advance it only on success, while their conditions say which generation failed.
	if claimed.Behind(r.meta) {
		r.add(clue{}, unobserved)
		var fresh evidence
		r.conditions(&fresh, currentOnly(status["conditions"], r.meta))
		if fresh.best.rank >= faulty || fresh.best.rank >= unready && fresh.best.rank <= waiting {
			r.evidence = fresh
		} else {
			r.observed = claimed
		}
		return
	}
	r.observed = max(claimed, 0)

	r.fields(&r.evidence, status, 0)
	r.printed(object)
	if r.best.rank == finished && r.stateIsBusy { // One state is that of a step.
		r.best = clue{rank: working, reason: "InProgress"}
	}
	r.stateIsWell = r.best.rank == well && r.stateText != ""
	r.allConditions(status)

	switch part := r.parts.best; {
	case r.best.rank == finished && r.refuted:
		r.add(clue{reason: "NotPassed", message: explanation(status), since: r.best.since}, hopeless)
	case r.best.rank < well && part.rank > well:
		// A part that failed or stopped does not say so of the whole.
		r.add(part, [...]rank{untold: unfamiliar, warned: warned, tooFew: tooFew, unready: unready, wanting: wanting, working: working,
			waiting: waiting, resting: unfamiliar, going: working, finished: likelyWell, unobserved: working, faulty: faulty, hopeless: faulty}[part.rank])
	case r.best.rank < likelyWell:
		r.add(part, min(part.rank, likelyWell))
	case part.rank >= faulty && r.best.rank > well && r.best.rank <= unready:
		r.add(part, faulty)
	}
	if message := text(status["message"]); r.best.rank == noSign && complaint(message) == fault {
		r.add(clue{reason: "Error", message: message}, faulty)
	}
	r.explainSilence()
}

func (r *reading) allConditions(status map[string]any) {
	current := false
	for key, value := range status {
		list, isList := value.([]any)
		switch role := meaningOf(key).role; {
		case role == conditionList && isList:
			current = r.conditions(&r.evidence, list) || current
		case role == conditionList && value != nil:
			r.add(clue{reason: "Unreadable", message: "status.conditions is not a list"}, untold)
		}
	}
	for key, value := range status {
		if list, _ := value.([]any); len(list) > 0 && meaningOf(key).role == parentList {
			current = r.parents(list) || current
		}
	}
	if !current && r.newestStale > 0 && r.observed < rule.Generation(r.meta.Generation) {
		r.evidence = evidence{}
		r.behind(&r.evidence, r.newestStale)
	}
}

// parents weighs each parent's conditions by themselves. One with nothing
// current is left out: controllers seldom remove the entry of a former parent.
func (r *reading) parents(list []any) (current bool) {
	for _, parent := range list {
		var own evidence
		if conditions, _ := lookup(parent, "conditions").([]any); r.conditions(&own, conditions) {
			current = true
			r.best.consider(own.best)
			r.notReady.consider(own.notReady)
			r.degradeAt(own.lasting, own.lastingAt)
		}
	}
	return current
}

// behind notes that what speaks for the object does so for an earlier generation.
func (r *reading) behind(e *evidence, observed rule.Generation) {
	e.add(clue{}, unobserved)
	r.newestStale = max(r.newestStale, observed)
}

// explainSilence words a verdict that nothing decided. A new object has a while to say more.
func (r *reading) explainSilence() {
	switch best := &r.best; best.rank {
	case unobserved:
		r.observed = r.newestStale
	case noSign:
		*best = clue{reason: "NoHealthReported", message: "the status says nothing of health", since: r.meta.CreationTimestamp}
	case unfamiliar:
		best.message = cmp.Or(best.message, "the state is not one that conventions know")
		fallthrough
	case reached:
		best.since = cmp.Or(best.since, r.meta.CreationTimestamp)
	default:
	}
}

func currentOnly(conditions any, meta *rule.Meta) []any {
	list, _ := conditions.([]any)
	return slices.DeleteFunc(slices.Clone(list), func(entry any) bool {
		return int64(generation(lookup(entry, "observedGeneration"))) < meta.Generation
	})
}

func endOf(status map[string]any) (end health.Time) {
	for key, value := range status {
		if meaningOf(key).role == endTime {
			end = max(end, timestamp(value))
		}
	}
	return end
}

// suspended tells a pause from a wait: Kueue holds any kind of job back by suspending it.
func (r *reading) suspended() rule.Finding {
	if r.meta.Labels.Get("kueue.x-k8s.io/queue-name") == "" {
		return rule.Is(health.Suspended, "Suspended", "")
	}
	f := rule.Is(health.Pending, "Queued", "waiting for admission")
	f.Traits = health.Queued
	return f
}

func (r *reading) isPaused() bool {
	for _, path := range pauses {
		if truth(text(lookup(r.spec, path...))) == health.StatusTrue {
			return true
		}
	}
	return slices.ContainsFunc(r.meta.Annotations, func(annotation health.Label) bool {
		_, name, _ := strings.Cut(annotation.Key, "/")
		return truth(annotation.Value) == health.StatusTrue && pauseAnnotations[name]
	})
}
