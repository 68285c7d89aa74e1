#include "engine/refusal.h"

bool refusal_set(struct refusal *why, enum refusal_kind kind, const char *subject)
{
    *why = (struct refusal){.kind = kind, .subject = subject};
    return false;
}
