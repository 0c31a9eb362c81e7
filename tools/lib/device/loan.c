// SPDX-License-Identifier: GPL-2.0
/*
 * Borrows the module if it is not loaded. Runs that overlap share the loan, and
 * the last of them unloads the module.
 *
 * modprobe does nothing to a module that is loaded, and a run may be killed. So
 * the module gets the settings that modprobe would give it, and its sysfs
 * sampler is paused only for a run that needs that sampler's counters.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "module.h"

#define LOAN_PATH	"/run/pcmdump.lock"
#define ENABLE_PATH	MODULE_SETTINGS "/enable"

/* The bytes of that file that are locked. A process's locks end with it. */
enum {
	LOCK_TURN,	/* exclusive, while a run looks at the loan or changes it */
	LOCK_SHARE,	/* shared by the runs that have a part in the loan */
};

static const char *const setting_paths[] = {
	ENABLE_PATH, MODULE_SETTINGS "/interval_us", MODULE_SETTINGS "/groups",
	MODULE_SETTINGS "/cpus", MODULE_SETTINGS "/events",
	MODULE_SETTINGS "/rotate",
};

/* The time shows "echo 1 >enable", which leaves the text as it was. */
struct setting {
	ino_t inode;
	time_t written;
	char text[4096];
};

/* What the file holds: the settings as the borrowers left them */
struct loan {
	struct setting settings[sizeof(setting_paths) / sizeof(void *)];
	bool paused;
};

static int loan_fd = -1;
static bool sharing;
static pid_t guard;

static void lock(int byte, short type)
{
	struct flock range = { .l_type = type, .l_start = byte, .l_len = 1 };

	TEMP_FAILURE_RETRY(fcntl(loan_fd, F_SETLKW, &range));
}

static bool others_share(void)
{
	struct flock range = { .l_type = F_WRLCK, .l_start = LOCK_SHARE, .l_len = 1 };

	return !fcntl(loan_fd, F_GETLK, &range) && range.l_type != F_UNLCK;
}

static void read_setting(const char *path, struct setting *setting)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;

	memset(setting, 0, sizeof(*setting));
	if (fd < 0)
		return;
	if (!fstat(fd, &status) &&
	    read(fd, setting->text, sizeof(setting->text)) > 0) {
		setting->inode = status.st_ino;
		setting->written = status.st_mtime;
	}
	close(fd);
}

/* Notes the first @count settings as the borrowers' own. */
static void save_loan(struct loan *loan, size_t count)
{
	/* sysfs keeps a file's time only once it has been set. */
	static const struct timespec long_ago[2];
	size_t i;

	for (i = 0; i < count; i++) {
		utimensat(AT_FDCWD, setting_paths[i], long_ago, 0);
		read_setting(setting_paths[i], &loan->settings[i]);
	}
	if (pwrite(loan_fd, loan, sizeof(*loan), 0) != sizeof(*loan))
		warn("the module will stay loaded: %s", LOAN_PATH);
}

/* Returns whether no one has written to the first @count settings since. */
static bool load_loan(struct loan *loan, size_t count)
{
	struct setting now;
	size_t i;

	if (pread(loan_fd, loan, sizeof(*loan), 0) != sizeof(*loan))
		return false;
	for (i = 0; i < count; i++) {
		read_setting(setting_paths[i], &now);
		if (memcmp(&now, &loan->settings[i], sizeof(now)) != 0)
			return false;
	}
	return true;
}

static bool is_untouched(struct loan *loan)
{
	return load_loan(loan, ARRAY_SIZE(setting_paths));
}

static bool is_paused(struct loan *loan)
{
	return load_loan(loan, 1) && loan->paused;
}

static bool set_paused(struct loan *loan, bool paused)
{
	int fd = open(ENABLE_PATH, O_WRONLY | O_CLOEXEC);
	bool done;

	if (fd < 0)
		return false;
	done = write(fd, paused ? "0" : "1", 1) == 1;
	close(fd);
	if (done) {
		loan->paused = paused;
		save_loan(loan, 1);
	}
	return done;
}

/* This fails while another run needs the counters; that run does it later. */
static void resume(void)
{
	struct loan loan;

	if (is_paused(&loan))
		set_paused(&loan, false);
}

/* The signal comes once the parent's files, and so its counters, are free. */
static _Noreturn void resume_after(pid_t parent)
{
	sigset_t signals;

	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	setsid();
	prctl(PR_SET_NAME, "pcm-resume");
	prctl(PR_SET_PDEATHSIG, SIGHUP);
	closefrom(0);
	while (getppid() == parent)
		sigwaitinfo(&signals, NULL);

	loan_fd = open(LOAN_PATH, O_RDWR);
	lock(LOCK_TURN, F_WRLCK);
	resume();
	_exit(EXIT_SUCCESS);
}

/* Starts a process that ends the pause if this one is killed. */
static bool start_guard(void)
{
	pid_t parent = getpid();

	if (guard <= 0)
		guard = fork();
	if (!guard)
		resume_after(parent);
	return guard > 0;
}

static int load_or_join(struct pcm_error *error)
{
	struct loan loan = {};
	int ret;

	if (module_is_loaded()) {
		sharing = others_share();
		if (sharing && is_paused(&loan))
			start_guard();
		return 0;
	}
	ret = module_load(error);
	sharing = !ret;
	if (sharing)
		save_loan(&loan, ARRAY_SIZE(setting_paths));
	return ret < 0 ? -1 : 0;
}

/* Returns 0 if the module is loaded, now or from before; or -1. */
int loan_begin(struct pcm_error *error)
{
	int ret;

	if (sharing)
		return 0;
	if (geteuid())
		return module_is_loaded() ? 0 :
		       pcm_fail(error,
				"the pcm module is not loaded; run 'sudo modprobe pcm', or run %s as root",
				program_invocation_short_name);
	if (loan_fd < 0)
		loan_fd = open(LOAN_PATH, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (loan_fd < 0) {
		pcm_set_error(error,
			      "the pcm module is not loaded; run 'modprobe pcm', since %s cannot open %s: %s",
			      program_invocation_short_name, LOAN_PATH, strerror(errno));
		return module_is_loaded() ? 0 : -1;
	}

	lock(LOCK_TURN, F_WRLCK);
	ret = load_or_join(error);
	if (sharing)
		lock(LOCK_SHARE, F_RDLCK);
	lock(LOCK_TURN, F_UNLCK);
	return ret;
}

/*
 * Pauses a sysfs sampler that no one asked for, and calls @start before another
 * run can resume it. Returns the errno that @start does, or else EBUSY.
 */
int loan_start_alone(int (*start)(struct pcm_config *config),
		     struct pcm_config *config)
{
	struct loan loan;
	int code = EBUSY;

	if (!sharing)
		return code;
	lock(LOCK_TURN, F_WRLCK);
	if (is_untouched(&loan) &&
	    (loan.paused || *loan.settings[0].text == '1') &&
	    start_guard() && set_paused(&loan, true))
		code = start(config);
	if (code == EBUSY)
		resume();
	lock(LOCK_TURN, F_UNLCK);
	return code;
}

/* Call it with the device closed. */
void loan_end(void)
{
	struct loan loan;

	if (!sharing)
		return;
	sharing = false;
	lock(LOCK_TURN, F_WRLCK);
	if (others_share() || !is_untouched(&loan) || !module_unload())
		resume();
	if (guard > 0 && !kill(guard, SIGKILL))
		waitpid(guard, NULL, 0);
	close(loan_fd);
	loan_fd = -1;
}
