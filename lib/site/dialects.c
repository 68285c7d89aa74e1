#include "site/dialects.h"

#include "base/list_search.h"

/* The first is the default. The build reads the names from here (lib/make/list-dialects). */
static const struct site_dialect table[] = {
    {"slurm", SCHEDULER_NODES, .administrator = "slurm",
     .habits = {.tasks_take_ids = true,
                .bounds_array_indexes = true,
                .folds_account_case = true,
                .refuses_self_dependency = true,
                .defers_dependencies = true,
                .changes_running_limit = true,
                .terminates_first = true,
                .requeues_ended_jobs = true}},
    {"sge", SCHEDULER_SLOTS, .administrator = "sgeadmin",
     .defaults = "MockRequeueDelay=0 MaxArraySize=75000 MaxJobCount=1000000000 JobFileAppend=yes "
                 "JobRequeue=no PriorityFlags=NO_FAIR_TREE KillWait=0 "
                 "SchedulerParameters=bf_window=0,max_script_size=67108864"},
};

const struct site_dialect *site_dialect(const char *name)
{
    return table_find(row, table, !name || text_equal_nocase(row->name, name));
}

const char *const *site_dialect_names(void)
{
    static const char *names[COUNT_OF(table) + 1];

    for (size_t i = 0; i < COUNT_OF(table); i++)
        names[i] = table[i].name;
    return names;
}
