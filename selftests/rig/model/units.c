// SPDX-License-Identifier: GPL-2.0
/* The machine's tree of units, built from the CPUs that QEMU was given. */
#include "model.h"

#define MAX_UNITS 1024

struct unit **units[RIG_SCOPES];
struct unit *cpu_units[RIG_MAX_CPUS];

bool unit_holds(const struct unit *outer, const struct unit *inner)
{
	while (inner && inner != outer)
		inner = inner->parent;
	return inner;
}

struct unit *unit_find(const struct rig_unit *name)
{
	if (name->scope < 0 || name->scope >= RIG_SCOPES)
		return NULL;
	for (struct unit **unit = units[name->scope]; *unit; unit++)
		if ((*unit)->index == name->index &&
		    ((*unit)->socket == name->socket || name->scope == RIG_CPU))
			return *unit;
	return NULL;
}

static unsigned int count_in(const struct unit *outer, enum rig_scope scope)
{
	unsigned int count = 0;

	for (struct unit **unit = units[scope]; *unit; unit++)
		count += unit_holds(outer, *unit);
	return count;
}

static struct unit *get(enum rig_scope scope, struct unit *parent,
			unsigned int socket, unsigned int index)
{
	struct rig_unit name = { scope, (int)socket, (int)index };
	struct unit *unit = unit_find(&name), *die = parent;
	unsigned int slot = 0;

	if (unit)
		return unit;
	while (die && die->scope != RIG_DIE)
		die = die->parent;
	unit = g_new0(struct unit, 1);
	unit->scope = scope;
	unit->socket = name.socket;
	unit->index = name.index;
	unit->parent = parent;
	if (die) {
		unit->nth = count_in(die, scope);
		unit->node = die->node;
	}
	while (units[scope][slot])
		slot++;
	g_assert(slot < MAX_UNITS - 1);
	units[scope][slot] = unit;
	return unit;
}

static struct unit *add(enum rig_scope scope, struct unit *die)
{
	return get(scope, die, die->socket, count_in(die->parent, scope));
}

/* See sockets.c. A socket's number is the top bits of its APIC ids. */
static struct rig_cpu renumbered(struct rig_cpu cpu)
{
	unsigned int flip = option("boot_socket", 0), ids_per_socket = 1;

	for (int i = 0; i < RIG_MAX_CPUS; i++)
		while (host->cpus[i].apic_id / ids_per_socket >
		       host->cpus[i].socket)
			ids_per_socket *= 2;
	cpu.socket ^= flip;
	cpu.apic_id ^= flip * ids_per_socket;
	return cpu;
}

static void add_cpu(unsigned int number, unsigned int dies,
		    unsigned int core_ids)
{
	const struct rig_cpu place = renumbered(host->cpus[number]);
	const struct rig_cpu *cpu = &place;
	unsigned int core = cpu->die * core_ids + cpu->core;
	struct unit *unit = get(RIG_TOTAL, NULL, 0, 0);

	unit = get(RIG_SOCKET, unit, cpu->socket, 0);
	unit = get(RIG_DIE, unit, cpu->socket, cpu->die);
	unit->node = cpu->socket * dies + cpu->die;
	if (machine.cores_per_slice)
		unit = get(RIG_SLICE, unit, cpu->socket,
			   core / machine.cores_per_slice);
	unit = get(RIG_CORE, unit, cpu->socket, core);
	unit = get(RIG_CPU, unit, cpu->socket, cpu->apic_id);
	unit->cpu = number;
	cpu_units[number] = unit;
}

static void fill_die(struct unit *die, unsigned int slices)
{
	for (unsigned int i = 0; i < machine.channels; i++)
		add(RIG_CHANNEL, die);
	for (unsigned int i = 0; i < machine.links; i++)
		add(RIG_LINK, die);
	for (unsigned int i = 0; i < machine.stacks; i++)
		add(RIG_STACK, die);
	for (unsigned int i = 0; i < slices && !machine.cores_per_slice; i++)
		add(RIG_SLICE, die);
}

void units_build(void)
{
	unsigned int dies = 1, cores = 1, core_ids = 1;

	for (int scope = 0; scope < RIG_SCOPES; scope++)
		units[scope] = g_new0(struct unit *, MAX_UNITS);
	for (int i = 0; i < RIG_MAX_CPUS; i++) {
		dies = MAX(dies, host->cpus[i].die + 1);
		cores = MAX(cores, host->cpus[i].core + 1);
	}
	while (core_ids < cores)
		core_ids *= 2;
	for (int i = 0; i < RIG_MAX_CPUS; i++)
		if (host->cpus[i].present)
			add_cpu(i, dies, core_ids);
	for (struct unit **die = units[RIG_DIE]; *die; die++)
		fill_die(*die, machine.slices ?: cores);
}
