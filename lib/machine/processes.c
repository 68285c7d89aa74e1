#include "machine/processes.h"

#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/pool.h"
#include "machine/contact.h"
#include "store/signals.h"

/* Milliseconds. A process that is stuck in the kernel may never die. */
enum { KILL_PATIENCE = 10000, LONGEST_KILL_PAUSE = 100, REAP_PATIENCE = 1000 };

const char *processes_mark(const char *attempt, int64_t step)
{
    return step < 0 ? attempt : text_format("%s.%" PRId64, attempt, step);
}

static bool is_wanted(pid_t process, enum kin kin, const char *own_mark)
{
    const char *mark = os_process_variable(process, MARK_VARIABLE);
    if (!mark || text_equal(mark, own_mark))
        return true;
    return !text_equal(mark, RUNNER_MARK) && (kin == KIN_ALL || !strchr(mark, '.'));
}

/* Moves them out of `all`. */
static void take_children(struct processes *all, pid_t parent, enum kin kin, const char *own_mark,
                          struct processes *found)
{
    list_each(process, all) {
        if (process->parent != parent || process->id == 0)
            continue;
        if (is_wanted(process->id, kin, own_mark))
            list_add(found, *process);
        process->id = 0;
    }
}

static void take_descendants(struct processes *all, enum kin kin, const char *own_mark,
                             struct processes *found)
{
    for (size_t index = 0; index < found->count; index++)
        take_children(all, found->items[index].id, kin, own_mark, found);
}

struct processes processes_below(pid_t ancestor, enum kin kin)
{
    struct processes all = os_processes(), found = {0};
    take_children(&all, ancestor, kin, NULL, &found);
    take_descendants(&all, kin, NULL, &found);
    return found;
}

/* A copy of a cluster has the same marks, so with a `home` only that cluster's count. */
static struct processes find_marked(const char *home, const char *mark, enum kin kin)
{
    struct processes all = os_processes(), found = {0};
    list_each(process, &all) {
        struct pool *scratch = pool_enter();
        const char *rest = text_after(text_or(os_process_variable(process->id, MARK_VARIABLE), ""), mark);
        bool marked = rest && (*rest == '\0' || (*rest == '.' && kin == KIN_ALL));
        if (marked && home)
            marked = files_are_same(text_or(os_process_variable(process->id, HOME_VARIABLE), ""), home);
        pool_leave(scratch);
        if (marked && process->id != getpid()) {
            list_add(&found, *process);
            process->id = 0;
        }
    }
    take_descendants(&all, kin, mark, &found);
    return found;
}

struct processes processes_marked(const char *mark, enum kin kin)
{
    return find_marked(NULL, mark, kin);
}

size_t processes_signal(const struct processes *processes, int signal)
{
    size_t reached = 0;
    list_each(process, processes)
        reached += process->id != getpid() && kill(process->id, signal) == 0;
    return reached;
}

/* False if no child is left. */
static bool reap_children(void)
{
    pid_t child;
    while ((child = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return child == 0;
}

/* Again and again, since a process may fork while the others are being killed. */
static void kill_all(const char *home, const char *mark)
{
    int64_t deadline = os_steady_time() + KILL_PATIENCE;
    for (int pause = 1; (mark || reap_children()) && os_steady_time() < deadline;) {
        struct pool *turn = pool_enter();
        struct processes alive = mark ? find_marked(home, mark, KIN_ALL) : processes_below(getpid(), KIN_ALL);
        size_t killed = processes_signal(&alive, SIGKILL);
        pool_leave(turn);
        if (killed == 0)
            break;
        poll(NULL, 0, pause);
        pause = (int)smaller_of(pause * INT64_C(2), LONGEST_KILL_PAUSE);
    }
}

void processes_kill_descendants(void)
{
    kill_all(NULL, NULL);
    reap_children();
}

void processes_kill_marked(const char *home, const char *mark)
{
    kill_all(home, mark);
}

static bool has_own_child(void)
{
    struct processes all = os_processes();
    list_each(process, &all) {
        if (process->parent != getpid())
            continue;
        /* One that is starting or ending shows no variables. */
        const char *mark = os_process_variable(process->id, MARK_VARIABLE);
        if (text_equal(mark, RUNNER_MARK) || (!mark && process->busy))
            return true;
    }
    return false;
}

void processes_reap_own(void)
{
    int64_t deadline = os_steady_time() + REAP_PATIENCE;
    for (bool stays = true; stays && reap_children() && os_steady_time() < deadline;) {
        poll(NULL, 0, 1);
        struct pool *turn = pool_enter();
        stays = reap_children() && has_own_child();
        pool_leave(turn);
    }
    reap_children();
}

struct usage processes_usage(const struct processes *processes)
{
    struct usage usage = {0};
    list_each(process, processes) {
        usage.user_microseconds += process->user_microseconds;
        usage.system_microseconds += process->system_microseconds;
        usage.max_rss_kb += process->rss_kb;
        usage.max_vmem_kb += process->vmem_kb;
        usage.minor_faults += process->minor_faults;
        usage.major_faults += process->major_faults;
    }
    return usage;
}

static int64_t microseconds_in(struct timeval time)
{
    return (int64_t)time.tv_sec * 1000000 + time.tv_usec;
}

void usage_add_ended(struct usage *usage, const struct rusage *ended)
{
    usage->user_microseconds += microseconds_in(ended->ru_utime);
    usage->system_microseconds += microseconds_in(ended->ru_stime);
    usage->max_rss_kb = larger_of(usage->max_rss_kb, ended->ru_maxrss);
    /* The kernel keeps no peak of virtual memory for a process that has ended. */
    usage->max_vmem_kb = larger_of(usage->max_vmem_kb, usage->max_rss_kb);
    usage->minor_faults += ended->ru_minflt;
    usage->major_faults += ended->ru_majflt;
    usage->blocks_in += ended->ru_inblock;
    usage->blocks_out += ended->ru_oublock;
    usage->voluntary_switches += ended->ru_nvcsw;
    usage->forced_switches += ended->ru_nivcsw;
}

void outcome_set_status(struct outcome *outcome, int status)
{
    outcome->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

struct usage job_live_usage(const struct job *job, int64_t step)
{
    if (text_empty(job->attempt))
        return (struct usage){0};
    struct processes found = processes_marked(processes_mark(job->attempt, step),
                                              step == EVERY_STEP ? KIN_ALL : KIN_OUTSIDE_STEPS);
    return processes_usage(&found);
}
