/* Site files: what lines mean, that a changed site survives printing, and that damaged text does no harm. */
#include <string.h>

#include "base/pool.h"
#include "base/random.h"
#include "site/file.h"
#include "site/items.h"
#include "unit.h"

static struct site *parsed(const char *text)
{
    const char *error = NULL;
    struct site *site = site_parse(text, "test.conf", &error);

    CHECK(site, "%s", error);
    return site;
}

static const struct hardware *hardware_of(const struct site *site, const char *name)
{
    return site->nodes.items[site_node_index(site, name)].hardware;
}

static void check_grammar(void)
{
    const struct site *site = parsed("\xEF\xBB\xBF"
                                     "clustername = Big # a comment\r\n"
                                     "partitionname=default maxtime=1:30\r\n"
                                     "PartitionName=a Nodes=fast,m1 Default=yes\r\n"
                                     "PartitionName=b Default=yes \\  # continued\r\n"
                                     "   TRESBillingWeights=\"CPU=2,Mem=0.5G\"\r\n"
                                     "NodeName=DEFAULT CPUs=8 Features=\xC2\xA0RealMemory=2G\n"
                                     "NodeName=n[9-10] ThreadsPerCore=2 Feature=quick Gres=gpu:a:2,gpu:b\n"
                                     "NodeName=m1 Sockets=2 CoresPerSocket=3 Reason=\"no. #1, \\\"odd\\\"\"\n"
                                     "NodeSet=fast Feature=quick\n"
                                     "DownNodes=n9 State=DRAIN\n");
    const struct partition *first = site_partition(site, "a"), *second = site_partition(site, "b");

    CHECK_TEXT(site->cluster_name, "big");
    CHECK_TEXT(site->nodes.items[0].reason, "no. #1, \"odd\"");
    CHECK(site_node_index(site, "n10") == 2 && site->nodes.items[1].drained, "order and state");
    CHECK(hardware_of(site, "n9")->sockets == 4 && hardware_of(site, "n9")->gpus == 3, "derived counts");
    CHECK(hardware_of(site, "m1")->cpus == 6 && hardware_of(site, "m1")->memory == 2048,
          "a CPU count that fits no level");
    CHECK(first->nodes.count == 3 && first->max_time == 120, "a node set, and a time rounded up");
    CHECK(site_default_partition(site) == second && second->billing.items[1].weight == 0.5 / 1024,
          "the later default");
}

static void check_accounting(void)
{
    struct site *site = parsed("QOS=q MaxTRES=gres/gpu=1,mem=4G MaxCPUs=2\n"
                               "Account=p_* MaxJobs=3\nUser=* Account=p_*\nUser=ann Account=p_1 MaxJobs=1\n");
    struct qos *qos = site_change_row(site_qos(site, "q"));

    CHECK(!site_set(site, &qos_line, qos, "maxtresperjob", "mem=-1,node=1"), "a change");
    CHECK_TEXT(key_get(key_find(qos_line.keys, "MaxTRES"), qos), "cpu=2,node=1,gres/gpu=1");
    CHECK_TEXT(site_association(site, "p_1", "ann")->user, "ann");
    CHECK_TEXT(site_association(site, "p_2", "ann")->user, "*");
    CHECK(!site_association(site, "other", "ann") && !site_is_administrator(site, "root"),
          "no more than is written");
    CHECK(!site_set(site, &association_line, site_claim_association(site, "p_2", NULL), "MaxJobs", "9"),
          "a claim");
    site = site_copy(site);
    CHECK(site_association(site, "p_2", NULL)->limits.items[0].bound == 9, "the claimed account");
    CHECK(site_association(site, "p_3", NULL)->limits.items[0].bound == 3, "its pattern");
}

static const char *awkward_text(uint64_t *seed)
{
    static const char letters[] = "an \t\r\n\"'\\#={},";
    struct buf text = {0};

    for (int64_t count = random_between(seed, 1, 8); count > 0; count--)
        buf_add_char(&text, letters[random_between(seed, 0, sizeof letters - 2)]);
    return buf_text(&text);
}

/* Tries values of every type on a key, and keeps those that it takes. */
static void change_a_key(uint64_t *seed, const struct line_kind *kind, void *item)
{
    static const char *const values[] = {
        "7",   "-1",  "yes",       "2-03:04:00",  "cpu=3,mem=1536M", "gres/gpu:a=2",
        "0.5", "a,b", "EXCLUSIVE", "DenyOnLimit", "DRAIN",           "FORCE:2"};
    int64_t rows = 0;

    while (kind->keys[rows].name)
        rows++;
    const struct key_row *row = &kind->keys[random_between(seed, 4, rows - 1)];
    const char *value = values[random_between(seed, 0, COUNT_OF(values) - 1)];
    key_set(row, row->type == &key_text || !row->type ? awkward_text(seed) : value, item);
}

static void check_same_keys(const struct line_kind *kind, const void *item, const void *copy)
{
    for (const struct key_row *row = kind->keys; row->name; row++)
        CHECK_TEXT(key_get(row, copy), key_get(row, item));
}

static void check_round_trip(uint64_t *seed, const char *text)
{
    struct site *site = parsed(text);
    int64_t node = random_between(seed, 0, (int64_t)site->nodes.count - 1);
    const char *reason = awkward_text(seed);

    site->nodes.items[node].drained = true;
    site->nodes.items[node].reason = reason;
    for (int turn = 0; turn < 30; turn++) {
        change_a_key(seed, &qos_line, site_change_row(site_first_row(site, QOS_ROWS)));
        change_a_key(seed, &partition_line, site->partitions.items);
    }
    const struct site *copy = site_copy(site);
    CHECK_TEXT(copy->nodes.items[node].reason, reason);
    CHECK(copy->nodes.items[node].drained && copy->nodes.count == site->nodes.count, "%s", site->name);
    check_same_keys(&qos_line, site_first_row(site, QOS_ROWS), site_first_row(copy, QOS_ROWS));
    if (partition_line.owns(site->partitions.items))
        check_same_keys(&partition_line, site->partitions.items, copy->partitions.items);
    CHECK_TEXT(site_print(copy), site_print(site));
}

/* Either a mistake with its place, or a site that can be stored. */
static void check_damaged(uint64_t *seed, const char *text)
{
    char *damaged = text_copy(text);
    const char *error = NULL;

    for (int64_t count = random_between(seed, 1, 3); count > 0; count--)
        damaged[random_between(seed, 0, (int64_t)strlen(text) - 1)] = *awkward_text(seed);
    const struct site *site = site_parse(damaged, "test.conf", &error);
    if (site)
        CHECK_TEXT(site_print(site_copy(site)), site_print(site));
    else
        CHECK(text_after(error, "test.conf:"), "%s", error);
}

int main(void)
{
    uint64_t seed = test_seed();

    check_grammar();
    check_accounting();
    CHECK(site_copy(parsed("Resource=h_vmem Type=INT"))->resources.items[0].type == RESOURCE_INT,
          "a stock resource");
    for (const struct builtin_site *builtin = builtin_sites; builtin->name; builtin++) {
        const char *error = NULL;
        CHECK(site_read(builtin->name, NULL, &error), "%s", error);
        for (int turn = 0; turn < 25; turn++) {
            struct pool *pool = pool_enter();
            check_round_trip(&seed, builtin->text);
            check_damaged(&seed, builtin->text);
            pool_leave(pool);
        }
    }
    return 0;
}
