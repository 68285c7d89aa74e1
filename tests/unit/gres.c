/* Random jobs come and go on a node with every kind of gres: none gets less than it asked, and nothing is
 * given twice. What the node has survives printing, and a damaged gres.conf does no harm. */
#include <inttypes.h>
#include <unistd.h>

#include "base/files.h"
#include "base/random.h"
#include "engine/scheduler/nodes/placement.h"
#include "site/file.h"
#include "slurm/text/gres.h"
#include "unit.h"

enum { SITES = 60, TURNS = 120, GRES_CONFS = 300 };

static uint64_t state;

static int64_t between(int64_t low, int64_t high)
{
    return random_between(&state, low, high);
}

static const struct site *random_site(void)
{
    const char *error = NULL;
    const struct site *site = site_parse(
        text_format(
            "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core%s%s\n"
            "GresTypes=gpu,shard,tmp,vram,nic\nNodeName=n CPUs=200 RealMemory=1000 "
            "Gres=gpu:A:%" PRId64 ",tmp:x:%" PRId64 "K,gpu:B:%" PRId64 ",shard:%" PRId64
            ",tmp:y:3,vram:no_consume:4,nic:3 MockGresConf=\"gpu:A,socket=0 nic,file=0,file=1,file=5\"\n"
            "PartitionName=all Nodes=ALL Default=YES\n",
            between(0, 1) ? ",MULTIPLE_SHARING_GRES_PJ" : "", between(0, 1) ? ",LL_SHARED_GRES" : "",
            between(1, 3), between(1, 2), between(1, 3), between(1, 30)),
        "random", &error);

    CHECK(site, "%s", error);
    const struct site *copy = site_copy(site);
    CHECK_TEXT(site_print(copy), site_print(site));
    CHECK_TEXT(slurm_gres_text(copy, copy->nodes.items->hardware),
               slurm_gres_text(site, site->nodes.items->hardware));
    return site;
}

static struct job *random_job(void)
{
    static const struct gres_request kinds[] = {{"gpu"},   {"gpu", "A"},   {"gpu", "B"}, {"shard"},
                                                {"shard"}, {"shard", "B"}, {"tmp"},      {"tmp", "y"},
                                                {"vram"},  {"nic"}};
    struct gres_request gres = kinds[between(0, COUNT_OF(kinds) - 1)];
    struct job *job = pool_new(struct job);

    gres.count = between(1, 5);
    job->state = JOB_RUNNING;
    job->request = (struct request){.user = "alice", .memory_basis = MEMORY_PER_NODE, .memory = 1};
    list_add(&job->request.gres, gres);
    return job;
}

static void check_share(const struct site *site, const struct job *job)
{
    const struct hardware *hardware = site->nodes.items->hardware;
    const struct gres_request *asked = job->request.gres.items;
    const struct share *share = job->allocation.shares.items;
    int64_t count = amounts_get(&share->other, gres_tres_name(asked->name, NULL)), on_devices = 0;
    int64_t gpus = share->gpu_mask | device_uses_shared_gpus(&share->devices);

    list_each(use, &share->devices)
        on_devices += use->count;
    CHECK(count + gpus_count(share->gpu_mask) == (text_equal(asked->name, "vram") ? 0 : asked->count), "%s",
          asked->name);
    CHECK(on_devices == (text_is_among(asked->name, "shard nic") ? count : 0), "devices of %s", asked->name);
    CHECK(!(gpus & ~gres_devices(hardware, "gpu", asked->type)), "a GPU of another type");
    CHECK(share->gpu_mask || gpus_count(gpus) <= 1 || site->selection.multiple_sharing_gres,
          "shards of two GPUs");
}

