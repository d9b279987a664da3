/* Errors as values, and messages on standard error. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

enum { STATUS_OK = 0, STATUS_REGRESSION = 1, STATUS_TROUBLE = 2 };

/* Room for a longest path and what went wrong there. */
typedef struct {
    char text[5120];
} Error;

void error_format(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Describes the error and gives false: `return FAIL(error, "...")`. */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)

/* Names the tool in every later message. Call it once, before any thread starts. */
void message_set_tool(const char *name);
/* Prints one line, with control characters made visible. */
void message_print(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* While set, messages that begin with "warning" are dropped. Set it when no other thread runs. */
void message_mute_warnings(bool is_muted);

#endif
