/* Before 2.30, glibc's puts() and putchar() write to the first standard output even when `stdout` has been
 * replaced, as output.c does. Lines would come out of order. Compilers call these two in place of printf(),
 * so they cannot just be avoided. */
#include <stdio.h>

/* The C library's headers name the parameters in their own way. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int putchar(int letter)
{
    return fputc(letter, stdout);
}

int puts(const char *line)
{
    return fputs(line, stdout) == EOF ? EOF : fputc('\n', stdout);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
