/* Random jobs start and end on random sites that share CPUs, give out sockets and keep cores. No CPU ever has
 * more jobs than its partitions allow, and the occupancy does not depend on the order of its changes. */
#include <inttypes.h>

#include "base/pool.h"
#include "base/random.h"
#include "engine/scheduler/nodes/placement.h"
#include "site/file.h"
#include "unit.h"

enum { SITES = 120, TURNS = 60, PARTITIONS = 3 };

static uint64_t state;

static int64_t between(int64_t low, int64_t high)
{
    return random_between(&state, low, high);
}

static const char *any_of(const char *choices)
{
    struct strings each = strings_fields(choices, ' ');
    return each.items[between(0, (int64_t)each.count - 1)];
}

static const struct site *random_site(void)
{
    struct buf text = {0};
    const char *error = NULL;

    buf_format(&text, "SelectTypeParameters=%s%s\n",
               any_of("CR_CPU CR_CPU_Memory CR_Core CR_Core_Memory CR_Socket CR_Socket_Memory"),
               any_of(" ,CR_LLN ,CR_Pack_Nodes ,CR_CORE_DEFAULT_DIST_BLOCK"));
    buf_format(&text, "NodeName=n[1-3] Sockets=2 CoresPerSocket=%s ThreadsPerCore=%s RealMemory=8000 %s %s\n",
               any_of("2 3 40"), any_of("1 2"), any_of("  CoreSpecCount=1 CpuSpecList=0,2"),
               any_of(" MemSpecLimit=3000"));
    for (int i = 0; i < PARTITIONS; i++)
        buf_format(&text, "PartitionName=p%d Nodes=ALL OverSubscribe=%s %s\n", i,
                   any_of("NO EXCLUSIVE YES:2 FORCE:1 FORCE:2 FORCE:3"),
                   any_of("  ExclusiveUser=YES MaxCPUsPerSocket=2 MaxCPUsPerNode=4 "
                          "SelectTypeParameters=CR_Socket_Memory"));
    const struct site *site = site_parse(buf_text(&text), "random", &error);
    CHECK(site, "%s", error);
    return site;
}

static struct job *random_job(int64_t id)
{
    struct job *job = pool_new(struct job);

    job->id = job->start_time = id;
    job->state = JOB_RUNNING;
    job->request = (struct request){.user = any_of("alice alice bob"),
                                    .tasks = between(1, 6),
                                    .cpus_per_task = between(1, 2),
                                    .memory_basis = between(0, 1) ? MEMORY_PER_NODE : MEMORY_PER_CPU,
                                    .memory = between(1, 9) * 100,
                                    .sharing = between(0, 1) ? SHARING_DEFAULT : (enum sharing)between(1, 3)};
    return job;
}

static const struct share *share_on(const struct job *job, int64_t node)
{
    list_each(share, &job->allocation.shares)
        if (share->node == node)
            return share;
    return NULL;
}

static void check_neighbours(const struct site *site, const struct job *job, const struct share *share,
                             const struct job *other)
{
    const struct share *theirs = share_on(other, share->node);
    bool shares = job->allocation.is_oversubscribed;

    if (!theirs)
        return;
    bool is_layered = other->allocation.is_oversubscribed &&
                      site_partition(site, other->allocation.partition)->jobs_per_cpu > 1;
    CHECK(shares ? other->allocation.is_oversubscribed
                 : !is_layered || text_equal(job->allocation.partition, other->allocation.partition),
          "a job joins one of the other kind");
    CHECK((shares && is_layered) || !ranges_common(&share->cpu_ids, &theirs->cpu_ids).count,
          "a CPU is given twice");
    CHECK(shares || !(job->allocation.whole_nodes || other->allocation.whole_nodes), "a whole node is not");
    CHECK(text_equal(job->request.user, other->request.user) ||
              !(job_owns_nodes(job) || job_owns_nodes(other)),
          "another user is on an owned node");
}

static void check_newcomer(const struct site *site, const struct jobs *running, const struct job *job)
{
    const struct partition *partition = site_partition(site, job->allocation.partition);

    list_each(share, &job->allocation.shares) {
        const struct hardware *hardware = site->nodes.items[share->node].hardware;
        struct numbers kept = specialization_cpus(&hardware->kept, hardware),
                       own = ranges_expand(&share->cpu_ids);
        CHECK(!own.count || (int64_t)own.count >= share->cpus, "%zu CPUs of %" PRId64, own.count,
              share->cpus);
        CHECK(share->cpus >= share->tasks * job->request.cpus_per_task, "too few CPUs");
        list_each(cpu, &kept)
            CHECK(!ranges_contain(&share->cpu_ids, *cpu), "CPU %" PRId64 " is the system's", *cpu);
        list_each(other, running)
            check_neighbours(site, job, share, *other);
        list_each(cpu, &own) {
            int64_t jobs = 1;
            list_each(other, running)
                jobs += text_equal((*other)->allocation.partition, partition->name) &&
                        share_on(*other, share->node) &&
                        ranges_contain(&share_on(*other, share->node)->cpu_ids, *cpu);
            CHECK(jobs <= larger_of(partition->jobs_per_cpu, 1), "%" PRId64 " jobs on a CPU", jobs);
        }
    }
}

static void check_loads(const struct site *site, const struct occupancy *one, const struct occupancy *other)
{
    for (size_t i = 0; i < site->nodes.count; i++) {
        const struct hardware *hardware = site->nodes.items[i].hardware;
        CHECK(one->nodes[i].cpus == other->nodes[i].cpus &&
                  one->nodes[i].user_sum == other->nodes[i].user_sum,
              "the loads differ");
        CHECK(one->nodes[i].cpus <= hardware->cpus - hardware->kept.cpus &&
                  one->nodes[i].memory <= hardware->memory - hardware->kept.memory,
              "a node is over-allocated");
    }
}

static void play_a_site(void)
{
    const struct site *site = random_site();
    struct occupancy *occupancy = occupancy_create(site);
    struct jobs running = {0};

    for (int64_t turn = 1; turn <= TURNS; turn++) {
        if (running.count && between(0, 3) == 0) {
            size_t index = (size_t)between(0, (int64_t)running.count - 1);
            occupancy_remove(occupancy, running.items[index]);
            list_remove(&running, index);
        }
        struct occupancy *afresh = occupancy_create(site);
        for (size_t i = running.count; i > 0; i--)
            occupancy_add(afresh, running.items[i - 1]);
        check_loads(site, occupancy, afresh);

        struct job *job = random_job(turn);
        const struct partition *partition = &site->partitions.items[between(0, PARTITIONS - 1)];
        struct allocation again;
        bool fits = placement_find(site, occupancy, job, partition, NULL, &job->allocation);
        CHECK(fits == placement_find(site, occupancy_copy(afresh), job, partition, NULL, &again),
              "the order counts");
        if (!fits)
            continue;
        CHECK(text_equal(job->allocation.node_names, again.node_names), "the order picks the nodes");
        check_newcomer(site, &running, job);
        occupancy_add(occupancy, job);
        list_add(&running, job);
    }
}

int main(void)
{
    state = test_seed();
    for (int i = 0; i < SITES; i++) {
        struct pool *pool = pool_enter();
        play_a_site();
        pool_leave(pool);
    }
    return 0;
}
