# SPDX-License-Identifier: GPL-2.0
# Reads what check.sh collected, and gives a verdict on each of pcm's totals.

BEGIN {
	TOLERANCE = 0.02
	ESTIMATE_TOLERANCE = 0.05
	POINTS = 0.25		# for percentages near zero
	LOAD_SHARE = 0.9	# a memory controller may merge a few requests

	count = split("IPC ipc Busy% c0_percent Bzy_MHz freq_mhz " \
		      "CPU%c3 c3_percent CPU%c6 c6_percent CPU%c7 c7_percent " \
		      "PkgWatt package_watts CorWatt core_watts " \
		      "RAMWatt dram_watts", word, " ")
	for (i = 1; i < count; i += 2)
		metric_of[word[i]] = word[i + 1]
	for (i = 2; i <= 10; i++)
		metric_of[(i < 10 ? "Pkg%pc" : "Pk%pc") i] = "pkg_c" i "_percent"

	why["l2_misses"] = why["l3_misses"] = \
		"perf's cache events are defined differently"
	why["c1_percent"] = "turbostat defines it differently"
	why["smi"] = "too rare for a rate"
	why["thermal_headroom_celsius"] = "the tools read it at different moments"
	why["freq_percent"] = why["pkg_c0_percent"] = "neither tool has it"
}

part == "events" {
	scale[$1] = $2
	if ($4 == "apart")
		apart["perf", $1] = 1
	for (i = split($3, word, ","); i; i--)
		metric_of[bare(word[i])] = $1
}

part == "load" { least[$1] = $2 }
part == "load-apart" { least_apart[$1] = $2 }

# On a CPU that it does not know, turbostat warns first.
part == "turbostat" && $2 == "sec" {
	their_seconds[part] = $1
	heading_line = FNR + 1
}

(part == "pcm" && FNR == 1) || (part == "turbostat" && FNR == heading_line) {
	for (i = 1; i <= NF; i++) {
		heading[i] = $i
		if (part == "pcm" && i > 4 && !($i in seen))
			seen[metrics[++nr_metrics] = $i] = 1
	}
}

part == "pcm" && $2 == "total" {
	our_seconds[peer] = $3 / 1e9
	status[peer] = " " $4 " "
	for (i = 5; i <= NF; i++)
		if ($i != "")
			ours[peer, heading[i]] = $i
}

part == "perf" && $3 == "duration_time" { their_seconds[run] = $1 / 1e9 }

# The fields are the count, its unit, the event, and the time and share it ran.
part == "perf" && bare($3) in metric_of {
	metric = metric_of[bare($3)]
	theirs[part, metric] += $1 * ($2 == "MiB" ? 1048576 : scale[metric])
	if ($1 !~ /^[0-9]/)
		why[metric] = "perf says " $1 (run == "apart" ? \
			      "; stop pcm's sampler and readers first" : "")
	if ($5 < 100)
		rotated[part, metric] = 1
}

part == "turbostat" && heading_line && FNR == heading_line + 1 {
	for (i = 1; i <= NF; i++)
		if (heading[i] in metric_of)
			theirs[part, metric_of[heading[i]]] = $i
}

# An event's name without its PMU, which perf adds or drops as it likes
function bare(event,	piece) {
	return split(event, piece, "/") > 1 ? piece[2] : event
}

function abs(x) {
	return x < 0 ? -x : x
}

function says(peer, metric, word) {
	return index(status[peer], " " metric ":" word " ")
}

function verdict(metric, our, peer, their, good, rule) {
	printf "%-21s %11.5g  %-9s %11.5g  %s (%s)\n", metric, our, peer, their,
	       good ? "ok" : "DIFFERS", rule
	compared[quantity(metric)] = 1
	nr_compared++
	nr_differ += !good
}

# Bytes stand for bytes a second too, and joules for watts.
function quantity(metric) {
	sub(/_per_sec$/, "", metric)
	sub(/_watts$/, "_joules", metric)
	return metric
}

function compare(peer, metric,	our, their, share, slack, stretch, separate) {
	if (!((peer, metric) in theirs) || metric in why)
		return
	if (!((peer, metric) in ours) || says(peer, metric, "partial")) {
		why[metric] = "pcm has no value for the whole machine; " \
			      "see pcmdump check"
		return
	}
	our = ours[peer, metric]
	their = theirs[peer, metric]
	separate = (peer, metric) in apart
	share = says(peer, metric, "estimated") || (peer, metric) in rotated ||
		separate ? ESTIMATE_TOLERANCE : TOLERANCE

	# The load runs for a time, and may get further in one run than another.
	if (separate)
		their *= least[metric] / least_apart[metric]

	# The peer also measures pcmdump as it starts and ends.
	stretch = their_seconds[separate ? "apart" : peer] / our_seconds[peer]
	share += abs(stretch - 1)
	slack = metric ~ /_percent$/ ? POINTS : 0
	verdict(metric, our, peer, their,
		abs(our - their) <= their * share + slack,
		sprintf("within %.1f %%%s", 100 * share,
			separate ? ", in separate runs" : ""))
	nr_by_peers++
}

function compare_with_load(metric) {
	if (metric in least && ("perf", metric) in ours &&
	    !says("perf", metric, "partial"))
		verdict(metric, ours["perf", metric], "the load", least[metric],
			ours["perf", metric] >= LOAD_SHARE * least[metric],
			"at least")
}

END {
	printf "\n%-21s %11s  %-9s %11s  %s\n", "metric", "pcm", "against",
	       "value", "verdict"
	for (m = 1; m <= nr_metrics; m++) {
		compare("perf", metrics[m])
		compare("turbostat", metrics[m])
		compare_with_load(metrics[m])
	}

	print "\nNot compared:"
	for (m = 1; m <= nr_metrics; m++) {
		metric = metrics[m]
		unmet = !(metric in compared) ||
			(("perf", metric) in apart && metric in why)
		if (metric == quantity(metric) && unmet)
			printf "%-25s %s\n", metric, (metric in why ? why[metric] : \
			       "neither tool gives it on this machine")
	}
	for (key in theirs) {
		split(key, word, SUBSEP)
		if (!(word[2] in seen))
			printf "%-25s only %s gives it; see pcmdump check\n",
			       word[2], word[1]
	}
	printf "%-25s %s\n", "cache, topdown, l3:*", "not among the default groups"

	printf "\n%d compared, %d differ\n", nr_compared, nr_differ
	exit nr_differ ? 1 : nr_by_peers ? 0 : 2
}
