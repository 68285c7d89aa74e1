#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/units.h"

#define OWN_EXECUTABLE "/proc/self/exe"

enum { PID_DIGITS = 10, CANNOT_EXECUTE = 127 };

static int64_t milliseconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return milliseconds_in(time);
}

int64_t os_real_time(void)
{
    return milliseconds_on(CLOCK_REALTIME);
}

int64_t os_steady_time(void)
{
    return milliseconds_on(CLOCK_MONOTONIC);
}

int64_t os_boot_time(void)
{
    return os_real_time() - milliseconds_on(CLOCK_BOOTTIME);
}

int os_time_until(int64_t deadline)
{
    if (deadline == UNLIMITED)
        return -1;
    return (int)smaller_of(larger_of(deadline - os_steady_time(), 0), INT_MAX);
}

static const char *line_in(const char *path)
{
    enum { LONGEST = 4096 };
    struct buf text = {0};
    return file_read(path, LONGEST, &text) ? text_trim(buf_text(&text)) : "";
}

const char *os_host_name(void)
{
    char name[HOST_NAME_MAX + 1];
    return gethostname(name, sizeof name) == 0 ? text_copy(name) : "";
}

const char *os_kernel_host_name(void)
{
    struct utsname names;
    return syscall(SYS_uname, &names) == 0 ? text_copy(names.nodename) : "";
}

const char *os_machine_id(void)
{
    return line_in("/etc/machine-id");
}

const char *os_boot_id(void)
{
    return line_in("/proc/sys/kernel/random/boot_id");
}

const char *os_steady_clock_id(void)
{
    const char *offsets = line_in("/proc/self/timens_offsets");
    return text_format("%s%s", os_boot_id(), text_slice(offsets, strcspn(offsets, "\n")));
}

void os_prepare_heap(size_t size)
{
    enum { POPULATE_WRITE = 23 }; /* MADV_POPULATE_WRITE, which older headers lack and older kernels refuse */
    void *block;
    if (posix_memalign(&block, (size_t)getpagesize(), size) == 0) {
        madvise(block, size, POPULATE_WRITE);
        free(block);
    }
}

const char *os_executable(void)
{
    const char *path = link_target(OWN_EXECUTABLE);
    if (!path)
        die_errno("cannot read %s", OWN_EXECUTABLE);
    return path;
}

const char *os_invoked_path(void)
{
    return (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
}

void os_execute_self(char *const *argv, char *const *environment)
{
    execve(OWN_EXECUTABLE, argv, environment);
}

void os_set_process_name(const char *name)
{
    prctl(PR_SET_NAME, name);
}

/* glibc has closefrom() only from 2.34 on, and Linux has close_range() from 5.9 on. */
static void close_from(int first)
{
    enum { CLOSE_RANGE = 436 };
    if (syscall(CLOSE_RANGE, first, UINT_MAX, 0) == 0)
        return;
    close(first); /* so that there is one to read the folder with */
    struct strings names = folder_entries("/proc/self/fd");
    list_each(name, &names) {
        int64_t descriptor;
        if (text_to_number(*name, &descriptor) && descriptor > first)
            close((int)descriptor);
    }
}

void os_close_descriptors(int kept)
{
    for (int descriptor = STDERR_FILENO + 1; descriptor < kept; descriptor++)
        close(descriptor);
    close_from((kept > STDERR_FILENO ? kept : STDERR_FILENO) + 1);
}

const char *os_signal_name(int number)
{
    static const char *const names[NSIG] = {
        [SIGHUP] = "HUP",   [SIGINT] = "INT",       [SIGQUIT] = "QUIT", [SIGILL] = "ILL",
        [SIGTRAP] = "TRAP", [SIGABRT] = "ABRT",     [SIGBUS] = "BUS",   [SIGFPE] = "FPE",
        [SIGKILL] = "KILL", [SIGUSR1] = "USR1",     [SIGSEGV] = "SEGV", [SIGUSR2] = "USR2",
        [SIGPIPE] = "PIPE", [SIGALRM] = "ALRM",     [SIGTERM] = "TERM", [SIGSTKFLT] = "STKFLT",
        [SIGCHLD] = "CHLD", [SIGCONT] = "CONT",     [SIGSTOP] = "STOP", [SIGTSTP] = "TSTP",
        [SIGTTIN] = "TTIN", [SIGTTOU] = "TTOU",     [SIGURG] = "URG",   [SIGXCPU] = "XCPU",
        [SIGXFSZ] = "XFSZ", [SIGVTALRM] = "VTALRM", [SIGPROF] = "PROF", [SIGWINCH] = "WINCH",
        [SIGIO] = "IO",     [SIGPWR] = "PWR",       [SIGSYS] = "SYS",
    };
    return number > 0 && number < NSIG ? names[number] : NULL;
}

static void unblock_signals(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

void os_reset_signals(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    unblock_signals();
}

int os_catch_signals(const int *signals)
{
    sigset_t set;
    sigemptyset(&set);
    for (; *signals; signals++)
        sigaddset(&set, *signals);
    sigprocmask(SIG_BLOCK, &set, NULL);
    if (sigismember(&set, SIGCHLD))
        signal(SIGCHLD, SIG_DFL); /* ignoring it would discard the children's statuses */
    int descriptor = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
    if (descriptor < 0)
        die_errno("cannot catch signals");
    return descriptor;
}

int os_take_signal(int descriptor, bool *from_terminal)
{
    struct signalfd_siginfo caught;
    if (read(descriptor, &caught, sizeof caught) != sizeof caught)
        return 0;
    if (from_terminal)
        *from_terminal = caught.ssi_code == SI_KERNEL;
    return (int)caught.ssi_signo;
}

int os_watch_removals(const char *folder)
{
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor >= 0)
        inotify_add_watch(descriptor, folder, IN_DELETE | IN_MOVED_FROM | IN_DELETE_SELF | IN_MOVE_SELF);
    return descriptor;
}

int os_watch_entries(const struct strings *folders)
{
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    list_each(folder, folders)
        inotify_add_watch(descriptor, *folder, IN_CREATE | IN_DELETE | IN_MOVE);
    return descriptor;
}

bool os_is_network_folder(const char *path)
{
    static const uint32_t kinds[] = {
        0x6969,     /* NFS */
        0x0BD00BD0, /* Lustre */
        0x47504653, /* GPFS */
        0x517B,     /* SMB */
        0xFF534D42, /* CIFS */
        0xFE534D42, /* SMB2 */
        0x19830326, /* BeeGFS */
        0x00C36400, /* Ceph */
        0x5346414F, /* AFS */
    };
    struct statfs status;
    if (statfs(path, &status) < 0)
        return false;
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        if ((uint32_t)status.f_type == kinds[index])
            return true;
    }
    return false;
}

