/* What job_submit.lua may read of the cluster. Each function pushes one table. */
#ifndef SLURM_LUA_RECORDS_H
#define SLURM_LUA_RECORDS_H

#include "engine/engine.h"
#include "slurm/lua/sandbox.h"

struct entry {
    const char *name;
    enum entry_type { ENTRY_NIL, ENTRY_TEXT, ENTRY_NUMBER, ENTRY_TRUTH } type;
    const char *text;
    uint64_t number;
};
struct entries {
    LIST_OF(struct entry);
};

/* A script reads several fields of one job in a row, so the last job's are kept. */
struct records {
    struct engine *engine;
    struct pool *pool; /* of `fields`; the caller frees it */
    const struct job *job;
    struct entries fields;
};

/* Those that the user may submit to, by name. */
void records_push_partitions(lua_State *state, const struct site *site, const char *user);
void records_push_reservations(lua_State *state, const struct site *site);
void records_push_job(lua_State *state, struct records *records, const struct job *job);
/* All that the controller remembers, by the text of their ids. */
void records_push_jobs(lua_State *state, struct records *records);
/* `first` is the index of the first. */
void records_push_words(lua_State *state, const struct strings *words, int first);

#endif
