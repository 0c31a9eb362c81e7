// SPDX-License-Identifier: GPL-2.0
/* Names the PCI devices of this machine that lie behind a root bus. */
#include <limits.h>
#include <pci/pci.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/pci.h"
#include "error.h"

#define PCI_DEVICES	"/sys/bus/pci/devices"
#define ADDRESS		"%04x:%02x:%02x.%d"
#define ADDRESS_OF(dev)	(dev)->domain, (dev)->bus, (dev)->dev, (dev)->func
#define MORE		"; and more"

#define CLASS_NVME		0x0108
#define BASE_CLASS_BRIDGE	0x06
#define BASE_CLASS_SYSTEM	0x08
#define BASE_CLASS_SIGNAL	0x11

/* Bridges move no data of their own, and a root bus also has the uncore's functions. */
static bool is_behind(const struct pci_dev *dev, const char *bus)
{
	unsigned int base_class = dev->device_class >> 8;
	char link[64], path[PATH_MAX], root[32];
	const char *below;

	snprintf(link, sizeof(link), PCI_DEVICES "/" ADDRESS, ADDRESS_OF(dev));
	snprintf(root, sizeof(root), "/pci%s/", bus);
	below = realpath(link, path) ? strstr(path, root) : NULL;
	if (!below || base_class == BASE_CLASS_BRIDGE)
		return false;
	return strchr(below + strlen(root), '/') ||
	       (base_class != BASE_CLASS_SYSTEM && base_class != BASE_CLASS_SIGNAL);
}

/* Adds @item if it fits with room for MORE; if not, ends the list with that. */
static void append(char *list, size_t size, const char *separator, const char *item)
{
	size_t length = strlen(list);

	if (strstr(list, MORE))
		return;
	if (length + strlen(separator) + strlen(item) + sizeof(MORE) <= size)
		snprintf(list + length, size - length, "%s%s", length ? separator : "", item);
	else
		snprintf(list + length, size - length, "%s", length ? MORE : "");
}

static void add_device(struct pcm_devices_record *record, struct pci_dev *dev)
{
	char buffer[256], item[sizeof(buffer) + 32];
	const char *name = "NVMe";

	if (dev->device_class != CLASS_NVME)
		name = pci_lookup_name(dev->access, buffer, sizeof(buffer), PCI_LOOKUP_CLASS,
				       dev->device_class);
	snprintf(item, sizeof(item), "%.*s",
		 (int)((strstr(name, " controller") ?: strchr(name, '\0')) - name), name);
	if (!strstr(record->classes, item))
		append(record->classes, sizeof(record->classes), ", ", item);

	name = pci_lookup_name(dev->access, buffer, sizeof(buffer),
			       PCI_LOOKUP_VENDOR | PCI_LOOKUP_DEVICE, dev->vendor_id,
			       dev->device_id);
	snprintf(item, sizeof(item), ADDRESS " %s", ADDRESS_OF(dev), name);
	append(record->devices, sizeof(record->devices), "; ", item);
}

static u64 position_of(const struct pci_dev *dev)
{
	return (u64)dev->domain << 16 | dev->bus << 8 | dev->dev << 3 | dev->func;
}

static int compare_devices(const void *left, const void *right)
{
	u64 a = position_of(*(struct pci_dev **)left), b = position_of(*(struct pci_dev **)right);

	return (a > b) - (a < b);
}

/* Returns the devices in the order of their addresses, up to a NULL; or NULL. */
static struct pci_dev **list_devices(struct pci_access *pci)
{
	struct pci_dev **list, *dev;
	size_t count = 0;

	pci->method = PCI_ACCESS_SYS_BUS_PCI;
	pci_init(pci);
	pci_scan_bus(pci);
	for (dev = pci->devices; dev; dev = dev->next)
		count++;
	list = calloc(count + 1, sizeof(void *));
	if (!list)
		return NULL;
	for (count = 0, dev = pci->devices; dev; dev = dev->next) {
		pci_fill_info(dev, PCI_FILL_IDENT | PCI_FILL_CLASS);
		list[count++] = dev;
	}
	qsort(list, count, sizeof(void *), compare_devices);
	return list;
}

bool pci_describe_buses(struct pcm_devices_record *records, unsigned int count)
{
	struct pci_access *pci;
	struct pci_dev **list;
	bool listed;

	/* libpci would end the program. */
	if (access(PCI_DEVICES, R_OK))
		return false;
	pci = pci_alloc();
	list = list_devices(pci);
	listed = list;
	for (unsigned int i = 0; listed && i < count; i++) {
		for (struct pci_dev **dev = list; *dev; dev++)
			if (is_behind(*dev, records[i].bus))
				add_device(&records[i], *dev);
		pcm_make_printable(records[i].classes);
		pcm_make_printable(records[i].devices);
	}
	free(list);
	pci_cleanup(pci);
	return listed;
}
