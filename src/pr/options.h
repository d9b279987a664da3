/* The options that say how to build and measure commits. stats-pr and stats-history share them. */
#ifndef PR_OPTIONS_H
#define PR_OPTIONS_H

#include "cli/program.h"
#include "pr/request.h"

/* For a Program's `shared`. */
extern const OptionTable request_options;

/* Fills what those options say of a zeroed request, and checks that no argument is empty. */
bool request_read(Request *request, CommandLine *line);
/* What was given for the one of that name. */
const Given *request_option(const CommandLine *line, const char *name);

#endif
