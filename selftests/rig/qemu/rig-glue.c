// SPDX-License-Identifier: GPL-2.0
/* Built into QEMU: loads the model named by $RIG_MODEL and connects it. */
#include "qemu/osdep.h"
#include <dlfcn.h>
#include "cpu.h"
#include "exec/address-spaces.h"
#include "hw/i386/pc.h"
#include "hw/pci-host/q35.h"
#include "qemu/error-report.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "sysemu/reset.h"
#include "sysemu/runstate.h"
#include "tcg/helper-tcg.h"
#include "rig-hooks.h"

static const struct rig_plugin *model;
static QEMUTimer *model_timer, *wake_timer;
static uint32_t tsc_khz;
static bool woken;

static int64_t now(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

uint64_t rig_tsc(void)
{
	return muldiv64(now(), tsc_khz, 1000000);
}

void rig_cpuid(const uint64_t in[4], uint32_t out[4])
{
	qemu_mutex_lock_iothread();
	model->cpuid(current_cpu->cpu_index, in, out);
	qemu_mutex_unlock_iothread();
}

static enum rig_result forward(enum rig_bus bus, uint64_t address,
			       unsigned int size, bool write, uint64_t *value)
{
	bool locked = qemu_mutex_iothread_locked();
	struct rig_access access = {
		.bus = bus,
		.cpu = current_cpu->cpu_index,
		.size = size,
		.write = write,
		.address = address,
		.value = *value,
	};
	enum rig_result result;

	if (!locked)
		qemu_mutex_lock_iothread();
	result = model->access(&access);
	if (!locked)
		qemu_mutex_unlock_iothread();
	*value = result == RIG_DONE ? access.value : ~0ULL;
	return result;
}

static bool cpu_access(enum rig_bus bus, bool write, uint64_t *value,
		       uintptr_t return_address)
{
	CPUX86State *env = current_cpu->env_ptr;
	enum rig_result result;

	result = forward(bus, (uint32_t)env->regs[R_ECX], 8, write, value);
	if (result == RIG_FAULT)
		raise_exception_err_ra(env, EXCP0D_GPF, 0, return_address);
	return result == RIG_DONE;
}

bool rig_cpu_read(enum rig_bus bus, uintptr_t return_address)
{
	CPUX86State *env = current_cpu->env_ptr;
	uint64_t value = 0;

	if (!cpu_access(bus, false, &value, return_address))
		return false;
	env->regs[R_EAX] = (uint32_t)value;
	env->regs[R_EDX] = value >> 32;
	return true;
}

bool rig_wrmsr(uint64_t value, uintptr_t return_address)
{
	return cpu_access(RIG_BUS_MSR, true, &value, return_address);
}

bool rig_pci(uint32_t address, unsigned int size, bool write, uint32_t *value)
{
	uint64_t wide = *value;

	/* The firmware, which never enters long mode, must find a plain Q35. */
	if (!current_cpu || !(X86_CPU(current_cpu)->env.hflags & HF_LMA_MASK))
		return woken && current_cpu && write &&
		       address == MCH_HOST_BRIDGE_PCIEXBAR;
	if (forward(RIG_BUS_PCI, address, size, write, &wide) == RIG_PASS)
		return false;
	*value = wide;
	return true;
}

static uint64_t mmio_read(void *base, hwaddr offset, unsigned int size)
{
	uint64_t value = 0;

	forward(RIG_BUS_MMIO, (uintptr_t)base + offset, size, false, &value);
	return value;
}

static void mmio_write(void *base, hwaddr offset, uint64_t value,
		       unsigned int size)
{
	forward(RIG_BUS_MMIO, (uintptr_t)base + offset, size, true, &value);
}

static void map_mmio(uint64_t base, uint64_t size)
{
	static const MemoryRegionOps ops = {
		.read = mmio_read,
		.write = mmio_write,
		.endianness = DEVICE_LITTLE_ENDIAN,
		.valid = { .min_access_size = 1, .max_access_size = 8 },
		.impl = { .min_access_size = 1, .max_access_size = 8 },
	};
	MemoryRegion *region = g_new0(MemoryRegion, 1);

	memory_region_init_io(region, NULL, &ops, (void *)base, "rig", size);
	memory_region_add_subregion_overlap(get_system_memory(), base, region,
					    10);
}

static void set_timer(int64_t when)
{
	timer_mod(model_timer, when);
}

static void raise_pmi(unsigned int cpu, bool then_mask)
{
	rig_tally(cpu, RIG_TALLY_PMIS);
	rig_apic_pmi(X86_CPU(qemu_get_cpu(cpu))->apic_state, then_mask);
}

static bool copy(uint64_t address, void *data, size_t size, bool to_guest)
{
	return !cpu_memory_rw_debug(current_cpu, address, data, size, to_guest);
}

struct rig_host rig_host = {
	.now = now,
	.set_timer = set_timer,
	.raise_pmi = raise_pmi,
	.map_mmio = map_mmio,
	.stall = rig_stall,
	.spend = rig_spend,
	.copy = copy,
};

static void on_timer(void *unused)
{
	model->timer();
}

static void on_reset(void *unused)
{
	model->reset();
}

/* The virtual clock stands still in S3, so no alarm could end it. */
static void on_suspend(Notifier *notifier, void *unused)
{
	timer_mod(wake_timer, qemu_clock_get_ms(QEMU_CLOCK_REALTIME) + 1);
}

static void on_wake(void *unused)
{
	rig_skip_time(model->suspend());
	qemu_system_wakeup_request(QEMU_WAKEUP_REASON_OTHER, NULL);
}

/*
 * SeaBIOS restores the chipset through MMCONFIG, which the reset turned off.
 * Turn it on; rig_pci() then keeps SeaBIOS from turning it off once more.
 */
static void on_awake(Notifier *notifier, void *unused)
{
	woken = true;
	pci_data_write(PC_MACHINE(current_machine)->bus,
		       MCH_HOST_BRIDGE_PCIEXBAR,
		       MCH_HOST_BRIDGE_PCIEXBAR_DEFAULT |
		       MCH_HOST_BRIDGE_PCIEXBAREN, 4);
}

static void note_cpus(void)
{
	CPUState *cs;

	CPU_FOREACH(cs) {
		X86CPU *cpu = X86_CPU(cs);

		assert(cs->cpu_index < RIG_MAX_CPUS);
		rig_host.cpus[cs->cpu_index] = (struct rig_cpu) {
			.present = true,
			.apic_id = cpu->apic_id,
			.socket = cpu->socket_id,
			.die = cpu->die_id,
			.core = cpu->core_id,
			.thread = cpu->thread_id,
		};
	}
}

void rig_start(void)
{
	static Notifier suspend = { .notify = on_suspend };
	static Notifier awake = { .notify = on_awake };
	void *object = dlopen(getenv("RIG_MODEL"), RTLD_NOW);

	model = object ? dlsym(object, "rig_plugin") : NULL;
	if (!model) {
		error_report("RIG_MODEL: %s", dlerror());
		exit(1);
	}
	model_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, on_timer, NULL);
	wake_timer = timer_new_ms(QEMU_CLOCK_REALTIME, on_wake, NULL);
	note_cpus();
	tsc_khz = model->start(&rig_host);
	qemu_register_reset(on_reset, NULL);
	qemu_register_suspend_notifier(&suspend);
	qemu_register_wakeup_notifier(&awake);
}
