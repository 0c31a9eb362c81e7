// SPDX-License-Identifier: GPL-2.0
#include "base/lock.h"

DEFINE_MUTEX(pcm_mutex);	/* base/lock.h says what it covers */
