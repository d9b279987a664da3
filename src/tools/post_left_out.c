/* What stands in for stats-post where there is no libcurl, so that a job which posts is told why.
 */
#include "base/error.h"

int main(void)
{
    message_set_tool("stats-post");
    message_print("posting is left out, because libcurl was not there at configure time; install "
                  "its headers, and build " PACKAGE " again");
    return STATUS_TROUBLE;
}
