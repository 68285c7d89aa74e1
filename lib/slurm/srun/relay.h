/* Carries srun's input to each task, and the tasks' output, a line at a time, to where it belongs. A task
 * that does not read, or a reader that does not take, holds up neither the others nor srun itself. */
#ifndef SLURM_SRUN_RELAY_H
#define SLURM_SRUN_RELAY_H

#include <poll.h>

#include "base/text.h"

struct relay;

struct poll_set {
    LIST_OF(struct pollfd);
};

/* `input` is copied to the tasks that relay_add_input() adds. */
struct relay *relay_create(int input);
/* Each gives the task's end of a new pipe, or -1 with the cause in errno. `label` may be NULL. */
int relay_add_input(struct relay *relay);
int relay_add_output(struct relay *relay, int destination, const char *label, bool by_lines);

/* Adds what it waits for; after poll(), relay_serve() wants the first of the entries that it added. */
void relay_prepare(struct relay *relay, struct poll_set *set);
void relay_serve(struct relay *relay, const struct pollfd *events);
/* Passes on what the tasks have written so far. */
void relay_catch_up(struct relay *relay);
/* The same, but it waits for slow readers, and so makes room in every pipe. */
void relay_make_room(struct relay *relay);
/* The same when they have all ended. It waits for slow readers. */
void relay_finish(struct relay *relay);

#endif
