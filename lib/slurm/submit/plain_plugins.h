/* The JobSubmitPlugins that need no script: require_timelimit and all_partitions. */
#ifndef SLURM_SUBMIT_PLAIN_PLUGINS_H
#define SLURM_SUBMIT_PLAIN_PLUGINS_H

#include "engine/refusal.h"

/* Plugins run in the order in which the site lists them. */
enum plugin_turn { BEFORE_LUA, AFTER_LUA };

bool plain_plugins_admit(const struct site *site, enum plugin_turn turn, struct request *request,
                         struct refusal *why);
bool plain_plugins_admit_change(const struct site *site, const struct request *before,
                                const struct request *after, struct refusal *why);

#endif
