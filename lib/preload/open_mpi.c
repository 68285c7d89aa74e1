/* The part of the preloaded library that lets Open MPI's mpirun work in a job. Its settings are made here,
 * inside mpirun, so that a job's variables stay those of a real cluster. */
#include "preload/open_mpi.h"

#include <errno.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "preload/next.h"
#include "preload/protocol.h"

/* Tells mpirun's daemons that it was asked to bind ranks. */
#define BINDS_VARIABLE "MOCKSCHED_MPI_BINDS"
#define ROOMY_NODE "pack:2 l3:1 core:128 pu:1"

static __typeof__(&ioctl) next_ioctl;
static bool pretends_to_bind;

/* At the start if it can be, since ioctl() may be called from a signal's handler. */
static void prepare(void)
{
    if (!next_ioctl)
        next_ioctl = __extension__(__typeof__(&ioctl)) find_next("ioctl");
}

/* Debian adds ".openmpi". */
static bool is_named(const char *name)
{
    const char *own = program_invocation_short_name;
    return strcspn(own, ".") == strlen(name) && strncmp(own, name, strlen(name)) == 0;
}

static bool is_mpirun(void)
{
    return is_named("mpirun") || is_named("mpiexec") || is_named("orterun") || is_named("oshrun");
}

/* Open MPI 5's mpirun becomes prterun. */
static bool is_daemon_5(void)
{
    return is_named("prted") || is_named("prterun");
}

/* salloc's command is on no node. */
static bool is_in_job(void)
{
    return getenv(NODE_VARIABLE) || getenv("SLURM_JOB_ID");
}

static bool has_word(char **words, const char *part)
{
    while (*words && !strcasestr(*words, part))
        words++;
    return *words;
}

static void set_defaults(char **words)
{
    for (size_t index = 0; index < sizeof open_mpi_defaults / sizeof *open_mpi_defaults; index++) {
        const struct open_mpi_default *row = &open_mpi_defaults[index];
        if (!(row->rival && getenv(row->rival)) && !(row->rival_word && has_word(words, row->rival_word)))
            setenv(row->name, row->value, false);
    }
    /* A build without Grid Engine counts this machine's cores instead. */
    const char *slots = getenv("NSLOTS");
    if (slots) {
        setenv("PRTE_MCA_prte_set_default_slots", slots, false);
        setenv("OMPI_MCA_orte_set_default_slots", slots, false);
    }
    bool binds = has_word(words, "-bind-to") || has_word(words, "-map-by") || has_word(words, "-npersocket");
    if (binds && !getenv("HWLOC_SYNTHETIC"))
        setenv(BINDS_VARIABLE, "1", true);
}

/* mpirun refuses to bind more ranks than there are cores. So it and its daemons are shown a roomy node, and
 * bind nothing. The ranks see the machine as it is. */
static void choose_topology(void)
{
    pretends_to_bind = is_mpirun() || is_daemon_5() || is_named("orted");
    if (pretends_to_bind) {
        setenv("HWLOC_SYNTHETIC", ROOMY_NODE, true);
        setenv("HWLOC_THISSYSTEM", "1", true);
    } else {
        unsetenv("HWLOC_SYNTHETIC");
        unsetenv("HWLOC_THISSYSTEM");
    }
}

__attribute__((constructor)) static void start(int count, char **words)
{
    (void)count;
    prepare();
    if (is_mpirun() && is_in_job())
        set_defaults(words);
    if (getenv(BINDS_VARIABLE))
        choose_topology();
}

/* libc has two versions of it, and an older dlsym() may give the one with other arguments. */
int sched_setaffinity(pid_t pid, size_t cpusetsize, const cpu_set_t *cpuset)
{
    return pretends_to_bind ? 0 : (int)syscall(SYS_sched_setaffinity, pid, cpusetsize, cpuset);
}

/* Open MPI 5's mpirun and its daemons take each other to be on different machines, so they shun loopback and
 * 127.0.0.1, and have no setting for that. Where there is no other interface, they are shown an ordinary one
 * with 127.0.0.2. */
int ioctl(int fd, unsigned long request, ...)
{
    va_list args;
    va_start(args, request);
    void *argument = va_arg(args, void *);
    va_end(args);
    prepare();
    int result = next_ioctl(fd, request, argument);
    if (result != 0 || (request != SIOCGIFFLAGS && request != SIOCGIFADDR) || !is_daemon_5() ||
        !is_in_job() || !has_only_loopback())
        return result;
    struct ifreq *interface = argument;
    if (request == SIOCGIFFLAGS)
        interface->ifr_flags &= ~IFF_LOOPBACK;
    else
        ((struct sockaddr_in *)&interface->ifr_addr)->sin_addr.s_addr = htonl(INADDR_LOOPBACK + 1);
    return result;
}