static void check_load(const struct hardware *hardware, const struct node_load *load,
                       const struct jobs *running)
{
    int64_t gpus = 0;

    list_each(job, running)
        gpus += (*job)->allocation.tres.gpus;
    CHECK(gpus == load->gpus, "a GPU is held twice");
    CHECK(!(load->gpu_mask & device_uses_shared_gpus(&load->devices)), "a GPU is both whole and shared");
    list_each(use, &load->devices)
        CHECK(use->count >= 0 &&
                  use->count <=
                      (text_equal(use->name, "nic") ? 1 : gres_on_gpu(hardware, "shard", use->device)),
              "too much of a %s", use->name);
    list_each(gres, &hardware->gres)
        CHECK(amounts_get(&load->other, gres_tres_name(gres->name, gres->type)) <= gres->count, "too much %s",
              gres->name);
}

static void come_and_go(void)
{
    const struct site *site = random_site();
    const struct hardware *hardware = site->nodes.items->hardware;
    struct occupancy *occupancy = occupancy_create(site);
    const char *idle = slurm_gres_used_text(site, hardware, occupancy->nodes);
    struct jobs running = {0};

    for (int turn = 0; turn < TURNS || running.count; turn++) {
        struct job *job = random_job();
        if (running.count && (turn >= TURNS || between(0, 2) == 0)) {
            size_t index = (size_t)between(0, (int64_t)running.count - 1);
            occupancy_remove(occupancy, running.items[index]);
            list_remove(&running, index);
        } else if (placement_find(site, occupancy, job, site->partitions.items, NULL, &job->allocation)) {
            check_share(site, job);
            occupancy_add(occupancy, job);
            list_add(&running, job);
        }
        check_load(hardware, occupancy_copy(occupancy)->nodes, &running);
    }
    CHECK_TEXT(slurm_gres_used_text(site, hardware, occupancy->nodes), idle);
}

static void check_counts(void)
{
    int64_t count = between(0, 2000) << (10 * between(0, 5)), read = -1;

    CHECK(gres_count_parse(gres_count_text(count), &read) && read == count, "%" PRId64, count);
}

static void read_random_lines(const char *folder)
{
    static const char *const words[] = {"Name=gpu",
                                        "Name=gpu",
                                        "Name=shard",
                                        "Name=nic",
                                        "Name=",
                                        "NodeName=n[1-2]",
                                        "NodeName=n[",
                                        "Type=A",
                                        "File=/dev/g[0-1]",
                                        "File=/dev/g7",
                                        "File=[",
                                        "File=",
                                        "MultipleFiles=/a,/b",
                                        "Count=2",
                                        "Count=9999999P",
                                        "Cores=0-3,9",
                                        "Cores=",
                                        "Cores=3-1",
                                        "Flags=explicit",
                                        "Flags=no_gpu_env",
                                        "Flags=amd_gpu_env",
                                        "Links=-1",
                                        "AutoDetect=nvml",
                                        "Include gres.conf",
                                        "\"",
                                        "\n",
                                        "\n",
                                        "\n"};
    struct buf text = {0};
    const char *error = NULL;

    for (int64_t count = between(0, 8); count > 0; count--)
        buf_format(&text, "%s ", words[between(0, COUNT_OF(words) - 1)]);
    CHECK(file_write(path_join(folder, "gres.conf"), buf_text(&text), 0600), "cannot write");
    const struct site *site = site_read(path_join(folder, "slurm.conf"), NULL, &error);
    CHECK(site || text_matches(error, "*/gres.conf:[1-9]*: ?*"), "%s", error);
    if (site)
        CHECK_TEXT(site_print(site_copy(site)), site_print(site));
}

int main(void)
{
    char *folder = text_format("%s/gres.XXXXXX", text_or(getenv("TMPDIR"), "/tmp"));

    state = test_seed();
    CHECK(mkdtemp(folder) &&
              file_write(path_join(folder, "slurm.conf"),
                         "GresTypes=gpu,shard,nic\nNodeName=n[1-3] CPUs=8 Gres=gpu:A:2,shard:4,nic:2\n",
                         0600),
          "cannot write");
    for (int i = 0; i < GRES_CONFS; i++) {
        struct pool *pool = pool_enter();
        if (i < SITES)
            come_and_go();
        check_counts();
        read_random_lines(folder);
        pool_leave(pool);
    }
    unlink(path_join(folder, "gres.conf"));
    unlink(path_join(folder, "slurm.conf"));
    return rmdir(folder);
}
