#include "site/exit_codes.h"

#include "site/keys.h"

static bool parse_codes(const struct key_row *row, const char *value, void *item)
{
    struct strings pieces = strings_split(value, ", ");
    struct exit_codes codes = {0};

    list_each(piece, &pieces) {
        int64_t first, last;
        if (!key_read_span(*piece, &first, &last))
            return false;
        for (int64_t code = first; code <= last && code < POSSIBLE_EXIT_CODES; code++)
            codes.has[code] = true;
    }
    *(struct exit_codes *)key_member(row, item) = codes;
    return true;
}

const struct key_type key_exit_codes = {"exit codes such as 1-9,18", parse_codes};
