/* The targets. Those that call commands check only that they end well; the others check round trips too. */
#include <string.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "base/units.h"
#include "engine/scheduler/nodes/features.h"
#include "fuzz.h"
#include "sge/import/import.h"
#include "sge/submit/options.h"
#include "site/expression.h"
#include "site/file.h"
#include "site/resources.h"
#include "slurm/import/import.h"
#include "slurm/srun/mpi/pmi.h"
#include "slurm/submit/values.h"
#include "slurm/text/ids.h"
#include "slurm/text/times.h"

#define REQUIRE(condition) ((condition) ? (void)0 : bug("%s:%d: %s", __FILE__, __LINE__, #condition))

enum { MOST_CALLS = 6, NOW = 1893456000, ARRAY_SIZE = 10001, MOST_HOSTS = 5000, MOST_NODES = 5000 };

/* ---- The clusters: small, with a little of everything, and jobs in each state ---- */

static const struct scene {
    const char *dialect, *site, *calls;
    const char *submit, *aftermath; /* for a script, and once it has been taken */
} scenes[] = {
    {"slurm",
     "ClusterName=fuzz MaxArraySize=101 DefMemPerCPU=1000 Licenses=matlab:2 GresTypes=gpu\n"
     "AccountingStorageType=accounting_storage/slurmdbd AccountingStorageTRES=gres/gpu\n"
     "AccountingStorageEnforce=associations,limits,qos,safe PriorityWeightQOS=1000\n"
     "NodeName=node[01-03] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=16000 Features=intel,ib\n"
     "NodeName=gpu01 Sockets=2 CoresPerSocket=4 RealMemory=32000 Features=intel,v100 Gres=gpu:v100:4\n"
     "PartitionName=batch Nodes=ALL Default=YES DefaultTime=30 MaxTime=2-0 MaxMemPerCPU=3000\n"
     "PartitionName=gpu Nodes=gpu01 DefCpuPerGPU=2 DefMemPerGPU=3000 TRESBillingWeights=CPU=1,GRES/gpu=33\n"
     "QOS=short MaxWall=30 MaxTRESPerUser=cpu=4 GrpTRESMins=cpu=1000\n"
     "Account=physics QOS=normal,short\nUser=alice Account=physics\nUser=bob Account=physics\n"
     "MockRule If=\"name = 'big' AND nodes > 1\" Set=\"Exclusive=yes\"\n"
     "MockCharge If=\"gpus > 0\" PerHour=\"33 * gpus\"\n",
     "sbatch -t 1 --wrap true\nadvance 2m\nsbatch -N2 --comment=text --wrap true\n"
     "sbatch -H -d afterok:2 --wrap true\nsbatch -a 1-9:2%2 --gres=gpu:1 --wrap true",
     "sbatch job.sh", "scontrol -d show job\nadvance 40m\nsacct -o ALL"},
    {"sge",
     "MockDialect=sge ClusterName=fuzz MaxArraySize=100\n"
     "Resource=h_vmem Consumable=YES Default=1G\nResource=gpu Type=INT Consumable=JOB\n"
     "NodeName=node[01-03] Sockets=1 CoresPerSocket=8 RealMemory=24576 Resources=h_vmem=24G,gpu=2\n"
     "Project=physics\nParallelEnv=smp Slots=999 allocation_rule=$pe_slots\n"
     "ParallelEnv=mpi Slots=999 allocation_rule=$round_robin\n"
     "Queue=all.q Hosts=node[01-03] Slots=8 h_rt=0:30:00 ParallelEnvs=smp,mpi\n"
     "Queue=short.q Hosts=node01 Slots=4 h_rt=0:10:00 ParallelEnvs=smp\n"
     "Quota=per_user Users={*} Queues=all.q Limit=slots=12,h_vmem=24G\n",
     "qsub -l h_rt=60 -b y true\nadvance 2m\nqsub -pe mpi 4 -N wide -b y true\n"
     "qsub -t 1-9:2 -tc 2 -b y true\nqsub -h -hold_jid 2 -b y true",
     "qsub job.sh", "qstat -j 5\nadvance 40m\nqacct -j 5"},
};

static const struct scene *scene_of(const char *dialect)
{
    return &scenes[text_equal(dialect, "sge")];
}

static struct site *read_site(const struct buf *text, const char **error)
{
    sandbox_write("site.conf", text);
    struct site *site = site_read("site.conf", NULL, error);
    REQUIRE(site || !text_empty(*error));
    return site;
}

static void write_text(const char *name, const char *text)
{
    struct buf content = {0};
    buf_add(&content, text);
    sandbox_write(name, &content);
}

