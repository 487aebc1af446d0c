package main

import (
	"fmt"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/table"
)

// Every query merges the replicas by grouping on an owner's own labels.
const (
	ownerLabels = "cluster, namespace, group, kind, name"
	inFleet     = `cluster=~"$cluster", namespace=~"$namespace"`
	isOwner     = inFleet + `, group=~"$group", kind="$kind", name="$name"`
)

var (
	// Best first: where replicas disagree, a timeline shows the later one.
	phases = []shade{
		{"Running", "green"}, {"Succeeded", "dark-green"}, {"Suspended", "purple"},
		{"Pending", "super-light-blue"}, {"Progressing", "blue"}, {"Terminating", "yellow"}, {"Unknown", "gray"},
		{"Degraded", "orange"}, {"Failed", "red"},
	}
	statuses       = []shade{{"True", "green"}, {"Unknown", "gray"}, {"False", "red"}}
	targetStatuses = []shade{
		{"Succeeded", "green"}, {"Progressing", "blue"}, {"ToApply", "super-light-blue"}, {"Skip", "purple"},
		{"Unknown", "gray"}, {"TimeOut", "orange"}, {"Failed", "red"},
	}
	downOrUp = []shade{{"Down", "red"}, {"Up", "green"}}
)

// ordinal turns a label of the owner's gauge into the index of its shade.
func ordinal(metric, label string, shades []shade) string {
	terms := make([]string, len(shades))
	for i, s := range shades {
		terms[i] = fmt.Sprintf("%s{%s, %s=%q} * %d", metric, isOwner, label, s.name, i)
	}
	return fmt.Sprintf("max by (%s) (\n  %s\n)", ownerLabels, strings.Join(terms, "\n  or "))
}

func owners(selector string) string {
	return fmt.Sprintf("group by (%s, phase) (kubevitals_phase{%s})", ownerLabels, selector)
}

// troubles lists owners in some phases, with their cause and the seconds spent in the phase.
func troubles(title, selector string) *table.PanelBuilder {
	expr := fmt.Sprintf(`max by (%[1]s, phase, reason, cause_kind, cause_name) (
  kubevitals_phase{%[2]s}
  * on (job, instance, %[1]s) group_left (reason, cause_kind, cause_name) (kubevitals_cause_info or ignoring (phase, reason, cause_kind, cause_name) kubevitals_phase)
  * on (job, instance, %[1]s) group_left () (time() - kubevitals_phase_since_timestamp_seconds or ignoring (phase) kubevitals_phase * NaN)
)`, ownerLabels, selector)
	return list(title, expr, "for", "cluster", "namespace", "kind", "name", "phase", "reason", "cause_kind", "cause_name", "group").
		OverrideByName("for", []dashboard.DynamicConfigValue{{Id: "unit", Value: "s"}, {Id: "decimals", Value: 1}}).
		OverrideByName("name", toOwner())
}

func fleet() board {
	// With no gauges at all the answer is "No data", never a reassuring zero.
	inPhase := func(title, color, pattern string) *stat.PanelBuilder {
		return count(title, color, fmt.Sprintf("count(%s) or 0 * group(kubevitals_ready == 1)", owners(fmt.Sprintf("%s, phase=~%q", inFleet, pattern))))
	}
	return with(newBoard("Fleet", anyOf("cluster", "kubevitals_cluster_up"), anyOf("namespace", `kubevitals_phase{cluster=~"$cluster"}`)),
		inPhase("Failed", "red", "Failed"),
		inPhase("Degraded", "orange", "Degraded"),
		inPhase("Unknown", "yellow", "Unknown"),
		inPhase("On their way", "blue", "Pending|Progressing|Terminating"),
		inPhase("Healthy", "green", "Running|Succeeded|Suspended"),
		count("Clusters out of sight", "red", `sum(1 - max by (cluster) (kubevitals_cluster_up{cluster=~"$cluster"}))`),
		troubles("Broken now, and why", inFleet+`, phase=~"Failed|Degraded"`),
		stack("Top owners by phase", "phase", phases, "count by (phase) ("+owners(inFleet)+")"),
		stack("Broken top owners by namespace", "namespace", nil, "count by (namespace) ("+owners(inFleet+`, phase=~"Failed|Degraded"`)+")"),
		troubles("Waiting, and for what", inFleet+`, phase=~"Pending|Progressing|Terminating|Unknown"`),
	)
}

