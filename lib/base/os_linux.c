#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/units.h"

#define OWN_EXECUTABLE "/proc/self/exe"

enum { ENVIRONMENT_LIMIT = 64 << 20, PID_DIGITS = 10, CANNOT_EXECUTE = 127 };

static int64_t milliseconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * MILLISECONDS + time.tv_nsec / 1000000;
}

int64_t os_real_time(void)
{
    return milliseconds_on(CLOCK_REALTIME);
}

int64_t os_steady_time(void)
{
    return milliseconds_on(CLOCK_MONOTONIC);
}

int os_time_until(int64_t deadline)
{
    if (deadline == UNLIMITED)
        return -1;
    return (int)smaller_of(larger_of(deadline - os_steady_time(), 0), INT_MAX);
}

const char *os_executable(void)
{
    char path[PATH_MAX];
    ssize_t length = readlink(OWN_EXECUTABLE, path, sizeof path);
    if (length < 0)
        die("cannot read %s: %s", OWN_EXECUTABLE, strerror(errno));
    return text_slice(path, (size_t)length);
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

void os_close_descriptors(int kept)
{
    for (int descriptor = STDERR_FILENO + 1; descriptor < kept; descriptor++)
        close(descriptor);
    closefrom((kept > STDERR_FILENO ? kept : STDERR_FILENO) + 1);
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
        die("cannot catch signals: %s", strerror(errno));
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
    if (limit->hard != UNLIMITED && (rlim_t)limit->hard < bounds.rlim_max)
        bounds.rlim_max = (rlim_t)limit->hard;
    bounds.rlim_cur = (rlim_t)limit->soft < bounds.rlim_max ? (rlim_t)limit->soft : bounds.rlim_max;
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
    if (spawn->takes_terminal)
        ioctl(spawn->streams[0], TIOCSCTTY, 0);
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        dup2(spawn->streams[stream], stream);
    list_each(limit, &spawn->limits)
        os_impose_limit(limit);
    if (spawn->nice)
        setpriority(PRIO_PROCESS, 0, spawn->nice);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    unblock_signals();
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

/* The fields of /proc/PID/stat, as proc(5) numbers them. */
enum {
    STAT_PARENT = 4,
    STAT_MINOR_FAULTS = 10,
    STAT_MAJOR_FAULTS = 12,
    STAT_USER_TICKS = 14,
    STAT_SYSTEM_TICKS = 15,
    STAT_CHILD_USER_TICKS = 16,
    STAT_CHILD_SYSTEM_TICKS = 17,
    STAT_THREADS = 20,
    STAT_VMEM_BYTES = 23,
    STAT_RSS_PAGES = 24,
};

static bool parse_status(char *line, struct process *process)
{
    int64_t field[STAT_RSS_PAGES + 1] = {0};
    char *rest = strrchr(line, ')'); /* the name before it may hold anything */
    if (!rest || strlen(rest) < sizeof ") S")
        return false;
    char state = rest[2];
    rest += 3;
    for (int index = STAT_PARENT; index <= STAT_RSS_PAGES; index++)
        field[index] = strtoll(rest, &rest, 10);
    int64_t tick = 1000000 / sysconf(_SC_CLK_TCK);
    *process = (struct process){
        .id = (pid_t)strtol(line, NULL, 10),
        .parent = (pid_t)field[STAT_PARENT],
        .busy = state == 'R' || state == 'D',
        .user_microseconds = (field[STAT_USER_TICKS] + field[STAT_CHILD_USER_TICKS]) * tick,
        .system_microseconds = (field[STAT_SYSTEM_TICKS] + field[STAT_CHILD_SYSTEM_TICKS]) * tick,
        .minor_faults = field[STAT_MINOR_FAULTS] + field[STAT_MINOR_FAULTS + 1],
        .major_faults = field[STAT_MAJOR_FAULTS] + field[STAT_MAJOR_FAULTS + 1],
        .rss_kb = field[STAT_RSS_PAGES] * (sysconf(_SC_PAGESIZE) / 1024),
        .vmem_kb = field[STAT_VMEM_BYTES] / 1024,
    };
    /* A process whose first thread has ended looks dead while the others run. */
    return (state != 'Z' && state != 'X') || field[STAT_THREADS] > 1;
}

static bool read_status(const char *id, struct process *process)
{
    char line[1024];
    int descriptor = open(text_format("/proc/%s/stat", id), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t length = read(descriptor, line, sizeof line - 1);
    close(descriptor);
    if (length <= 0)
        return false;
    line[length] = '\0';
    return parse_status(line, process);
}

struct processes os_processes(void)
{
    struct processes all = {0};
    DIR *folder = opendir("/proc");
    if (!folder)
        die("cannot list processes in /proc: %s", strerror(errno));
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct process process;
        if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9' && read_status(entry->d_name, &process))
            list_add(&all, process);
    }
    closedir(folder);
    return all;
}

const char *os_process_variable(pid_t process, const char *name)
{
    struct buf block = {0};
    if (!file_read(text_format("/proc/%d/environ", (int)process), ENVIRONMENT_LIMIT, &block))
        return NULL;
    for (size_t at = 0; at < block.length; at += strlen(block.bytes + at) + 1) {
        const char *rest = text_after(block.bytes + at, name);
        if (rest && *rest == '=')
            return rest + 1;
    }
    return NULL;
}
