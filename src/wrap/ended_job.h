/* A job that is over, as the steps after a build see it. */
#ifndef WRAP_ENDED_JOB_H
#define WRAP_ENDED_JOB_H

#include "store/secrets.h"

typedef struct {
    const char *place;
    /* With its secrets put back. */
    const Manifest *manifest;
    Secrets *secrets;
} EndedJob;

#endif
