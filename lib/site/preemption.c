#include "site/preemption.h"

#include "base/list_search.h"
#include "site/keys.h"

static const char *const actions[] = {[PREEMPT_UNSET] = "CLUSTER",
                                      [PREEMPT_OFF] = "OFF",
                                      [PREEMPT_CANCEL] = "CANCEL",
                                      [PREEMPT_REQUEUE] = "REQUEUE",
                                      [PREEMPT_SUSPEND] = "SUSPEND"};

static bool preempt_mode_is_set(struct preempt_mode mode)
{
    return mode.action != PREEMPT_UNSET || mode.gang || mode.within;
}

const char *preempt_mode_text(struct preempt_mode mode)
{
    struct strings words = {0};

    if (mode.gang)
        list_add(&words, "GANG");
    if (mode.within)
        list_add(&words, "WITHIN");
    if (mode.action > PREEMPT_OFF)
        list_add(&words, actions[mode.action]);
    return words.count ? strings_join(&words, ",") : "OFF";
}

/* Any of GANG and WITHIN, and at most one other word. */
static bool read_mode(const char *value, struct preempt_mode *mode)
{
    struct strings words = strings_split(value, ",");

    *mode = (struct preempt_mode){0};
    list_each(word, &words) {
        const char *name = text_equal_nocase(*word, "ON")        ? "SUSPEND"
                           : text_equal_nocase(*word, "CLUSTER") ? "OFF"
                                                                 : *word;
        const char *const *action = table_find(each, actions, text_equal_nocase(name, *each));
        if (text_equal_nocase(name, "GANG"))
            mode->gang = true;
        else if (text_equal_nocase(name, "WITHIN"))
            mode->within = true;
        else if (action && mode->action == PREEMPT_UNSET)
            mode->action = (enum preempt_action)(action - actions);
        else
            return false;
    }
    return true;
}

static bool parse_mode(const struct key_row *row, const char *value, void *item)
{
    struct preempt_mode mode;

    if (!read_mode(value, &mode))
        return false;
    *(struct preempt_mode *)key_member(row, item) = mode;
    return true;
}

static const char *print_mode(const struct key_row *row, const void *item)
{
    const struct preempt_mode *mode = key_member(row, item);
    return preempt_mode_is_set(*mode) ? preempt_mode_text(*mode) : NULL;
}

static bool parse_qos_mode(const struct key_row *row, const char *value, void *item)
{
    struct preempt_mode *mode = key_member(row, item);

    if (!parse_mode(row, value, item))
        return false;
    if (mode->action == PREEMPT_OFF)
        mode->action = PREEMPT_UNSET;
    return true;
}

static const char *print_qos_mode(const struct key_row *row, const void *item)
{
    const char *text = print_mode(row, item);
    return text ? text_lower(text) : NULL;
}

static bool parse_type(const struct key_row *row, const char *value, void *item)
{
    static const char *const plugins[] = {
        [PREEMPT_NOBODY] = "none", [PREEMPT_BY_PARTITION] = "partition_prio", [PREEMPT_BY_QOS] = "qos"};
    const char *name = *value ? text_or(text_after_nocase(value, "preempt/"), value) : "none";
    const char *const *plugin = table_find(each, plugins, text_equal_nocase(name, *each));

    if (plugin)
        *(enum preempt_type *)key_member(row, item) = (enum preempt_type)(plugin - plugins);
    return plugin;
}

static bool read_exempt_time(const char *value, struct optional *time)
{
    int64_t seconds = UNLIMITED;

    if (*value && !key_says_unlimited(value) && !text_equal_nocase(value, "NONE") &&
        !duration_parse_clock(value, &seconds))
        return false;
    *time = seconds == UNLIMITED ? (struct optional){0} : (struct optional){true, seconds};
    return true;
}

static bool parse_exempt_time(const struct key_row *row, const char *value, void *item)
{
    return read_exempt_time(value, key_member(row, item));
}

static const char *print_exempt_time(const struct key_row *row, const void *item)
{
    const struct optional *time = key_member(row, item);
    return time->is_set ? duration_clock(time->value) : NULL;
}

static bool parse_grace_time(const struct key_row *row, const char *value, void *item)
{
    return key_seconds.parse(row, !*value || key_says_unlimited(value) ? "0" : value, item);
}

/* Slurm passes over words that it does not know. */
static bool parse_parameters(const struct key_row *row, const char *value, void *item)
{
    struct preemption *preemption = key_member(row, item);
    struct strings words = strings_split(value, ", ");
    int64_t exempt_priority = 0;

    list_each(word, &words) {
        const char *number = text_after_nocase(*word, "min_exempt_priority=");
        if (number && !key_read_count(number, &exempt_priority))
            return false;
    }
    preemption->exempt_priority = exempt_priority;
    preemption->reclaims_licenses = strings_contain_nocase(&words, "reclaim_licenses");
    preemption->sends_user_signal = strings_contain_nocase(&words, "send_user_signal");
    preemption->youngest_first = strings_contain_nocase(&words, "youngest_first");
    return true;
}

#define MODES "one of OFF, CANCEL, REQUEUE and SUSPEND, perhaps with GANG or WITHIN"

const struct key_type key_preempt_parameters = {"a number after min_exempt_priority", parse_parameters};
const struct key_type key_preempt_type = {"preempt/partition_prio, preempt/qos or preempt/none", parse_type};
const struct key_type key_preempt_mode = {MODES, parse_mode, print_mode};
const struct key_type key_qos_preempt_mode = {MODES, parse_qos_mode, print_qos_mode};
const struct key_type key_exempt_time = {"minutes, [DAYS-]HH:MM:SS or -1", parse_exempt_time,
                                         print_exempt_time};
const struct key_type key_grace_time = {"seconds, or a duration such as 2m", parse_grace_time,
                                        .base = &key_seconds};

struct preempt_mode preempt_mode_or_usual(const struct site *site, struct preempt_mode own)
{
    return preempt_mode_is_set(own) ? own : site->preemption.mode;
}

bool site_preempts(const struct site *site)
{
    return site->preemption.type != PREEMPT_NOBODY && site->preemption.mode.action > PREEMPT_OFF;
}

int64_t site_time_slice(const struct site *site)
{
    enum { USUAL = 30, SHORTEST = 5 };
    int64_t seconds = 0;

    if (!key_read_count(text_or(settings_get(&site->settings, "SchedulerTimeSlice"), ""), &seconds))
        return USUAL;
    return larger_of(seconds, SHORTEST);
}

const char *preemption_conflict(const struct site *site)
{
    const struct preemption *preemption = &site->preemption;
    const struct settings *written = &site->settings;
    bool has_type = preemption->type != PREEMPT_NOBODY, has_action = preemption->mode.action > PREEMPT_OFF;
    /* A file that is not a controller's may give one alone: the type allows --signal=R:, and the mode says
     * what the fault `preempt` does. */
    bool must_agree = (settings_get(written, "PreemptType") && settings_get(written, "PreemptMode")) ||
                      settings_get(written, "SlurmctldHost") || settings_get(written, "ControlMachine");

    if (preemption->mode.action == PREEMPT_SUSPEND && !preemption->mode.gang)
        return "PreemptMode=SUSPEND needs GANG, which resumes the jobs: write PreemptMode=SUSPEND,GANG";
    if (!must_agree || has_type == has_action)
        return NULL;
    return has_type ? "PreemptType needs a PreemptMode of CANCEL, REQUEUE or SUSPEND,GANG"
                    : "PreemptMode needs a PreemptType of preempt/partition_prio or preempt/qos";
}
