/* Waiting for other processes' locks: the writers' own, and SQLite's. */
#ifndef STORE_CONTENTION_H
#define STORE_CONTENTION_H

#include "store/db.h"

/* Writers queue on a lock of their own, which keeps checkpoints apart from writes and needs no polling. */
void contention_set_lock(struct store *store, bool locked);
/* False if that would mean waiting, or the lock cannot be had. */
bool contention_try_lock(struct store *store);
/* Whether no other process has the database open. */
bool contention_is_alone(struct store *store);
/* Whether SQLite is to wait for its locks, or to fail at once. */
void contention_set_patient(struct store *store, bool patient);
/* After the connection is closed. */
void contention_end(struct store *store);

#endif
