#include "compilers/perf/event.h"

#include "compilers/perf/perf.h"

Text perf_event_base(Text event)
{
    size_t length = event.length;
    while (length && strchr("ukhHGpPISDWeb", event.bytes[length - 1]))
        length--;
    if (length > 1 && length < event.length && event.bytes[length - 1] == ':')
        return (Text){event.bytes, length - 1};
    return length > 1 && event.bytes[length - 1] == '/' ? (Text){event.bytes, length} : event;
}

bool perf_is_remark(Text line)
{
    line = text_trimmed(line);
    return !line.length || text_is(line, "#") || text_starts_with(line, "# ");
}

Text perf_next_line(Text *text)
{
    while (text->length) {
        const char *end = memchr(text->bytes, '\n', text->length);
        Text line = {text->bytes, end ? (size_t)(end - text->bytes) : text->length};
        size_t taken = line.length + (end != NULL);
        *text = (Text){text->bytes + taken, text->length - taken};
        line.length -= line.length && line.bytes[line.length - 1] == '\r';
        if (!perf_is_remark(line))
            return line;
    }
    return *text;
}
