#include "cluster/upgrade.h"

#include "base/fail.h"
#include "cluster/host_names.h"
#include "cluster/links.h"
#include "cluster/session.h"
#include "engine/accounting/books.h"
#include "machine/contact.h"
#include "machine/host.h"
#include "store/format1.h"
#include "store/view.h"

void upgrade_cluster(const char *home, struct store *store)
{
    store_begin_write(store);
    if (!store_is_outdated(store)) {
        store_rollback(store);
        return;
    }
    bool has_real_jobs = format1_has_real_jobs(store), has_runner = runner_is_alive(home);
    if (has_real_jobs && (has_runner || runner_process(home)))
        die("the cluster at %s has jobs running under an earlier mocksched; try again when they have ended, "
            "or run `%s`",
            home, damage_remedy());
    store_upgrade(store);
    struct engine *engine = engine_create(store);
    engine_begin(engine);
    books_rebuild(engine);
    /* The queue is kept in another way now, and the next command goes through it. */
    engine_review_jobs(engine);
    engine->cluster.next_pass = engine->now;
    engine->cluster.next_event = engine->cluster.time;
    engine_save_progress(engine);
    session_describe_jobs(engine);
    view_describe_all(store);
    view_set_describer(store, NULL, NULL);
    if (!host_names_record(home, engine->site, SURVIVES_POWER_CUTS))
        die_errno("cannot write %s/%s", home, FOLDER_HOST_NAMES);
    struct strings commands = links_names(engine->site);
    links_repoint(home);
    links_make(home, &commands); /* those that are new */
    engine_free(engine);
    /* Format 1 does not say where its jobs ran, and they may still be running there. */
    if (has_real_jobs)
        host_record_unknown(home);
    if (has_runner) {
        runner_dismiss(home);
        runner_call(home);
    }
    store_commit(store);
}