func owner() board {
	return with(newBoard("Owner",
		anyOf("cluster", "kubevitals_cluster_up"),
		anyOf("namespace", `kubevitals_phase{cluster=~"$cluster"}`),
		anyOf("group", "kubevitals_phase{"+inFleet+"}"),
		oneOf("kind", "kubevitals_phase{"+inFleet+`, group=~"$group"}`),
		oneOf("name", "kubevitals_phase{"+inFleet+`, group=~"$group", kind="$kind"}`)),
		timeline("Phase", "{{cluster}} {{namespace}}/{{name}}", phases, ordinal("kubevitals_phase", "phase", phases)).Height(4),
		timeline("ResourcesHealthy", "{{cluster}} {{namespace}}/{{name}}", statuses, ordinal("kubevitals_resources_healthy", "status", statuses)).Height(4),
		timeline("State", "{{state}}", []shade{{" ", "blue"}}, "0 * group by (state) (kubevitals_state{"+isOwner+"})").
			Description("The system's own word for where the owner stands. Only some kinds have one."),
		timeline("Cause", "{{cause_kind}} {{cause_name}}: {{reason}}", []shade{{" ", "orange"}},
			"0 * group by (cause_kind, cause_name, reason) (kubevitals_cause_info{"+isOwner+"})"),
		troubles("Now", isOwner).Height(5),
	)
}

func rollouts() board {
	const chosen = `{rollout=~"$rollout"}`
	const targets = "max by (rollout, status) (kubevitals_rollout_targets" + chosen + ")"
	return with(newBoard("Rollouts", anyOf("rollout", "kubevitals_rollout_breached")),
		count("Breached", "red", "sum(max by (rollout) (kubevitals_rollout_breached"+chosen+"))").Span(12),
		count("Done", "green", "sum(min by (rollout) (kubevitals_rollout_done"+chosen+"))").Span(12),
		timeline("State", "{{rollout}}", []shade{{"Under way", "blue"}, {"Done", "green"}, {"Breached", "red"}},
			"max by (rollout) (2 * kubevitals_rollout_breached"+chosen+" + kubevitals_rollout_done"+chosen+")"),
		stack("Targets of $rollout", "status", targetStatuses, "sum by (status) ("+targets+")").Span(24).
			Repeat("rollout").RepeatDirection(dashboard.PanelRepeatDirectionV),
	)
}

func service() board {
	// The runtime's metrics have the same names in every Go program.
	const ours = " and on (job, instance) kubevitals_build_info"
	const inCluster = `{cluster=~"$cluster"}`
	return with(newBoard("Service", anyOf("cluster", "kubevitals_cluster_up"), anyOf("namespace", "kubevitals_objects"+inCluster)),
		count("Ready replicas", "green", "sum(kubevitals_ready)").Span(8),
		count("Kinds watched", "text", "sum(max by (cluster, group, kind) (kubevitals_source_up"+inCluster+"))").Span(8),
		count("Kinds not watched", "orange", "sum(1 - max by (cluster, group, kind) (kubevitals_source_up"+inCluster+"))").Span(8),
		timeline("Connection to each cluster", "{{cluster}} from {{instance}}", downOrUp, "kubevitals_cluster_up"+inCluster),
		list("Kinds not watched", "max by (cluster, group, kind) (kubevitals_source_up"+inCluster+") == 0", "", "cluster", "group", "kind").
			Span(12).Height(8).Description("`kubevitals coverage` gives the reasons."),
		stack("Objects by phase", "phase", phases, "sum by (phase) (max by (cluster, namespace, group, kind, phase) (kubevitals_objects{"+inFleet+"}))"),
		graph("Memory", "bytes", "{{instance}}", "process_resident_memory_bytes"+ours),
		graph("CPU cores", "short", "{{instance}}", "rate(process_cpu_seconds_total[$__rate_interval])"+ours),
		graph("Calls", "reqps", "{{method}} {{code}}", "sum by (method, code) (rate(kubevitals_requests_total[$__rate_interval]))"),
		graph("Call duration, 99th percentile", "s", "{{method}}",
			"histogram_quantile(0.99, sum by (method, le) (rate(kubevitals_request_duration_seconds_bucket[$__rate_interval])))"),
		graph("Open streams", "short", "{{instance}}", "kubevitals_streams"),
		graph("Access reviews", "reqps", "{{review}} {{result}}", "sum by (review, result) (rate(kubevitals_access_reviews_total[$__rate_interval]))"),
		list("Replicas", "group by (job, instance, version) (kubevitals_build_info)", "", "job", "instance", "version").Height(5),
	)
}
