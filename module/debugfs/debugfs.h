/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_DEBUGFS_H
#define PCM_DEBUGFS_H

int pcm_debugfs_init(void);
void pcm_debugfs_exit(void);

#endif /* PCM_DEBUGFS_H */
