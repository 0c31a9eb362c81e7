/* SPDX-License-Identifier: GPL-2.0 */
/* The people who might use pcm. Each function ends the program if it fails. */
#ifndef LIB_USERS_H
#define LIB_USERS_H

#define READER_GID 4242

enum user {
	USER_ROOT,
	USER_NOBODY,
	USER_MEMBER,		/* has READER_GID as a supplementary group */
	USER_PRIMARY_MEMBER,	/* has it as its own group */
	USER_PERFMON,		/* nobody, with CAP_PERFMON */
	USER_CAPLESS_ROOT,	/* uid 0 with no capability */
};

/* Takes that user's ids and capabilities, until the next call. */
void act_as(enum user user);
/* Makes @user root, with every capability, in a new user namespace, for good. */
void enter_user_namespace(enum user user);

#endif
