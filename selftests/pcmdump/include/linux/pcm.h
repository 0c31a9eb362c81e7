/* SPDX-License-Identifier: GPL-2.0 */
/* Lets the linter check the example, which includes the installed header. */
#include "../../../../uapi/pcm.h"
