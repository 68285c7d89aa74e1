/* Functions that a newer glibc's headers and start-up code call, in terms of what glibc 2.28 has. Only the
 * packages' executable has them: `link`, beside this file, leads each call of NAME to __wrap_NAME. */
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

#define REPLACE(type, name, parameters) \
    type __wrap_##name parameters;      \
    type __wrap_##name parameters

/* `link` binds old_NAME to the version of NAME that glibc 2.28 has. */
#define OLD(type, name, parameters) type old_##name parameters

/* ---- Before 2.33, stat() and its kin were macros that named the layout of `struct stat` ---- */

#if defined(__x86_64__) || defined(__powerpc64__) || defined(__s390x__)
enum { LAYOUT = 1 };
#else
enum { LAYOUT = 0 };
#endif

OLD(int, __fxstat, (int layout, int descriptor, struct stat *status));
OLD(int, __fxstatat, (int layout, int folder, const char *path, struct stat *status, int flags));
OLD(int, __xstat, (int layout, const char *path, struct stat *status));
OLD(int, __lxstat, (int layout, const char *path, struct stat *status));

REPLACE(int, stat, (const char *path, struct stat *status))
{
    return old___xstat(LAYOUT, path, status);
}

REPLACE(int, lstat, (const char *path, struct stat *status))
{
    return old___lxstat(LAYOUT, path, status);
}

REPLACE(int, fstat, (int descriptor, struct stat *status))
{
    return old___fxstat(LAYOUT, descriptor, status);
}

REPLACE(int, fstatat, (int folder, const char *path, struct stat *status, int flags))
{
    return old___fxstatat(LAYOUT, folder, path, status, flags);
}

/* On a 64-bit machine, which is all that `link` serves, these are the same functions. */
REPLACE(int, stat64, (const char *path, struct stat *status))
{
    return __wrap_stat(path, status);
}

REPLACE(int, lstat64, (const char *path, struct stat *status))
{
    return __wrap_lstat(path, status);
}

REPLACE(int, fstat64, (int descriptor, struct stat *status))
{
    return __wrap_fstat(descriptor, status);
}

/* ---- From 2.34 on, libc finds a program's constructors itself; before, it was handed them ---- */

typedef int program(int count, char **words, char **environment);
typedef void constructor(int count, char **words, char **environment);

/* The linker defines these two. */
extern constructor *const __init_array_start[], *const __init_array_end[];

static void run_constructors(int count, char **words, char **environment)
{
    for (constructor *const *each = __init_array_start; each != __init_array_end; each++)
        (*each)(count, words, environment);
}

OLD(int, __libc_start_main, (program *, int, char **, constructor *, void *, void *, void *));

REPLACE(int, __libc_start_main,
        (program * start, int count, char **words, constructor *construct, void *destruct, void *unload,
         void *stack))
{
    return old___libc_start_main(start, count, words, construct ? construct : run_constructors, destruct,
                                 unload, stack);
}

/* ---- From 2.38 on, these have new names. They differ only in reading 0b101 as a binary number ---- */

OLD(long, strtol, (const char *text, char **end, int base));
OLD(unsigned long, strtoul, (const char *text, char **end, int base));
OLD(int, __isoc99_vsscanf, (const char *text, const char *format, va_list values));
OLD(int, __isoc99_vfscanf, (FILE * file, const char *format, va_list values));

REPLACE(long, __isoc23_strtol, (const char *text, char **end, int base))
{
    return old_strtol(text, end, base);
}

REPLACE(long long, __isoc23_strtoll, (const char *text, char **end, int base))
{
    return old_strtol(text, end, base);
}

REPLACE(unsigned long, __isoc23_strtoul, (const char *text, char **end, int base))
{
    return old_strtoul(text, end, base);
}

REPLACE(unsigned long long, __isoc23_strtoull, (const char *text, char **end, int base))
{
    return old_strtoul(text, end, base);
}

REPLACE(int, __isoc23_sscanf, (const char *text, const char *format, ...))
{
    va_list values;
    va_start(values, format);
    int count = old___isoc99_vsscanf(text, format, values);
    va_end(values);
    return count;
}

REPLACE(int, __isoc23_fscanf, (FILE * file, const char *format, ...))
{
    va_list values;
    va_start(values, format);
    int count = old___isoc99_vfscanf(file, format, values);
    va_end(values);
    return count;
}
