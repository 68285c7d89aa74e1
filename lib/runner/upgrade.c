#include "runner/upgrade.h"

#include "base/fail.h"
#include "runner/links.h"
#include "runner/summon.h"
#include "store/schema.h"

void upgrade_cluster(const char *home, struct store *store)
{
    struct cluster cluster;
    store_begin_write(store);
    if (schema_is_current(schema_version(store))) {
        store_rollback(store);
        return;
    }
    store_load_cluster(store, &cluster, 0, NULL);
    bool has_runner = runner_is_alive(home);
    if (has_runner && cluster.real_running > 0)
        die("the cluster at %s has jobs running under an earlier mocksched; try again when they have ended, "
            "or "
            "run `mocksched destroy`",
            home);
    schema_upgrade(store);
    links_repoint(home);
    if (has_runner) {
        runner_dismiss(home);
        runner_summon(home);
    }
    store_commit(store);
}
