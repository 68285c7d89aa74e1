/* Writing scripts and environments. An environment may hold secrets, so it is kept no longer than needed. */
#ifndef STORE_PAYLOADS_H
#define STORE_PAYLOADS_H

#include "store/jobs.h"

void store_save_payload(struct store *store, int64_t family, const struct payload *payload);
void store_replace_environment(struct store *store, int64_t family, const struct strings *environment);
/* 0 keeps the environment for as long as the job lasts. */
void store_set_expiry(struct store *store, int64_t family, int64_t time);
/* Overwrites the environments that have expired, and returns when the next one does, or UNLIMITED. */
int64_t store_erase_expired(struct store *store, int64_t now);

#endif
