/* `mocksched timeline`: jobs over nodes and time, waiting included. */
#ifndef REPORT_TIMELINE_TIMELINE_H
#define REPORT_TIMELINE_TIMELINE_H

#include "cluster/session.h"

/* One attempt of a job. It waited from `queued`, ran from `start` to `end`, and may run on to `limit`. */
struct span {
    const struct job *job;
    const char *label;
    size_t user; /* index into timeline.users */
    bool has_started;
    int64_t queued, start, end, limit;
};

/* A node that some job has used. */
struct track {
    const char *name;
    int64_t cpus;
};

struct timeline {
    const char *cluster;
    int64_t from, to, now;
    struct {
        LIST_OF(struct span); /* in the order of submission */
    } spans;
    struct {
        LIST_OF(struct track);
    } tracks;
    size_t *track_of_node; /* as site.nodes */
    struct strings users;
};

/* Of all that happened in the last `window` seconds, which may be UNLIMITED. */
struct timeline timeline_gather(struct session *session, int64_t window);
/* How many jobs waited at most, in each of `count` equal slices of the time. */
int64_t *timeline_queue_lengths(const struct timeline *timeline, size_t count);
/* Where a time lies on an axis of that length. */
double timeline_position(const struct timeline *timeline, int64_t time, size_t length);
/* Seconds between labels on an axis that has room for `most`. */
int64_t timeline_tick(const struct timeline *timeline, int64_t most);

void timeline_print(const struct timeline *timeline, int64_t width);
const char *timeline_svg(const struct timeline *timeline);

#endif
