/* A site's own rules and charges. */
#ifndef ENGINE_ADMISSION_SITE_RULES_H
#define ENGINE_ADMISSION_SITE_RULES_H

#include "engine/engine.h"

/* Runs the rules over the request, in order, before admission fills in any default. */
bool policy_apply_rules(const struct site *site, struct request *request, struct refusal *why);
/* For a job that is changed: runs the rules that read or set what the change touches.
 */
bool policy_apply_to_change(const struct site *site, const struct request *before, struct request *request,
                            struct refusal *why);

/* The advice of the rules that match a request as it was submitted. `modules` are those that its script
 * loads, with blanks between them. */
struct strings policy_advice(const struct site *site, const struct request *request, const char *modules);

/* For a job that holds `tres` in `partition`. Without a MockCharge line, its billing. Called at every
 * submission and start, so it must be quick. */
double policy_charge_per_hour(const struct site *site, const struct job *job, const char *partition,
                              const struct tres *tres);

#endif