/* Whether all succeed. */
static bool call_each(const char *lines, const char *allowed)
{
    struct strings calls = strings_split(lines, "\n");
    bool succeeded = true;
    for (size_t i = 0; i < calls.count && i < MOST_CALLS; i++)
        succeeded &= sandbox_call(calls.items[i], allowed) == 0;
    return succeeded;
}

/* ---- Commands ---- */

static void try_script(const struct target *target, const struct buf *input)
{
    const struct scene *scene = scene_of(target->dialect);
    sandbox_write("job.sh", input);
    sandbox_call("check job.sh", NULL);
    if (sandbox_call(scene->submit, NULL) == 0)
        call_each(scene->aftermath, NULL);
}

static void try_calls(const struct target *target, const struct buf *input)
{
    call_each(buf_text(input), target->commands);
}

static void try_changes(const struct target *target, const struct buf *input)
{
    try_calls(target, input);
    call_each(scene_of(target->dialect)->aftermath, NULL);
}

/* ---- Sites ---- */

static void try_site(const struct target *target, const struct buf *input)
{
    const char *error = NULL;
    const struct site *site = read_site(input, &error);
    (void)target;
    if (!site || site->nodes.count > MOST_NODES)
        return;
    const char *printed = site_print(site), *again = site_print(site_parse(printed, "printed", &error));
    if (!text_equal(printed, again))
        bug("a site changes when it is printed and read:\n%s\n%s", printed, again);
    sandbox_install(site);
    call_each(text_equal(site->dialect, "sge")
                  ? "qsub -pe * 2 -l h_rt=60 job.sh\nqsub job.sh\nqstat -F\nqquota\nadvance 1h"
                  : "sbatch -n2 -t 1 job.sh\nsbatch --gpus=1 job.sh\nsinfo -Nl\nadvance 1h\nsshare -al",
              NULL);
}

static void try_listings(const struct target *target, const struct buf *input)
{
    struct import import = {0};
    struct strings losses = {0};
    import_add_file(&import, "input", buf_text(input));
    const char *error = sge_import_recognises(&import) ? sge_import(&import) : slurm_import(&import);
    const char *text = error ? NULL : import_finish(&import, &losses, &error);
    (void)target;
    REQUIRE(text ? site_parse(text, "imported", &error) != NULL : error != NULL);
}

static void try_expression(const char *text)
{
    if (!expression_check(text))
        expression_number(text, &(struct facts){0});
    if (!template_check(text))
        REQUIRE(template_fill(text, &(struct facts){0}));
}

/* ---- What an MPI program sends to srun ---- */

/* Three ranks on two nodes say the same, in pieces of different sizes. */
static void try_pmi(const struct target *target, const struct buf *input)
{
    struct numbers nodes = {0};
    (void)target;
    for (int64_t rank = 0; rank < 3; rank++)
        list_add(&nodes, rank / 2);
    struct pmi *pmi = pmi_create("1.0", &nodes, pmi_mapping(&nodes, SIZE_MAX));
    for (size_t at = 0; at < input->length; at++)
        for (size_t rank = 0, piece = 1; rank < nodes.count; rank++, piece *= 7)
            if (at % piece == 0)
                pmi_receive(pmi, rank, input->bytes + at,
                            (size_t)smaller_of((int64_t)piece, (int64_t)(input->length - at)));
    REQUIRE(pmi->in_barrier < nodes.count && pmi->in_ring < nodes.count);
}

/* ---- Values, one to a line ---- */

static void try_duration(const char *text)
{
    int64_t seconds, again;
    if (duration_parse_clock(text, &seconds) || duration_parse(text, &seconds)) {
        REQUIRE(seconds >= 0);
        REQUIRE(!duration_parse_clock(duration_clock(seconds), &again) || again == seconds);
        REQUIRE(*duration_brief(seconds) && *slurm_duration_short(seconds));
    }
}

static void try_time(const char *text)
{
    int64_t time;
    const char *complaint;
    for (enum time_lean lean = LEAN_FUTURE; lean <= LEAN_PAST; lean++)
        if (slurm_time_parse(text, NOW, lean, &time, &complaint))
            REQUIRE(slurm_time_standard(time) && slurm_time_text(time, NOW));
    if (!sge_parse_date(text, NOW, &time))
        REQUIRE(slurm_time_standard(time));
}

static void try_size(const char *text)
{
    int64_t amount;
    double number;
    REQUIRE(!megabytes_parse(text, &amount) || amount >= 0);
    REQUIRE(!sge_parse_unsigned(text, &amount) || amount >= 0);
    for (enum resource_type type = 0; resource_type_names[type]; type++)
        if (resource_parse(type, text, &number))
            REQUIRE(resource_print(type, number) && resource_amount(type, text) >= 0);
}

static bool count_host(const char *name, void *count)
{
    (void)name;
    return ++*(size_t *)count <= MOST_HOSTS;
}

