/* replay TARGET FILE...: runs saved inputs, with any compiler. Without arguments it lists the targets. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "fuzz.h"

static struct buf read_input(const char *path)
{
    struct buf input = {0};
    FILE *file = fopen(path, "re");
    if (!file)
        die("cannot read %s: %s", path, strerror(errno));
    for (int byte; (byte = getc(file)) != EOF;)
        buf_add_char(&input, (char)byte);
    fclose(file);
    return input;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        for (const struct target *target = targets; target->name; target++)
            puts(target->name);
        return 0;
    }
    struct buf *inputs = pool_array((size_t)argc, sizeof *inputs);
    for (int i = 2; i < argc; i++)
        inputs[i] = read_input(argv[i]);
    const struct target *target = target_prepare(argv[1]);
    for (int i = 2; i < argc; i++) {
        fprintf(stderr, "== %s\n", argv[i]);
        target_try(target, buf_text(&inputs[i]), inputs[i].length);
    }
    return 0;
}
