#include "slurm/debug_flags.h"

#include <stdlib.h>

#include "base/fail.h"
#include "slurm/query.h"

static const char known_flags[] =
    "Accrue Agent AuditRPCs Backfill BackfillMap BurstBuffer Cgroup ConMgr CPU_Bind CpuFrequency Data "
    "DB_Archive "
    "DB_Assoc DB_Event DB_Job DB_QOS DB_Query DB_Reservation DB_Resource DB_Step DB_TRES DB_Usage DB_WCKey "
    "DBD_Agent Dependency Elasticsearch Energy Federation FrontEnd Gang GLOB_SILENCE Gres Hetjob "
    "Interconnect JAG "
    "JobAccountGather JobComp JobContainer License MPI Net NetRaw Network NetworkRaw NO_CONF_HASH "
    "NodeFeatures "
    "Power PowerSave Priority Profile Protocol Reservation Route Sack Script SelectType Steps Switch Task "
    "TLS "
    "TraceJobs Trigger Triggers WorkQueue";

void slurm_check_debug_flags(void)
{
    const char *list = getenv("SLURM_DEBUG_FLAGS");
    struct strings flags = strings_split(list, ",");
    list_each(flag, &flags) {
        if (text_is_among(*flag, known_flags))
            continue;
        complain("Invalid DebugFlag: %s", *flag);
        complain("DebugFlags invalid: %s", list);
        query_fatal("Unable to process configuration file");
    }
}
