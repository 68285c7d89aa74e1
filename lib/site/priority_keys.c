#include "site/priority_keys.h"

#include <string.h>

#include "site/keys.h"

/* Slurm passes over words that it does not know. Those about fair share and billing are read elsewhere. */
static bool parse_flags(const struct key_row *row, const char *value, void *item)
{
    static const struct {
        const char *name;
        unsigned flags;
    } known[] = {
        {"ACCRUE_ALWAYS", PRIORITY_ACCRUE_ALWAYS},
        {"SMALL_RELATIVE_TO_TIME", PRIORITY_SIZE_BY_TIME},
        {"NO_NORMAL_ASSOC", PRIORITY_RAW_ASSOCIATION},
        {"NO_NORMAL_PART", PRIORITY_RAW_PARTITION},
        {"NO_NORMAL_QOS", PRIORITY_RAW_QOS},
        {"NO_NORMAL_TRES", PRIORITY_RAW_TRES},
        {"NO_NORMAL_ALL",
         PRIORITY_RAW_ASSOCIATION | PRIORITY_RAW_PARTITION | PRIORITY_RAW_QOS | PRIORITY_RAW_TRES},
    };
    struct strings words = strings_split(value, ", ");
    unsigned *flags = key_member(row, item);

    *flags = 0;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        *flags |= strings_contain_nocase(&words, known[i].name) ? known[i].flags : 0;
    return true;
}

static bool parse_weights(const struct key_row *row, const char *value, void *item)
{
    struct strings pieces = strings_split(text_lower(value), ", ");
    struct amounts weights = {0};

    list_each(piece, &pieces) {
        size_t length = strcspn(*piece, "=");
        const char *name = text_slice(*piece, length), *number = *piece + length + ((*piece)[length] != '\0');
        enum tres_kind kind;
        double weight;
        if (!tres_kind_named(name, &kind) || !key_read_real(number + (*number == '-'), &weight) ||
            weight > UINT32_MAX)
            return false;
        amounts_add(&weights, name, (int64_t)(*number == '-' ? -weight : weight));
    }
    *(struct amounts *)key_member(row, item) = weights;
    return true;
}

const struct key_type key_priority_flags = {"a list of flags", parse_flags};
const struct key_type key_tres_weights = {"weights such as CPU=1000,Mem=2000,GRES/gpu=3000", parse_weights};