static void write_own_id(char *digits)
{
    int length = 0;
    pid_t id = getpid();
    for (pid_t rest = id; rest > 0; rest /= 10)
        length++;
    digits[length] = '\0';
    for (; length > 0; id /= 10)
        digits[--length] = (char)('0' + id % 10);
}

void os_impose_limit(const struct process_limit *limit)
{
    struct rlimit bounds;
    if (getrlimit(limit->resource, &bounds) != 0)
        return;
    struct rlimit before = bounds;
    if (limit->hard != UNLIMITED && (rlim_t)limit->hard < bounds.rlim_max)
        bounds.rlim_max = (rlim_t)limit->hard;
    bounds.rlim_cur = limit->soft != UNLIMITED && (rlim_t)limit->soft < bounds.rlim_max ? (rlim_t)limit->soft
                                                                                        : bounds.rlim_max;
    if (bounds.rlim_cur != before.rlim_cur || bounds.rlim_max != before.rlim_max)
        setrlimit(limit->resource, &bounds);
}

void os_reset_scheduling(void)
{
    enum { IOPRIO_OF_PROCESS = 1, IOPRIO_BY_NICE = 0 };
    cpu_set_t all;
    memset(&all, UINT8_MAX, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    setpriority(PRIO_PROCESS, 0, 0);
    syscall(SYS_ioprio_set, IOPRIO_OF_PROCESS, 0, IOPRIO_BY_NICE);
}

/* Runs in its parent's memory: it may allocate nothing. */
_Noreturn static void become(const struct spawn *spawn, char **argv, char **environment, char *pid_digits,
                             volatile int *error)
{
    if (pid_digits)
        write_own_id(pid_digits);
    if (spawn->own_session)
        setsid();
    if (spawn->dies_with_parent)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (spawn->takes_terminal)
        ioctl(spawn->streams[0], TIOCSCTTY, 0);
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        dup2(spawn->streams[stream], stream);
    if (spawn->inherited)
        fcntl(spawn->inherited, F_SETFD, 0);
    list_each(limit, &spawn->limits)
        os_impose_limit(limit);
    if (spawn->nice)
        setpriority(PRIO_PROCESS, 0, spawn->nice);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    unblock_signals();
    if (!spawn->work_dir || chdir(spawn->work_dir) == 0)
        execve(spawn->program, argv, environment);
    *error = errno;
    _exit(CANNOT_EXECUTE);
}

static pid_t start(const struct spawn *spawn, char **argv, char **environment, char *pid_digits)
{
    volatile int error = 0;
    /* posix_spawn() cannot tell a program its own id, and fork() costs a tenth of a short job. */
    pid_t child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (child == 0)
        become(spawn, argv, environment, pid_digits, &error); /* NOLINT(clang-analyzer-unix.Vfork) */
    if (child < 0 || error == 0)
        return child;
    waitpid(child, NULL, 0);
    errno = error;
    return -1;
}

pid_t os_spawn(const struct spawn *spawn)
{
    struct strings environment = {0};
    char *pid_digits = NULL;
    list_each(entry, &spawn->environment)
        list_add(&environment, *entry);
    if (spawn->pid_variable) {
        char *entry = text_format("%s=%*s", spawn->pid_variable, PID_DIGITS, "");
        pid_digits = entry + strlen(spawn->pid_variable) + 1;
        env_unset(&environment, spawn->pid_variable);
        list_add(&environment, entry);
    }
    return start(spawn, strings_array(&spawn->argv), strings_array(&environment), pid_digits);
}

void os_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}
