#include "base/locks.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <time.h>

#include "base/os.h"

enum { LOOK_INTERVAL = 100, STOPPED_PATIENCE = 10000, IDLE_PATIENCE = 60000 }; /* milliseconds */

int lock_open(const char *path)
{
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
}

static bool set_lock(int descriptor, int command, short type)
{
    return fcntl(descriptor, command, &(struct flock){.l_type = type, .l_whence = SEEK_SET}) == 0;
}

bool lock_try(int descriptor)
{
    return set_lock(descriptor, F_SETLK, F_WRLCK);
}

bool lock_queue(int descriptor)
{
    return set_lock(descriptor, F_SETLKW, F_WRLCK);
}

void lock_release(int descriptor)
{
    set_lock(descriptor, F_SETLK, F_UNLCK);
}

pid_t lock_holder(int descriptor, bool readers_count)
{
    struct flock lock = {.l_type = readers_count ? F_WRLCK : F_RDLCK, .l_whence = SEEK_SET};
    if (fcntl(descriptor, F_GETLK, &lock) < 0 || lock.l_type == F_UNLCK)
        return 0;
    return lock.l_pid > 0 ? lock.l_pid : LOCK_HOLDER_UNSEEN;
}

void lock_continue_holder(pid_t holder)
{
    struct process process;
    if (os_process(holder, &process) && process.stopped && os_is_own_program(holder))
        kill(holder, SIGCONT);
}

const char *lock_attend(struct lock_wait *wait, pid_t holder)
{
    struct process process = {0};
    int64_t now = os_steady_time();
    os_process(holder, &process);
    int64_t work = process.user_microseconds + process.system_microseconds;
    if (!wait->since || holder != wait->holder || work != wait->work)
        *wait = (struct lock_wait){holder, work, now};
    if (now - wait->since < (process.stopped ? STOPPED_PATIENCE : IDLE_PATIENCE)) {
        lock_continue_holder(holder);
        return NULL;
    }
    if (holder <= 0)
        return "a process on another machine or in another container does not let go of it";
    return text_format("process %d %s; %s it", (int)holder,
                       process.stopped ? "holds it and is stopped" : "does not let go of it",
                       process.stopped ? "continue or end" : "end");
}

static void interrupt_wait(int signal)
{
    (void)signal;
}

const char *lock_take(int descriptor)
{
    if (lock_try(descriptor))
        return NULL;
    if (errno != EAGAIN && errno != EACCES)
        return strerror(errno);

    /* The kernel keeps the queue, and a timer interrupts the wait for a look at the holder. */
    const struct timespec interval = {.tv_nsec = LOOK_INTERVAL * 1000000L};
    struct sigaction before;
    struct lock_wait wait = {0};
    const char *failure = NULL;
    timer_t timer;
    if (timer_create(CLOCK_MONOTONIC,
                     &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN}, &timer) < 0)
        return strerror(errno);
    sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = interrupt_wait}, &before);
    timer_settime(timer, 0, &(struct itimerspec){interval, interval}, NULL);
    while (!failure && !lock_queue(descriptor))
        failure = errno == EINTR ? lock_attend(&wait, lock_holder(descriptor, false)) : strerror(errno);
    timer_delete(timer);
    sigaction(SIGRTMIN, &before, NULL);
    return failure;
}
