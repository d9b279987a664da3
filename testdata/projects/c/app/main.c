#include "../shared.h"

int main(void)
{
    return doubled(sum_to(3)) + product_to(3) != 18;
}
