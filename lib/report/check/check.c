#include <string.h>

#include "report/check/parts.h"

enum { MAX_WORD_LENGTH = 32 };

void check_say(struct script_check *check, int line, enum severity severity, const char *code,
               const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = text_vformat(format, args);
    va_end(args);
    list_add(&check->diagnostics,
             (struct diagnostic){line, severity, code, message, check->diagnostics.count});
}

void check_judge(struct script_check *check, enum verdict verdict)
{
    if (verdict > check->verdict)
        check->verdict = verdict;
}

int check_line_of(struct origin origin)
{
    return origin.kind == ORIGIN_DIRECTIVE && origin.line > 0 ? origin.line : 1;
}

size_t check_distance(const char *one, const char *other)
{
    size_t length = strlen(other), row[MAX_WORD_LENGTH + 1];
    if (length > MAX_WORD_LENGTH || strlen(one) > MAX_WORD_LENGTH)
        return SIZE_MAX;
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *one; one++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (*one != other[j - 1]);
            size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[length];
}

const struct dialect *check_guess_dialect(const char *text)
{
    const char *lines = text_format("\n%s", text);
    for (const struct dialect *const *dialect = dialects; *dialect; dialect++) {
        const struct report_hooks *hooks = (*dialect)->reports;
        if (strstr(lines, text_format("\n%s%s", hooks->marker, hooks->is_strict ? "" : " -")))
            return *dialect;
    }
    return dialects[0];
}

bool check_has_warnings(const struct script_check *check)
{
    list_each(diagnostic, &check->diagnostics)
        if (diagnostic->severity >= SEVERITY_WARNING)
            return true;
    return false;
}

static int compare_diagnostics(const void *first, const void *second)
{
    const struct diagnostic *one = first, *other = second;
    if (one->line != other->line)
        return one->line < other->line ? -1 : 1;
    return one->order < other->order ? -1 : one->order > other->order;
}

bool check_script(struct script_check *check)
{
    check->hooks = dialect_named(check->engine->site->dialect)->reports;
    if (!check->hooks->check(check))
        return false;
    if (check->verdict == VERDICT_REFUSE)
        check->jobs.count = 0;
    list_sort(&check->diagnostics, compare_diagnostics);
    return true;
}
