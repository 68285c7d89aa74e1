#include "cluster/upgrade.h"

#include "base/fail.h"
#include "cluster/links.h"
#include "machine/contact.h"
#include "machine/host.h"
#include "store/schema.h"

void upgrade_cluster(const char *home, struct store *store)
{
    struct cluster cluster;
    store_begin_write(store);
    if (schema_is_current(schema_version(store))) {
        store_rollback(store);
        return;
    }
    store_load_cluster(store, &cluster);
    bool has_runner = runner_is_alive(home);
    if (cluster.real_running > 0 && (has_runner || runner_process(home)))
        die("the cluster at %s has jobs running under an earlier mocksched; try again when they have ended, "
            "or "
            "run `%s`",
            home, damage_remedy());
    schema_upgrade(store);
    links_repoint(home);
    /* Format 1 does not say where its jobs ran, and they may still be running there. */
    if (cluster.real_running > 0)
        host_record_unknown(home);
    if (has_runner) {
        runner_dismiss(home);
        runner_call(home);
    }
    store_commit(store);
}
