#include "report/timeline/painter.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "report/status.h"

enum { REST_TO_WORK = 10 }; /* so a long history is drawn less often */

struct painting {
    struct timeline_view view;
    int64_t interval;
    uint64_t last_hash;
};

static const char *headline(const struct engine *engine, const struct timeline *timeline)
{
    int64_t running = 0, pending = 0;
    list_each(span, &timeline->spans) {
        running += span->job->state == JOB_RUNNING;
        pending += span->job->state == JOB_PENDING ? job_count(span->job) : 0;
    }
    return text_format("%s: %lld running, %lld pending", status_of_clock(engine), (long long)running,
                       (long long)pending);
}

/* Takes an open transaction, and ends it before anything that may take time. Never done, for session_wait().
 */
static bool paint(struct session *session, void *context)
{
    struct painting *painting = context;
    const struct timeline_view *view = &painting->view;
    int64_t begun = os_steady_time();
    struct timeline timeline = timeline_gather(session, view);
    session_end(session);

    const char *picture = view->svg_path
                              ? timeline_svg(&timeline)
                              : text_format("%s\n%s", headline(session->engine, &timeline),
                                            timeline_text(&timeline, view->width, view->height - 1));
    int64_t rest = larger_of(painting->interval, (os_steady_time() - begun) * REST_TO_WORK);
    uint64_t hash = text_hash(0, picture);
    if (hash != painting->last_hash)
        file_write_descriptor(STDOUT_FILENO, picture, strlen(picture) + 1);
    painting->last_hash = hash;
    poll(&(struct pollfd){session->interrupt, POLLIN}, 1, (int)rest);
    return false;
}

static _Noreturn void keep_painting(const char *home, struct painting *painting)
{
    struct session *session = session_open_at(home, SESSION_OF_COMMAND);
    session->interrupt = STDOUT_FILENO; /* readable once the parent has gone */
    if (session->engine->cluster.clock.speed <= 0)
        session_wait(session, paint, painting, UNLIMITED);
    while (!session_is_interrupted(session)) {
        struct pool *turn = pool_enter();
        session_read(session);
        paint(session, painting);
        pool_leave(turn);
    }
    exit(0);
}

struct painter painter_start(const char *home, const struct timeline_view *view, int64_t interval)
{
    int ends[2];
    pid_t process = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0 ? -1 : fork();
    if (process < 0)
        die_errno("cannot start a process");
    if (process == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        os_close_descriptors(STDERR_FILENO);
        keep_painting(home, &(struct painting){*view, interval});
    }
    close(ends[1]);
    return (struct painter){process, ends[0]};
}

void painter_stop(struct painter *painter)
{
    if (!painter->process)
        return;
    kill(painter->process, SIGKILL);
    waitpid(painter->process, NULL, 0);
    close(painter->socket);
    *painter = (struct painter){.socket = -1};
}
