#include "orchestrator/scan/http_step.h"

#include "base/secrets.h"

#include <math.h>
#include <regex.h>
#include <strings.h>

enum { SHOWN_BYTES = 200, REDACTED_BYTES = 128 << 10 };

static Error *make_body(const HttpStep *step, const Variables *variables, char **body) {
    if (!step->json)
        return step->body ? variables_expand(variables, step->body, body) : NULL;
    AUTO_JSON json_t *filled = json_deep_copy(step->json);
    TRY(variables_fill_json(variables, filled));
    Text text = {0};
    json_write(&text, filled, false);
    *body = text_take(&text);
    return NULL;
}

static Error *make_headers(const HttpStep *step, const Variables *variables, Strings *headers) {
    bool has_type = false;
    vector_each (header, &step->headers) {
        AUTO_FREE char *value = NULL;
        TRY(variables_expand(variables, header->value, &value));
        strings_addf(headers, "%s: %s", header->name, value);
        has_type |= strcasecmp(header->name, "Content-Type") == 0;
    }
    if (step->json && !has_type)
        strings_add(headers, "Content-Type: application/json");
    return NULL;
}

static Error *unexpected(const HttpResponse *response, const char *problem) {
    AUTO_FREE char *start = string_copy_bytes(text_string(&response->body), MIN(response->body.length, REDACTED_BYTES));
    secrets_redact_log(&start); /* before cutting, so that no half of a secret is left */
    for (char *line_break = start; (line_break = strpbrk(line_break, "\r\n"));)
        *line_break = ' ';
    return error_new(ERROR_FAILED, "%s%s%.*s", problem, *start ? "; the body starts: " : "", SHOWN_BYTES, start);
}

static Error *check_response(const HttpStep *step, const Variables *variables, const HttpResponse *response) {
    AUTO_TEXT Text problem = {0};
    bool accepted = !step->statuses.count && response->status < 400;
    text_addf(&problem, "status %ld", response->status);
    vector_each (status, &step->statuses) {
        accepted |= *status == response->status;
        text_addf(&problem, "%s %d", status == step->statuses.items ? ", expected" : " or", *status);
    }
    if (!accepted)
        return unexpected(response, text_string(&problem));
    AUTO_FREE char *wanted = NULL;
    TRY(variables_expand(variables, step->contains ? step->contains : "", &wanted));
    if (!*wanted || memmem(text_string(&response->body), response->body.length, wanted, strlen(wanted)))
        return NULL;
    AUTO_FREE char *missing = string_format("no \"%s\" in the response", wanted);
    return unexpected(response, missing);
}

/* The path reads "items.0.id" or "$.items[0].id". */
static char *capture_json(const HttpResponse *response, const char *path) {
    AUTO_JSON json_t *document = NULL;
    error_free(json_parse(text_string(&response->body), response->body.length, &document));
    const json_t *value = document;
    for (path += *path == '$'; *(path += strspn(path, ".[]"));) {
        AUTO_FREE char *name = string_copy_bytes(path, strcspn(path, ".[]"));
        int64_t index;
        value = json_is_array(value) && units_parse_integer(name, &index) ? json_array_get(value, (size_t)index)
                                                                          : json_object_get(value, name);
        path += strlen(name);
    }
    if (!value || json_is_null(value) || json_is_string(value))
        return string_copy(json_string_value(value));
    Text text = {0};
    json_write(&text, value, false);
    return text_take(&text);
}

/* The first group, or the whole match when there is none. */
static char *capture_regex(const HttpResponse *response, const char *pattern) {
    regex_t compiled;
    regmatch_t matches[2];
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        return NULL;
    const regmatch_t *match = &matches[compiled.re_nsub ? 1 : 0];
    bool found =
        regexec(&compiled, text_string(&response->body), COUNT_OF(matches), matches, 0) == 0 && match->rm_so >= 0;
    regfree(&compiled);
    return found ? string_copy_bytes(text_string(&response->body) + match->rm_so, (size_t)(match->rm_eo - match->rm_so))
                 : NULL;
}

static char *capture_value(const Capture *capture, const HttpResponse *response) {
    if (capture->kind == CAPTURE_HEADER)
        return http_header(&response->headers, capture->from);
    return capture->kind == CAPTURE_JSON ? capture_json(response, capture->from)
                                         : capture_regex(response, capture->from);
}

static Error *exchange(HttpClient *client, const HttpStep *step, Variables *variables, Deadline deadline,
                       HttpResponse *response) {
    AUTO_FREE char *url = NULL, *body = NULL;
    AUTO_STRINGS Strings headers = {0};
    TRY(variables_expand(variables, step->url, &url));
    TRY(make_body(step, variables, &body));
    TRY(make_headers(step, variables, &headers));
    TRY(http_send(client, &(HttpRequest){step->method, url, body, headers, step->cookies}, deadline, response));
    TRY(check_response(step, variables, response));
    vector_each (capture, &step->captures) {
        AUTO_FREE char *value = capture_value(capture, response);
        if (!value) /* without the body, which may hold other tokens */
            return error_new(ERROR_FAILED, "the response has nothing at \"%s\" to capture as %s", capture->from,
                             capture->name);
        if (!string_equal(value, variables_get(variables, capture->name)))
            secrets_add_captured(value);
        variables_set(variables, capture->name, value);
    }
    return NULL;
}

/* What the step itself checks needs no comparing: every status that it lists is as good as another. */
static void note_answer(const HttpStep *step, const HttpResponse *response, Conduct *conduct) {
    AUTO_FREE char *location = http_header(&response->headers, "Location"), *url = conduct_plain_address(step->url);
    if (!step->statuses.count && response->status >= 300) {
        AUTO_FREE char *goal = location ? conduct_plain_address(location) : NULL;
        conduct_note(conduct, DEED_COMPLAINT, "%s %s got %ld%s%s", step->method, url, response->status,
                     goal ? " to " : "", goal ? goal : "");
        return;
    }
    Deed *deed = conduct_note(conduct, DEED_WORK, "%s %s succeeded", step->method, url);
    if (step->contains)
        return;
    deed->least_bytes = fmin(deed->least_bytes, (double)response->body.length);
    if (string_starts(text_string(&response->body), "{\"error"))
        conduct_note(conduct, DEED_COMPLAINT, "%s %s got an error in its body", step->method, url);
}

Error *http_step_perform(HttpClient *client, const HttpStep *step, Variables *variables, Deadline deadline,
                         Conduct *conduct, bool *refused, char **body) {
    CLEANUP(http_response_free) HttpResponse response = {0};
    Error *error = exchange(client, step, variables, deadline, &response);
    *refused = response.refused;
    if (!error)
        note_answer(step, &response, conduct);
    if (body && !error)
        *body = text_take(&response.body);
    return error_prefix(error, "%s %s", step->method,
                        step->url); /* the template, since captured values may be tokens */
}
