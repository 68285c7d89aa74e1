/* What --mem-bind, --cpu-bind, --gpu-bind and --tres-bind take. Nothing here is bound, but a value that Slurm
 * refuses is refused. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "slurm/submit/setters.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

static const char *without_base(const char *number, bool is_mask)
{
    return is_mask ? text_or(text_after_nocase(number, "0x"), number) : number;
}

/* ---- CPUs and memory ---- */

struct strings binding_words(const char *value)
{
    char *text = text_copy(value);
    for (char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ',')) {
        char after_number = comma[1 + strspn(comma + 1, HEX_DIGITS)];
        if (!isdigit((unsigned char)comma[1]) && after_number && after_number != ',')
            *comma = ';';
    }
    return strings_fields(text, ';');
}

const char *binding_list_kind(const char *word, const char *unit)
{
    static const char *const forms[] = {"map", "mask"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *rest = text_after_nocase(word, forms[i]);
        if (rest && text_after_nocase(rest + (*rest == '_'), unit))
            return text_format("%s_%s", forms[i], unit);
    }
    return NULL;
}

const char *binding_read_list(struct submission *submission, const char *option, const char *kind,
                              const char *word)
{
    const char *start = word + strcspn(word, ":=");
    const char *list = *start ? text_slice(start + 1, strcspn(start + 1, ":=")) : "";
    struct strings entries = strings_split(list, ",");
    if (!*list) {
        submission_note(submission, NOTICE_ERROR, "missing list for \"--%s=%s:<list>\"", option, kind);
        return NULL;
    }
    /* An entry is a number, then perhaps "*" and how many tasks it is for. */
    bool is_mask = text_after(kind, "mask");
    list_each(entry, &entries) {
        const char *number = without_base(*entry, is_mask);
        const char *rest = number + strspn(number, is_mask ? HEX_DIGITS : DIGITS);
        const char *end = *rest == '*' ? rest + 1 + strspn(rest + 1, DIGITS) : rest;
        if (*end) {
            submission_note(submission, NOTICE_ERROR,
                            "Failed to validate number: %s, the offending character is %c",
                            *rest == '*' ? rest : number, *end);
            return NULL;
        }
    }
    list_each(entry, &entries) {
        const char *star = strchr(*entry, '*');
        if (star && strtoll(star + 1, NULL, 10) == 0) {
            submission_note(submission, NOTICE_ERROR, "Invalid %s multiplier: %s", kind, star + 1);
            submission_note(submission, NOTICE_ERROR, "Failed to expand list: '%s'", list);
            return NULL;
        }
    }
    return list;
}

bool submit_set_memory_bind(const struct option_row *row, const char *value, void *target)
{
    struct submission *submission = target;
    struct strings words = binding_words(value);
    list_each(word, &words) {
        const char *kind = binding_list_kind(*word, "mem");
        if (text_equal_nocase(*word, "help"))
            return submission_explain(submission, row, STATUS_BAD_OPTION);
        if (kind && !binding_read_list(submission, row->name, kind, *word)) {
            submission->status = STATUS_BAD_OPTION;
            return false;
        }
        if (!kind && !text_is_among(*word, "v verbose q quiet no none rank local p prefer sort nosort"))
            return submission_fail(submission, STATUS_BAD_OPTION, "unrecognized --mem-bind argument \"%s\"",
                                   *word);
        if (text_is_among(*word, "v verbose"))
            *word = "verbose";
    }
    return option_set_text(row, strings_join(&words, ","), target);
}

/* ---- GPUs and other gres ---- */

/* Moves past a number, if there is one. False if it is negative or too large. */
static bool skip_number(const char **at, int base)
{
    char *end;
    errno = 0;
    long long number = strtoll(*at, &end, base);
    *at = end;
    return number >= 0 && errno != ERANGE;
}

/* `complaint` is set where Slurm has more to say than that the list is invalid. */
static bool is_gpu_list(const char *list, bool is_mask, const char **complaint)
{
    struct strings entries = strings_split(list, ",");
    list_each(entry, &entries) {
        const char *at = without_base(*entry, is_mask);
        char stranger = at[strspn(at, is_mask ? HEX_DIGITS "*" : DIGITS "*")];
        if (stranger) {
            *complaint = text_format("Failed to validate %s, offending character is %c", at, stranger);
            return false;
        }
        if (!skip_number(&at, is_mask ? 16 : 10))
            return false;
        if (*at == '*')
            at += 1 + strspn(at + 1, DIGITS);
        if (*at)
            return false;
    }
    return true;
}

/* Slurm looks only at how most kinds begin. */
static bool is_gres_binding(const char *text, const char **complaint)
{
    static const char *const unchecked[] = {"closest", "none", "map:", "mask:"};
    const char *binding = text_or(text_after_nocase(text, "verbose,"), text), *rest;
    for (size_t i = 0; i < COUNT_OF(unchecked); i++)
        if (text_after_nocase(binding, unchecked[i]))
            return true;
    if ((rest = text_after_nocase(binding, "map_gpu:")))
        return is_gpu_list(rest, false, complaint);
    if ((rest = text_after_nocase(binding, "mask_gpu:")))
        return is_gpu_list(rest, true, complaint);
    rest = text_or(text_after_nocase(binding, "single:"), text_after_nocase(binding, "per_task:"));
    return rest && skip_number(&rest, 0);
}

static bool is_tres_binding(const char *text, const char **complaint)
{
    struct strings bindings = strings_split(text, "+");
    list_each(binding, &bindings) {
        const char *colon = strchr(*binding, ':');
        if (!text_after(*binding, "gres/") || !colon || !is_gres_binding(colon + 1, complaint))
            return false;
    }
    return true;
}

bool binding_of_tres_is_valid(const char *text)
{
    return is_tres_binding(text, &(const char *){NULL});
}

bool submit_set_gpu_bind(const struct option_row *row, const char *value, void *target)
{
    const char *complaint = NULL;
    if (is_tres_binding(text_format("gres/gpu:%s", value), &complaint))
        return option_set_text(row, value, target);
    if (complaint)
        submission_note(target, NOTICE_ERROR, "%s", complaint);
    return submission_fail(target, STATUS_BAD_OPTION, "Invalid --gpu-bind argument: %s", value);
}
