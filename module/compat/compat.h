/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module is written against the newest kernel. This header supplies what
 * older ones lack, as found by the programs in probes/.
 */
#ifndef PCM_COMPAT_H
#define PCM_COMPAT_H

#include <linux/bitfield.h>
#include <linux/cpumask.h>
#include <linux/hrtimer.h>
#include <linux/rcupdate.h>
#include <linux/sched/isolation.h>
#include <linux/topology.h>
#include <asm/msr.h>
#include <asm/processor.h>

#include "compat/have.h"

#ifdef HAVE_CPUID_API_H
#include <asm/cpuid/api.h>
#endif

#if defined(HAVE_AMD_SLASH_NODE_H)
#include <asm/amd/node.h>
#elif defined(HAVE_AMD_NODE_H)
#include <asm/amd_node.h>
#else
#include <asm/amd_nb.h>
#endif

/* Old headers declare it even if the kernel is built without it. */
static inline int pcm_amd_smn_read(u16 node, u32 address, u32 *value)
{
#ifdef CONFIG_AMD_NB
	return amd_smn_read(node, address, value);
#else
	return -ENODEV;
#endif
}

#ifndef HAVE_HRTIMER_SETUP
#ifndef HAVE_HRTIMER_INIT
#error "no known way to set up an hrtimer: see module/compat/probes/hrtimer_*.log"
#endif
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*fn)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = fn;
}
#endif

#ifndef HAVE_RDMSRQ_SAFE
#ifndef HAVE_RDMSRL_SAFE
#error "no known way to read an MSR: see module/compat/probes/rdmsr*.log"
#endif
#define rdmsrq_safe rdmsrl_safe
#endif

/* The same without the paravirtual call, which costs more than the rest */
static __always_inline int pcm_read_msr_inline(u32 address, u64 *value)
{
#ifdef HAVE_NATIVE_MSR_ERROR_ARG
	int err;

	*value = native_read_msr_safe(address, &err);
	return err;
#else
	return rdmsrq_safe(address, value);
#endif
}

#ifndef HAVE_HK_TYPE
#ifndef HAVE_HK_FLAG
#error "no known way to find isolated CPUs: see module/compat/probes/hk_*.log"
#endif
#define HK_TYPE_DOMAIN HK_FLAG_DOMAIN
#define HK_TYPE_TICK HK_FLAG_TICK
#endif

#ifdef HAVE_CPUINFO_APICID
#define CPUID_AMD_CACHES	0x8000001d
#define CPUID_AMD_L3		3
#define CPUID_AMD_SHARERS	GENMASK(25, 14)

/* Before 5.15 the kernel keeps the id to itself, so work it out as it does. */
static inline int pcm_llc_id_from_apic(unsigned int cpu)
{
	const struct cpuinfo_x86 *info = &cpu_data(cpu);
	unsigned int eax, ebx, ecx, edx;

	/* Until Zen, each node has one. */
	if (!cpu_has(info, X86_FEATURE_TOPOEXT) || info->x86 < 0x17)
		return topology_die_id(cpu);
	/* Zen 1 and Hygon have eight ids for each, however many are in use. */
	if (info->x86_vendor == X86_VENDOR_HYGON ||
	    (info->x86 == 0x17 && info->x86_model <= 0x1f))
		return info->apicid >> 3;
	cpuid_count(CPUID_AMD_CACHES, CPUID_AMD_L3, &eax, &ebx, &ecx, &edx);
	return info->apicid >> get_count_order(FIELD_GET(CPUID_AMD_SHARERS, eax) + 1);
}
#endif

/* Equal for CPUs that share a last-level cache. Only AMD parts need it. */
static inline int pcm_llc_id(unsigned int cpu)
{
#if defined(HAVE_PER_CPU_LLC_ID)
	return per_cpu_llc_id(cpu);
#elif defined(HAVE_GET_LLC_ID)
	return get_llc_id(cpu);
#elif defined(HAVE_CPUINFO_APICID)
	return pcm_llc_id_from_apic(cpu);
#else
#error "no known way to find a CPU's L3 cache: see module/compat/probes/*id.log"
#endif
}

/* Equal for CPUs that share an uncore, which AMD calls a node. */
static inline int pcm_die_id(unsigned int cpu)
{
	/* Kernels without a node id keep it in the die id. */
#ifdef HAVE_TOPOLOGY_AMD_NODE_ID
	if (boot_cpu_data.x86_vendor == X86_VENDOR_AMD ||
	    boot_cpu_data.x86_vendor == X86_VENDOR_HYGON)
		return topology_amd_node_id(cpu);
#endif
	return topology_die_id(cpu);
}

/* Completes the parameters of a probe on sched_switch. */
#ifdef HAVE_SCHED_SWITCH_STATE
#define PCM_AND_PREV_STATE(...) (__VA_ARGS__, unsigned int prev_state)
#else
#define PCM_AND_PREV_STATE(...) (__VA_ARGS__)
#endif

#ifdef HAVE_CONST_OWNERSHIP
#define PCM_OWNERSHIP_CONST const
#else
#define PCM_OWNERSHIP_CONST
#endif

#ifdef HAVE_CONST_BIN_ATTRIBUTE
#define PCM_BIN_CONST const
#else
#define PCM_BIN_CONST
#endif

/* The possible CPUs that neither nohz_full nor isolcpus sets apart. */
static inline void pcm_housekeeping_cpus(struct cpumask *cpus)
{
	/* Newer kernels replace the mask when a cpuset isolates CPUs. */
	rcu_read_lock();
	cpumask_and(cpus, housekeeping_cpumask(HK_TYPE_DOMAIN),
		    housekeeping_cpumask(HK_TYPE_TICK));
	rcu_read_unlock();
	cpumask_and(cpus, cpus, cpu_possible_mask);
}

#endif /* PCM_COMPAT_H */
