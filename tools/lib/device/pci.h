/* SPDX-License-Identifier: GPL-2.0 */
/* libpci has its own u64, so this includes none of the project's types. */
#ifndef PCM_DEVICE_PCI_H
#define PCM_DEVICE_PCI_H

#include <stdbool.h>

#include "../../../uapi/pcm.h"

/* Fills in the devices of records that have a bus. Returns false if it cannot. */
bool pci_describe_buses(struct pcm_devices_record *records, unsigned int count);

#endif /* PCM_DEVICE_PCI_H */
