#include "runner/watches.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/fifo.h"
#include "base/list_search.h"
#include "base/os.h"
#include "base/pool.h"

/* Milliseconds for a shepherd to read an order to stop, and to carry it out once the grace is over. */
enum { TIME_TO_HEED = 3000, TIME_TO_END = 15000 };

/* Among this many shepherds, ends come in runs. Some milliseconds' wait lets one transaction record several.
 */
enum { MANY_WATCHES = 8, GATHERING_PAUSE = 4 };

static struct watch *add_watch(struct watches *watches, const char *attempt, int64_t step)
{
    struct watch watch = {
        .step = step, .connection = -1, .receipt = -1, .heed_by = UNLIMITED, .end_by = UNLIMITED};
    snprintf(watch.attempt, sizeof watch.attempt, "%s", attempt);
    struct pool *outer = pool_use(watches->pool);
    list_add(watches, watch);
    pool_use(outer);
    return &watches->items[watches->count - 1];
}

struct watch *watches_get(struct watches *watches, const char *home, const struct job *job, int64_t step)
{
    struct watch *watch =
        list_find(each, watches, each->step == step && text_equal(each->attempt, job->attempt));
    if (!watch)
        watch = add_watch(watches, job->attempt, step);
    if (watch->connection < 0 && !watch->is_given_up)
        watch->connection = fifo_connect(spool_pipe(spool_of(home, job), step));
    watch->kept = true;
    return watch;
}

bool watches_have_lost_one(const struct watches *watches)
{
    return list_any(watch, watches, watch->connection < 0);
}

static void disconnect(struct watch *watch)
{
    if (watch->connection >= 0)
        close(watch->connection);
    watch->connection = -1;
}

void watches_prune(struct watches *watches)
{
    for (size_t index = watches->count; index-- > 0;) {
        struct watch *watch = &watches->items[index];
        if (!watch->kept) {
            disconnect(watch);
            if (watch->receipt >= 0)
                close(watch->receipt);
            *watch = watches->items[--watches->count];
        }
    }
}

/* An srun that was stopped with Ctrl-Z would otherwise keep its job, and the job its nodes, for ever. */
static void give_up_if_overdue(struct watch *watch)
{
    int64_t now = os_steady_time();
    if (now >= watch->heed_by && !fifo_has_unread(watch->connection))
        watch->heed_by = UNLIMITED;
    if (now < smaller_of(watch->heed_by, watch->end_by))
        return;
    disconnect(watch);
    watch->is_given_up = true;
    watch->heed_by = watch->end_by = UNLIMITED;
}

static bool poll_until(struct pollfd *events, size_t count, int64_t deadline)
{
    int ready;
    while ((ready = poll(events, count, os_time_until(deadline))) < 0 && errno == EINTR)
        continue;
    return ready > 0;
}

void watches_sleep(struct watches *watches, int one, int other, int64_t deadline)
{
    struct pollfd *events = pool_array(watches->count + 2, sizeof *events);
    for (size_t index = 0; index < watches->count; index++) {
        const struct watch *watch = &watches->items[index];
        events[index].fd = watch->connection;
        deadline = smaller_of(deadline, smaller_of(watch->heed_by, watch->end_by));
    }
    events[watches->count] = (struct pollfd){one, POLLIN};
    events[watches->count + 1] = (struct pollfd){other, POLLIN};
    if (poll_until(events, watches->count + 2, deadline) && watches->count > MANY_WATCHES) {
        poll_until(&events[watches->count], 1, smaller_of(deadline, os_steady_time() + GATHERING_PAUSE));
        poll_until(events, watches->count, 0);
    }
    for (size_t index = 0; index < watches->count; index++) {
        if (events[index].revents)
            disconnect(&watches->items[index]);
        else
            give_up_if_overdue(&watches->items[index]);
    }
    for (size_t index = watches->count; index < watches->count + 2; index++) {
        if (events[index].revents)
            fifo_drain(events[index].fd);
    }
}

void watch_tell(struct watch *watch, const struct order *order)
{
    if (watch->told && watch->last_order == order->kind)
        return;
    watch->told = order_write(watch->connection, order);
    watch->last_order = order->kind;
    if (order->kind == ORDER_STOP && watch->connection >= 0 && watch->end_by == UNLIMITED) {
        watch->heed_by = os_steady_time() + TIME_TO_HEED;
        watch->end_by = sum_of(os_steady_time() + TIME_TO_END, product_of(order->grace, MILLISECONDS));
    }
}
