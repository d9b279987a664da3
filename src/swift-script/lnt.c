/* --lnt and --lnt-submit, in the first version of LNT's format. */
#include <stdlib.h>
#include <time.h>

#include "base/escape.h"
#include "base/http.h"
#include "base/json.h"
#include "base/output.h"
#include "merge/tree_metric.h"
#include "store/counter_key.h"
#include "swift-script/stats.h"

typedef struct {
    /* The jobs' module, if they have only one. */
    const char *module;
    /* From the first job's start to the last one's end, in microseconds since 1970. */
    Amount start, end;
} Run;

static void add_job(const Job *job, const Measurements *measurements, void *context)
{
    Run *run = context;
    Amount duration = 0;
    for (size_t i = 0; i < measurements->count; i++)
        if (measurements->items[i].value > 0 && measurement_is_duration(&measurements->items[i]))
            duration = measurements->items[i].value;
    run->module = !run->module || run->module == job->module ? job->module : "<merged>";
    run->start = merge_values(MERGE_MIN, run->start, job->start);
    run->end = merge_values(MERGE_MAX, run->end, job->start + duration / MICROSECOND);
}

static void set_member(json_t *object, Text key, const char *value)
{
    Buffer raw = {0};
    Buffer valid = {0};
    buffer_add(&raw, key);
    buffer_add_utf8(&valid, buffer_string(&raw));
    json_object_set_new(object, buffer_string(&valid), json_text(value));
    buffer_release(&raw);
    buffer_release(&valid);
}

/* Adds each "key=value", and gives the object. */
static json_t *with_pairs(json_t *object, Strings pairs)
{
    for (size_t i = 0; i < pairs.count; i++) {
        Text key = {pairs.items[i], strcspn(pairs.items[i], "=")};
        set_member(object, key, key.bytes + key.length + 1);
    }
    return object;
}

static json_t *local_time(Amount microseconds)
{
    time_t seconds = (time_t)(microseconds / 1000000);
    struct tm parts;
    char text[64] = "";
    if (localtime_r(&seconds, &parts))
        strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", &parts);
    return json_string(text);
}

static const char *lnt_metric(const char *name)
{
    if (strstr(name, "BytesOutput"))
        return "code_size";
    return strstr(name, "RSS") || strstr(name, "BytesAllocated") ? "mem" : "compile";
}

static json_t *tests_of(const Stats *stats, const char *tag, const char *module)
{
    json_t *tests = json_array();
    Buffer name = {0};
    for (size_t i = 0; i < stats->items.count; i++) {
        const Stat *stat = stats->items.items[i];
        if (stat->value.total == AMOUNT_ABSENT)
            continue;
        buffer_truncate(&name, 0);
        buffer_format(&name, "%s.%s.%s.%s", tag, module, stat->name, lnt_metric(stat->name));
        json_array_append_new(tests, json_pack("{s[f] s{} so}", "Data", quotient_real(stat->value),
                                               "Info", "Name", json_text(name.bytes)));
    }
    buffer_release(&name);
    return tests;
}

static json_t *report_of(const Stats *stats, const Run *run, const Request *request)
{
    json_t *run_info = json_pack("{so so}", "run_order", json_text(request->lnt.order), "tag",
                                 json_text(request->lnt.tag));
    json_t *machine = json_pack("{so so}", "Name", json_text(request->lnt.machine), "Info",
                                with_pairs(json_object(), request->lnt.machine_info));
    json_t *times =
        json_pack("{so so so}", "Start Time", local_time(run->start), "End Time",
                  local_time(run->end), "Info", with_pairs(run_info, request->lnt.run_info));
    return memory_check(json_pack("{so so so}", "Machine", machine, "Run", times, "Tests",
                                  tests_of(stats, request->lnt.tag, run->module)));
}

#ifdef HAVE_LIBCURL
/* The server imports a report, and looks for regressions in it, before it answers. */
enum { SUBMIT_TIMEOUT = 600 };

