#include "base/fail.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/output.h"

static const char *name_of_program = "mocksched";

static char remedy[PATH_MAX] = "mocksched destroy";

const char *damage_remedy(void)
{
    return remedy;
}

void damage_set_remedy(const char *command)
{
    snprintf(remedy, sizeof remedy, "%s", command);
}

const char *program_name(void)
{
    return name_of_program;
}

void program_set_name(const char *name)
{
    name_of_program = name;
}

static FILE *diagnostic_stream;

FILE *diagnostics(void)
{
    return diagnostic_stream ? diagnostic_stream : stderr;
}

void diagnostics_use(FILE *stream)
{
    diagnostic_stream = stream;
}

__attribute__((format(printf, 2, 0))) static void report(const char *kind, const char *format, va_list args)
{
    struct buf message = {0};
    buf_vformat(&message, format, args);
    fflush(stdout);
    fprintf(diagnostics(), "%s: %s: %s\n", name_of_program, kind, buf_text(&message));
}

bool complain(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report("error", format, args);
    va_end(args);
    return false;
}

void die(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report("error", format, args);
    va_end(args);
    exit(1);
}

void die_errno(const char *format, ...)
{
    const char *cause = strerror(errno);
    struct buf message = {0};
    va_list args;
    va_start(args, format);
    buf_vformat(&message, format, args);
    va_end(args);
    die("%s: %s", buf_text(&message), cause);
}

void die_usage(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report("error", format, args);
    va_end(args);
    exit(EXIT_USAGE);
}

void bug(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report("bug in mocksched", format, args);
    va_end(args);
    output_release();
    abort();
}
