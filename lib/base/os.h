/* What mocksched needs from the operating system beyond POSIX. A port is another set of os_NAME*.c. */
#ifndef BASE_OS_H
#define BASE_OS_H

#include <signal.h>
#include <sys/types.h>

#include "base/text.h"

/* Milliseconds since the epoch. */
int64_t os_real_time(void);
/* Milliseconds on a clock that is never set. */
int64_t os_steady_time(void);
/* The real time at which the machine was started. */
int64_t os_boot_time(void);
/* For poll(): the milliseconds until a steady time, or -1 for UNLIMITED. */
int os_time_until(int64_t deadline);

/* What tells one machine, and one run of its kernel, from another. Each is empty if it cannot be known. */
const char *os_host_name(void);
const char *os_kernel_host_name(void); /* whatever a preloaded library says */
const char *os_machine_id(void);
const char *os_boot_id(void);
/* The same for processes whose steady times can be compared. */
const char *os_steady_clock_id(void);

/* Has that much of the heap mapped in one go, which is cheaper than a fault for each page. */
void os_prepare_heap(size_t size);

/* The executable's own path, with links resolved. */
const char *os_executable(void);
/* The path that this process was started by, which may be a link. */
const char *os_invoked_path(void);
/* Replaces this process with its own executable, even if that file has been removed. Returns on failure. */
void os_execute_self(char *const *argv, char *const *environment);

/* What ps and pgrep call this process. */
void os_set_process_name(const char *name);

/* Closes every descriptor above 2 but `kept`. */
void os_close_descriptors(int kept);
/* Such as "TERM"; NULL if it has none. */
const char *os_signal_name(int number);
/* Gives every signal its default action, and blocks none. */
void os_reset_signals(void);
/* Blocks the signals (a list that ends with 0) and returns a descriptor that is readable while one waits. */
int os_catch_signals(const int *signals);
/* The next signal that was caught, or 0. `from_terminal` may be NULL. */
int os_take_signal(int descriptor, bool *from_terminal);

/* Milliseconds. Closing either kind of watch takes the kernel ten, so a short-lived process sets none. */
enum { WATCH_DELAY = 50 };

/* A descriptor that becomes readable when the folder or one of its entries is removed or moved, or -1. */
int os_watch_removals(const char *folder);

/* The same, for entries that are made or removed in any of the folders. */
int os_watch_entries(const struct strings *folders);

/* On NFS, Lustre and the like, where processes cannot share a mapped file. */
bool os_is_network_folder(const char *path);

/* ---- Processes ---- */

/* As setrlimit() takes it. Neither bound is raised above this process's own hard one. */
struct process_limit {
    int resource;
    int64_t soft, hard; /* or UNLIMITED */
};

struct process_limits {
    LIST_OF(struct process_limit);
};

void os_impose_limit(const struct process_limit *limit);
/* Gives this process every CPU and the usual priorities, as far as it may have them. */
void os_reset_scheduling(void);

struct spawn {
    const char *program;
    struct strings argv, environment;
    const char *work_dir;         /* NULL leaves it as this process's */
    const char *pid_variable;     /* set to the new process's id, or NULL */
    int streams[3];               /* its standard descriptors, each above 2 or already in its place */
    int inherited;                /* one more that it keeps, under the same number; 0 for none */
    struct process_limits limits; /* imposed in order */
    int nice;                     /* 0 leaves it as this process's */
    bool own_session, dies_with_parent;
    bool takes_terminal; /* streams[0] becomes its controlling terminal; needs own_session */
};

/* Starts a program with no signal blocked and SIGPIPE and SIGXFSZ at their defaults. -1 leaves the cause in
 * errno. */
pid_t os_spawn(const struct spawn *spawn);

/* Orphans among this process's descendants become its children. */
void os_adopt_orphans(void);

struct process {
    pid_t id, parent;
    bool busy; /* computing or waiting for a disk, not asleep */
    bool stopped;
    int64_t threads;
    int64_t user_microseconds, system_microseconds; /* with those of the children that it has reaped */
    int64_t minor_faults, major_faults;
    int64_t rss_kb, vmem_kb;
};

struct processes {
    LIST_OF(struct process);
};

/* All that are alive and visible. */
struct processes os_processes(void);
/* False if it is not among them. */
bool os_process(pid_t id, struct process *process);
/* A child of this process's parent that has ended as a mocksched, and not been reaped; or 0. */
pid_t os_unreaped_sibling(void);
/* Whether it runs this program, or another copy of it. */
bool os_is_own_program(pid_t process);
/* How many more this user could start under that limit and its container's; at most `enough`. */
int64_t os_spare_processes(int64_t limit, int64_t enough);
/* A variable of the environment that the process was started with. NULL if it is not set or not ours to read.
 */
const char *os_process_variable(pid_t process, const char *name);
/* The path of a shared library that the process has loaded, whose name begins so; or NULL. */
const char *os_process_library(pid_t process, const char *prefix);

#endif