static void describe_refusal(const HttpReply *reply, const json_t *answer, Error *error)
{
    const char *reason = json_string_value(json_object_get(answer, "error"));
    const char *detail = json_string_value(json_object_get(answer, "message"));
    Buffer location = {0};
    error_format(error, "--lnt-submit: the server answered with status %ld", reply->status);
    if (reply->status / 100 == 3 && http_reply_header(reply, "location", &location))
        error_format(error, "%s: it redirects to %.500s; give that URL if you trust it",
                     error->text, buffer_string(&location));
    else
        error_format(error, "%s: %.500s%s%.500s", error->text,
                     reason   ? reason
                     : answer ? "it gave no reason"
                              : "that is not LNT's answer; check the URL",
                     detail ? ": " : "", detail ? detail : "");
    buffer_release(&location);
}

/* The server says `"success": false`, with status 200 or 400, when it refuses a report. */
static bool check_reply(const HttpReply *reply, FILE *out, Error *error)
{
    json_t *answer = json_loadb(buffer_string(&reply->body), reply->body.length, 0, NULL);
    bool is_accepted = reply->status < 400 && json_is_true(json_object_get(answer, "success"));
    if (answer) {
        fputs("### response:\n", out);
        json_dumpf(answer, out, JSON_ENSURE_ASCII);
        fputc('\n', out);
    }
    fprintf(out, "server response:\t%s\n", is_accepted ? "Success" : "Error");
    if (!is_accepted)
        describe_refusal(reply, answer, error);
    json_decref(answer);
    return is_accepted;
}

static bool submit(const json_t *report, const char *url, FILE *out, Error *error)
{
    /* Unless it is asked for JSON, the server words its errors as a web page. */
    static const char *const headers[] = {"Content-Type: application/x-www-form-urlencoded",
                                          "Accept: application/json"};
    char *text = memory_check(json_dumps(report, JSON_ENSURE_ASCII));
    Buffer form = {0};
    buffer_add_string(&form, "commit=1&input_data=");
    escape_url(&form, text_of(text), "");
    /* A password in the URL stays out of the log. */
    const char *after_password = strrchr(url, '@');
    fprintf(out, "\nsubmitting to LNT server: %s\n", after_password ? after_password + 1 : url);
    HttpRequest post = {"POST",        url, headers, COUNT_OF(headers), buffer_text(&form),
                        SUBMIT_TIMEOUT};
    HttpReply reply = {0};
    bool ok = (http_send(&post, &reply, error) ||
               FAIL(error, "--lnt-submit: %s%s", error->text,
                    reply.may_have_arrived ? "; the server may have taken the report" : "")) &&
              check_reply(&reply, out, error);
    http_reply_release(&reply);
    buffer_release(&form);
    free(text);
    return ok;
}
#else
static bool submit(const json_t *report, const char *url, FILE *out, Error *error)
{
    (void)report, (void)url, (void)out;
    return FAIL(error, "--lnt-submit is left out, because libcurl was not there at configure time");
}
#endif

static bool deliver(const json_t *reports, const Request *request, Error *error)
{
    const char *url = request->lnt.url;
    Output output;
    if (!output_open(&output, url ? NULL : request->output, error))
        return false;
    for (size_t i = 0; i < json_array_size(reports); i++) {
        const json_t *report = json_array_get(reports, i);
        if (!url) {
            fputs(i ? "\n" : "", output.stream);
            json_dumpf(report, output.stream, JSON_INDENT(4) | JSON_ENSURE_ASCII);
        } else if (!submit(report, url, output.stream, error)) {
            output_discard(&output);
            return false;
        }
    }
    return output_commit(&output, error);
}

/* Every directory is read before anything is sent. */
int mode_lnt(const Request *request, Error *error)
{
    json_t *reports = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < request->directories.count; i++) {
        Directory directory;
        Stats stats = {0};
        Run run = {.start = AMOUNT_ABSENT};
        ok = directory_load_settled(&directory, request, directory_at(request, i), error) &&
             stats_merge_all(&stats, &directory, request, error) &&
             visit_counted_jobs(&directory.build, add_job, &run, error) &&
             (run.end < INT64_MAX ||
              FAIL(error, "%s: a job's time is too large to give its end", directory.name));
        if (ok)
            json_array_append_new(reports, report_of(&stats, &run, request));
        directory_release(&directory);
        stats_release(&stats);
    }
    ok = ok && deliver(reports, request, error);
    json_decref(reports);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}