static void try_host_list(const char *text)
{
    struct strings names = {0}, again = {0};
    size_t count = 0;
    if (!hostlist_visit(text, count_host, &count, NULL))
        return;
    REQUIRE(hostlist_expand(text, &names, NULL) && names.count == count);
    if (!strpbrk(strings_join(&names, ","), "[]")) {
        REQUIRE(hostlist_expand(hostlist_fold(&names), &again, NULL));
        REQUIRE(text_equal(strings_join(&names, ","), strings_join(&again, ",")));
    }
    hostlist_sort(&names);
    for (size_t i = 1; i < names.count; i++)
        REQUIRE(hostlist_compare(names.items[i - 1], names.items[i]) <= 0);
}

static void require_ordered(const struct ranges *set)
{
    list_each(run, set) {
        REQUIRE(run->first <= run->last && run->step > 0 && (run->last - run->first) % run->step == 0);
        REQUIRE(run == set->items || run[-1].last < run->first);
    }
}

static void try_array(const char *text)
{
    struct ranges tasks = {0};
    int64_t throttle = 0;
    if (slurm_parse_array(text, ARRAY_SIZE, &tasks, &throttle)) {
        require_ordered(&tasks);
        REQUIRE(ranges_first(&tasks) >= 0 && ranges_last(&tasks) < ARRAY_SIZE && throttle >= 0);
    }
    if (task_ranges_parse(text, &tasks))
        require_ordered(&tasks);
    for (enum range_use use = RANGE_OF_TASKS; use <= RANGE_OF_SLOTS; use++)
        if (sge_parse_ranges(text, use, &tasks, &(struct sge_error){0}))
            REQUIRE(ranges_first(&tasks) <= ranges_last(&tasks));
    slurm_parse_node_count(text, &(struct request){0});
}

static void try_dependency(const char *text)
{
    struct request request = {0};
    struct job_ref ref;
    slurm_parse_dependencies(text, &request);
    struct strings refs = job_refs_split(text);
    list_each(word, &refs)
        if (job_ref_parse(*word, &ref))
            require_ordered(&ref.tasks);
}

static void try_constraint(const char *text)
{
    struct features features;
    features_parse(text, &features);
    resource_pattern_matches(text, "lx-amd64");
}

static void try_values(const struct target *target, const struct buf *input)
{
    struct strings lines = strings_split(buf_text(input), "\n");
    list_each(line, &lines)
        target->try_value(*line);
}

const struct target targets[] = {
    {"slurm-script", try_script, "slurm", "sbatch"},
    {"slurm-submit", try_changes, "slurm", "sbatch"},
    {"slurm-query", try_calls, "slurm", "squeue sinfo sacct sprio sstat sshare seff"},
    {"slurm-control", try_changes, "slurm", "scontrol scancel sacctmgr"},
    {"sge-script", try_script, "sge", "qsub"},
    {"sge-submit", try_changes, "sge", "qsub qalter qresub qdel qhold qrls qmod"},
    {"sge-query", try_calls, "sge", "qstat qacct qhost qconf qquota qselect"},
    {"reports", try_calls, "slurm", "fault jobs why timeline usage"},
    {"site", try_site},
    {"listings", try_listings},
    {"pmi", try_pmi},
    {"expression", try_values, .try_value = try_expression},
    {"duration", try_values, .try_value = try_duration},
    {"time", try_values, .try_value = try_time},
    {"size", try_values, .try_value = try_size},
    {"host-list", try_values, .try_value = try_host_list},
    {"array", try_values, .try_value = try_array},
    {"dependency", try_values, .try_value = try_dependency},
    {"constraint", try_values, .try_value = try_constraint},
    {0},
};

static void set_scene(const struct scene *scene)
{
    struct buf text = {0};
    const char *error = NULL;
    buf_add(&text, scene->site);
    const struct site *site = read_site(&text, &error);
    if (!site)
        bug("%s", error);
    sandbox_install(site);
    REQUIRE(call_each(scene->calls, NULL));
    sandbox_keep_cluster();
}

const struct target *target_prepare(const char *name)
{
    const struct target *target = targets;
    while (target->name && !text_equal(target->name, name))
        target++;
    if (!target->name)
        die("there is no target '%s'", text_or(name, ""));
    sandbox_open();
    write_text("job.sh", "#!/bin/sh\ntrue\n");
    write_text("hosts", "node01\nnode[02-03]*2\n");
    if (target->dialect)
        set_scene(scene_of(target->dialect));
    return target;
}

void target_try(const struct target *target, const void *bytes, size_t length)
{
    struct pool *pool = pool_enter();
    struct buf input = {0};
    buf_add_bytes(&input, bytes, length);
    if (target->dialect)
        sandbox_restore_cluster();
    target->run(target, &input);
    pool_leave(pool);
}
