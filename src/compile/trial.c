#include "compile/trial.h"

#include <stdlib.h>

void precompiling_release(Precompiling *how)
{
    free(how->common.items);
    free(how->making.items);
    free(how->using.items);
}
