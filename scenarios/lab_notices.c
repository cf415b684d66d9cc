/* The tracker and the chats of lab.yaml. Their secrets are read only when something is sent. */
#include "scenarios/lab_parts.h"

enum { MOST_TICKETS = 1000 };

static Error *read_tracker(const Reading *reading, const Yaml *node, Tracker *tracker) {
    static const char *const kinds[] = {"github", "gitlab", "jira", NULL}, *const urls[] = {"https://api.github.com",
                                                                                            "https://gitlab.com", NULL};
    const Yaml *project, *part;
    size_t kind = 0;
    TRY(read_keys_of_both(node, "tickets", kinds,
                          WORDS("url", "token", "user", "type", "labels", "cap", "dry_run", "retry", "settle")));
    TRY(read_one_of(node, "tickets", kinds, &kind, &project));
    *tracker = (Tracker){kinds[kind],         .url = string_copy(urls[kind]), .type = string_copy("Bug"), .cap = 5,
                         .retry_seconds = 60, .settle_seconds = 600};
    TRY(read_fixed(reading, project, &tracker->project));
    if (kind == 0 && (!strchr(tracker->project, '/') || strpbrk(tracker->project, ":?# ")))
        return yaml_error(project, "expected OWNER/REPOSITORY");
    if (kind == 2 && tracker->project[strspn(tracker->project, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")])
        return yaml_error(project, "expected the key of a project, such as APP");
    for (const char *const *key = kind == 2 ? WORDS("token", "url", "user") : WORDS("token"); *key; key++)
        TRY(read_required(node, "tickets", *key, &part));
    TRY(read_secret_source(reading, yaml_get(node, "token"), &tracker->token));
    TRY(read_endpoint(reading, yaml_get(node, "url"), &tracker->url));
    TRY(read_fixed(reading, yaml_get(node, "user"), &tracker->user));
    TRY(read_fixed(reading, yaml_get(node, "type"), &tracker->type));
    TRY(read_name_list(reading, yaml_get(node, "labels"), &tracker->labels));
    strings_add_once(&tracker->labels, "leaklab");
    TRY(read_integer(reading, yaml_get(node, "cap"), 0, MOST_TICKETS, &tracker->cap));
    TRY(read_flag(reading, yaml_get(node, "dry_run"), &tracker->is_dry));
    TRY(read_duration(reading, yaml_get(node, "retry"), 0, &tracker->retry_seconds));
    return read_duration(reading, yaml_get(node, "settle"), 0, &tracker->settle_seconds);
}

static Error *read_chat(const Reading *reading, const Yaml *node, Lab *lab) {
    static const char *const kinds[] = {"slack", "feishu", "dingtalk", "webhook", NULL};
    const Yaml *url, *secret = yaml_get(node, "secret");
    size_t kind = 0, same = 0;
    TRY(read_keys_of_both(node, "a chat", kinds, WORDS("secret", "plans", "retry")));
    TRY(read_one_of(node, "a chat", kinds, &kind, &url));
    vector_each (other, &lab->chats)
        same += other->kind == kinds[kind];
    vector_push(&lab->chats,
                (Chat){kinds[kind], same ? string_format("%s %zu", kinds[kind], same + 1) : string_copy(kinds[kind]),
                       .retry_seconds = 60});
    Chat *chat = vector_last(&lab->chats);
    if (url->kind != YAML_MAP)
        return yaml_error(url, "whoever has this URL can post, so give it as {env: NAME} or {file: PATH}");
    TRY(read_secret_source(reading, url, &chat->url));
    TRY(secret ? read_secret_source(reading, secret, &chat->secret) : NULL);
    TRY(read_name_list(reading, yaml_get(node, "plans"), &chat->plans));
    vector_each (plan, &chat->plans)
        if (!lab_find_plan(lab, *plan))
            return yaml_error(yaml_get(node, "plans"), "there is no plan \"%s\"", *plan);
    return read_duration(reading, yaml_get(node, "retry"), 0, &chat->retry_seconds);
}

Error *read_notices(const Reading *reading, const Yaml *root, Lab *lab) {
    const Yaml *chats = yaml_get(root, "chat");
    TRY(yaml_is_null(yaml_get(root, "tickets")) ? NULL
                                                : read_tracker(reading, yaml_get(root, "tickets"), &lab->tracker));
    for (size_t i = 0; !yaml_is_null(chats) && i < (chats->kind == YAML_LIST ? chats->entries.count : 1); i++)
        TRY(read_chat(reading, chats->kind == YAML_LIST ? chats->entries.items[i].value : chats, lab));
    return NULL;
}

void lab_notices_free(Lab *lab) {
    Tracker *tracker = &lab->tracker;
    char *texts[] = {tracker->project, tracker->url, tracker->user, tracker->type};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    secret_free(&tracker->token);
    strings_free(&tracker->labels);
    vector_each (chat, &lab->chats) {
        free(chat->name);
        secret_free(&chat->url);
        secret_free(&chat->secret);
        strings_free(&chat->plans);
    }
    vector_free(&lab->chats);
}
