#include "../shared.h"

#warning "a diagnostic for the build to show"

int product_to(int limit)
{
    return limit > 1 ? limit * product_to(limit - 1) : 1;
}
