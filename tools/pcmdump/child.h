/* SPDX-License-Identifier: GPL-2.0 */
/* The command that is measured. Its exit stops the device. */
#ifndef PCMDUMP_CHILD_H
#define PCMDUMP_CHILD_H

#include <stdbool.h>

void child_adopt_orphans(void);
void child_start(char **command);
int child_wait(void);
bool child_was_signalled(void);

#endif /* PCMDUMP_CHILD_H */
