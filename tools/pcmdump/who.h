/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCMDUMP_WHO_H
#define PCMDUMP_WHO_H

#include "print.h"

/* Unless --top says otherwise */
#define PROMETHEUS_CGROUPS	500

/* These exit if something is wrong. */
void settle_who(struct options *options);
void check_who_live(const struct options *options);
void attach_owners(struct printer *printer);

void warn_of_losses(unsigned int losses);

#endif /* PCMDUMP_WHO_H */
