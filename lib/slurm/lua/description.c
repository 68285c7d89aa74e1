#include "slurm/lua/description.h"

#include <string.h>

#include "base/fail.h"
#include "base/pool.h"

struct description description_of(const struct submission *submission)
{
    struct description description = {pool_array(script_field_count, sizeof(struct value))};

    for (const struct field *field = script_fields; field->name; field++)
        description.values[field - script_fields] =
            submission && field->get ? field->get(field, submission) : field_unset(field);
    return description;
}

struct description description_copy(const struct description *description)
{
    struct description copy = description_of(NULL);

    memcpy(copy.values, description->values, script_field_count * sizeof(struct value));
    return copy;
}

struct value *description_at(const struct description *description, const char *name)
{
    const struct field *field = field_named(name);

    if (!field)
        bug("no field %s", name);
    return &description->values[field - script_fields];
}

bool description_differs(const struct description *one, const struct description *other,
                         const struct field *field)
{
    struct value first = one->values[field - script_fields], second = other->values[field - script_fields];

    return first.number != second.number || !text_equal(first.text, second.text);
}
