#include "cluster/mpi_variables.h"

#include "preload/open_mpi.h"
#include "preload/protocol.h"

static void add_defaults(struct strings *environment, bool is_for_mpirun)
{
    for (size_t index = 0; index < COUNT_OF(open_mpi_defaults); index++) {
        const struct open_mpi_default *row = &open_mpi_defaults[index];
        if ((is_for_mpirun || row->is_for_ranks) && !(row->rival && env_get(environment, row->rival)))
            env_set_default(environment, row->name, row->value);
    }
}

void mpi_variables_for_job(struct strings *environment, const struct site *site)
{
    struct strings extras = strings_split(env_get(environment, MPI_EXTRAS_VARIABLE), " ");
    list_each(name, &extras)
        env_unset(environment, *name);
    env_unset(environment, MPI_EXTRAS_VARIABLE);
    env_unset(environment, RANK_NODE_VARIABLE);
    if (!site->names_nodes)
        add_defaults(environment, true);
}

void mpi_variables_for_rank(struct strings *environment)
{
    add_defaults(environment, false);
}

void mpi_variables_for_node(struct strings *environment, const char *folder)
{
    static const char *const components[] = {"btl_sm", "btl_vader", "osc_sm", "osc_rdma"};
    for (size_t index = 0; index < COUNT_OF(components); index++)
        env_set_default(environment, text_format("OMPI_MCA_%s_backing_directory", components[index]), folder);
}

/* With only loopback, Open MPI 5's daemons cannot run without the preloaded library. So mpirun is kept from
 * learning of the other nodes, and starts every rank itself. */
void mpi_variables_for_slots(struct strings *environment, const struct site *site, int64_t slots)
{
    if (site->names_nodes || !has_only_loopback())
        return;
    env_set_default(environment, "PRTE_MCA_ras", "^slurm,gridengine");
    env_set_number(environment, "PRTE_MCA_prte_set_default_slots", slots);
}
