#include "slurm/lua/plugins.h"

const char *slurm_lua_site_problem(const struct site *site)
{
    const char *problem = job_submit_problem(site);

    return problem ? problem : cli_filter_problem(site);
}
