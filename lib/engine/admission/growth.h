/* A site with MockGrow gains the names, and the room, that a job asks for. Admission then goes as anywhere,
 * so it still refuses what no site could take.
 *
 * Growth is first tentative: engine->site becomes a larger copy, which lasts until the next growth or the end
 * of the transaction. It is stored only with a job that is taken. Nothing is ever removed, and nodes are
 * added after the others, so what jobs hold stays valid. */
#ifndef ENGINE_ADMISSION_GROWTH_H
#define ENGINE_ADMISSION_GROWTH_H

#include "engine/engine.h"

enum assumption_kind {
    ASSUMED_CLUSTER,
    ASSUMED_PARTITION,
    ASSUMED_QUEUE,
    ASSUMED_QOS,
    ASSUMED_ACCOUNT,
    ASSUMED_PROJECT,
    ASSUMED_WCKEY,
    ASSUMED_RESERVATION,
    ASSUMED_FEATURE,
    ASSUMED_GRES,
    ASSUMED_LICENSE,
    ASSUMED_NODE,
    ASSUMED_HOST_GROUP,
    ASSUMED_PARALLEL_ENV,
    ASSUMED_CHECKPOINT_ENV,
    ASSUMED_RESOURCE,
    ASSUMED_SIZE, /* growth gives it no name */
    ASSUMED_TIME,
    ASSUMED_ARRAY,
};

/* Something that a job asks for, and that the site did not have. */
struct assumption {
    enum assumption_kind kind;
    const char *name;
};
struct assumptions {
    LIST_OF(struct assumption);
};

/* The engine does this itself before it admits a job. A dialect calls it before checks of its own. */
void growth_try(struct engine *engine, const struct request *request);
/* Those of the last growth_try(). */
struct assumptions growth_assumptions(const struct engine *engine);
void growth_keep(struct engine *engine);
void growth_undo(struct engine *engine);

/* Whether a cluster could have something of that name, as it could not of "$QUEUE" or "<partition>". */
bool growth_is_name(const char *name);
bool growth_is_node_name(const char *name);

/* ---- For the schedulers ---- */

#define GROWN_NODE "added for a job" /* its comment */

struct growth {
    struct engine *engine;
    struct request *request; /* as the site's rules leave it */
    struct site *draft;      /* see growth_edit() */
};

/* A kind of name. A table of them ends with a zeroed row. */
struct growth_row {
    enum assumption_kind kind;
    struct strings (*asked)(const struct growth *growth);
    bool (*exists)(const struct site *site, const char *name); /* NULL if asked() gives only those missing */
    /* Takes all that are missing. NULL if admission takes such names as they come, or make_room() adds them.
     */
    void (*add)(struct growth *growth, const struct strings *names);
};

struct growth_rules {
    const struct growth_row *names;
    void (*make_room)(struct growth *growth);
};

extern const struct growth_rules growth_for_nodes, growth_for_slots;

/* engine->site, to be changed. From then on, what is allocated lasts as long as it does. */
struct site *growth_edit(struct growth *growth);
void growth_assume(struct growth *growth, enum assumption_kind kind, const char *name);

/* A list of that name, or an empty one for NULL. */
struct strings growth_one(const char *name);
/* The default partition or queue, else the first. The site has one. */
const struct partition *growth_usual_partition(const struct site *site);
/* Of that partition's lightest node, without its features and gres. */
struct hardware growth_usual_hardware(const struct site *site);
/* Each is like the usual one, and has its lightest nodes. */
void growth_add_partitions(struct growth *growth, const struct strings *names);
/* So many names that no node has; none if that would be too many. */
struct strings growth_new_node_names(const struct site *site, int64_t count);
/* Gives their indexes; none if there are too many. */
struct numbers growth_add_nodes(struct growth *growth, const struct strings *names,
                                const struct hardware *hardware);
void growth_join(struct growth *growth, const char *partition_name, const struct numbers *nodes);
/* For a node that is added or enlarged, so a little heavier. NULL if no node can have it. */
const struct hardware *growth_finish_hardware(struct hardware hardware);

#endif
