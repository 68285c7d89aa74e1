/* What /proc says of other processes. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"
#include "base/units.h"

enum { ENVIRONMENT_LIMIT = 64 << 20, SMALL_FILE_LIMIT = 1 << 16, STAT_HEAD = 64 };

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
        .stopped = state == 'T' || state == 't',
        .threads = field[STAT_THREADS],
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

bool os_process(pid_t id, struct process *process)
{
    struct buf line = {0};
    return file_read(text_format("/proc/%d/stat", (int)id), SMALL_FILE_LIMIT, &line) && line.length &&
           parse_status(line.bytes, process);
}

struct processes os_processes(void)
{
    struct processes all = {0};
    struct strings names = folder_entries("/proc");
    if (names.count == 0)
        die_errno("cannot list processes in /proc");
    list_each(name, &names) {
        struct process process;
        if (text_is_digits(*name) && os_process((pid_t)strtol(*name, NULL, 10), &process))
            list_add(&all, process);
    }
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

const char *os_process_library(pid_t process, const char *prefix)
{
    struct buf maps = {0};
    file_read(text_format("/proc/%d/maps", (int)process), ENVIRONMENT_LIMIT, &maps);
    struct strings lines = strings_split(buf_text(&maps), "\n");
    list_each(line, &lines) {
        const char *path = strchr(*line, '/');
        if (path && text_after(path_base(path), prefix))
            return path;
    }
    return NULL;
}

pid_t os_unreaped_sibling(void)
{
    struct buf children = {0};
    file_read(text_format("/proc/%d/task/%d/children", (int)getppid(), (int)getppid()), ENVIRONMENT_LIMIT,
              &children);
    struct strings ids = strings_split(buf_text(&children), " ");
    list_each(id, &ids) {
        struct buf status = file_head(text_format("/proc/%s/stat", *id), STAT_HEAD);
        if (strstr(buf_text(&status), " (mocksched) Z "))
            return (pid_t)strtol(*id, NULL, 10);
    }
    return 0;
}

bool os_is_own_program(pid_t process)
{
    const char *link = text_format("/proc/%d/exe", (int)process);
    const char *name = path_base(text_or(link_target(link), ""));
    return files_are_same(link, "/proc/self/exe") || text_equal(name, "mocksched") ||
           text_equal(name, "mocksched (deleted)");
}

static int64_t number_in(const char *folder, const char *name, int64_t absent)
{
    struct buf text = {0};
    int64_t number;
    return file_read(path_join(folder, name), SMALL_FILE_LIMIT, &text) &&
                   text_to_number(text_trim(buf_text(&text)), &number)
               ? number
               : absent;
}

static int64_t spare_in_cgroup(void)
{
    struct buf text = {0};
    int64_t spare = UNLIMITED;
    file_read("/proc/self/cgroup", SMALL_FILE_LIMIT, &text);
    struct strings lines = strings_split(buf_text(&text), "\n");
    list_each(line, &lines) {
        const char *unified = text_after(*line, "0::"), *split = strstr(*line, ":pids:");
        if (!unified && !split)
            continue;
        const char *folder = unified ? text_format("/sys/fs/cgroup%s", unified)
                                     : text_format("/sys/fs/cgroup/pids%s", split + strlen(":pids:"));
        int64_t most = number_in(folder, "pids.max", UNLIMITED);
        if (most != UNLIMITED)
            spare = smaller_of(spare, most - number_in(folder, "pids.current", 0));
    }
    return spare;
}

int64_t os_spare_processes(int64_t limit, int64_t enough)
{
    struct sysinfo machine;
    enough = smaller_of(enough, spare_in_cgroup());
    /* The limit does not bind root. Nor need anyone's be counted if those of all users would fit. */
    if (getuid() == 0 || sysinfo(&machine) < 0 || limit - machine.procs >= enough)
        return enough;
    struct processes all = os_processes();
    list_each(process, &all) {
        struct stat status;
        if (stat(text_format("/proc/%d", (int)process->id), &status) == 0 && status.st_uid == getuid())
            limit -= process->threads;
    }
    return smaller_of(limit, enough);
}
