/* The part of the preloaded library that lets Open MPI's mpirun work in a job. Its settings are made here,
 * inside mpirun, so that a job's variables stay those of a real cluster. */
#include "preload/open_mpi.h"

#include <errno.h>
#include <net/if.h>
#include <netinet/in.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "preload/next.h"
#include "preload/protocol.h"

static __typeof__(&ioctl) next_ioctl;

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

__attribute__((constructor)) static void set_defaults(int count, char **words)
{
    (void)count;
    prepare();
    if (!(is_named("mpirun") || is_named("mpiexec") || is_named("orterun") || is_named("oshrun")) ||
        !is_in_job())
        return;
    for (size_t index = 0; index < sizeof open_mpi_defaults / sizeof *open_mpi_defaults; index++) {
        const struct open_mpi_default *row = &open_mpi_defaults[index];
        if (!(row->rival && getenv(row->rival)) && !(row->rival_word && has_word(words, row->rival_word)))
            setenv(row->name, row->value, false);
    }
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
    if (result != 0 || (request != SIOCGIFFLAGS && request != SIOCGIFADDR) ||
        !(is_named("prted") || is_named("prterun")) || !is_in_job() || !has_only_loopback())
        return result;
    struct ifreq *interface = argument;
    if (request == SIOCGIFFLAGS)
        interface->ifr_flags &= ~IFF_LOOPBACK;
    else
        ((struct sockaddr_in *)&interface->ifr_addr)->sin_addr.s_addr = htonl(INADDR_LOOPBACK + 1);
    return result;
}
