#include "orchestrator/scheduler/waits.h"

#include "base/waiting.h"
#include "orchestrator/scheduler/needs.h"
#include "store/jobs.h"
#include "store/workers.h"

enum { MOST_COUNTED = 1000, MOST_NAMED = 3 };

typedef struct {
    json_t *devices, *workers;
    VECTOR(Device) read; /* each of `devices`, since every need is matched against all */
} Offers;

static void offers_free(Offers *offers) {
    json_decref(offers->devices);
    json_decref(offers->workers);
    vector_each (device, &offers->read)
        device_free(device);
    vector_free(&offers->read);
}

static Error *offers_load(Store *store, Offers *offers) {
    TRY(offers->devices ? NULL : devices_list(store, &offers->devices));
    json_each (device, offers->devices)
        vector_push(&offers->read, offer_read(device));
    return workers_list(store, &offers->workers);
}

static char *explain_slots(const Offers *offers, const Need *need, bool *has_hope) {
    int64_t slots = 0, running = 0;
    json_each (worker, offers->workers) {
        bool fits = json_get_integer(worker, "is_alive") &&
                    (!json_get_flag(need->json, "local") || json_get_integer(worker, "is_local"));
        slots += fits ? json_get_integer(worker, "slots") : 0;
        running += fits ? json_get_integer(worker, "running") : 0;
    }
    AUTO_FREE char *wanted = need_spell(need);
    *has_hope = slots || need_is_on(need, "plan");
    if (need_is_on(need, "plan"))
        return string_copy("it is about to start");
    if (!slots)
        return string_format("it needs %s, and no worker that runs has one", wanted);
    return string_format("it needs %s, and %lld of %lld are busy", wanted, (long long)running, (long long)slots);
}

static char *describe_state(const json_t *device) {
    const char *state = json_view_text(device, "state"), *reason = json_get_text(device, "reason");
    if (json_get_integer(device, "job"))
        return string_format("%s is %s (job %lld)", json_view_text(device, "name"), state,
                             (long long)json_get_integer(device, "job"));
    return string_format("%s is %s%s%s%s", json_view_text(device, "name"), state, reason ? " (" : "",
                         reason ? reason : "", reason ? ")" : "");
}

/* `has_hope` says that a fitting device is in use or free, rather than broken or missing. */
static char *explain(const Offers *offers, const Need *need, bool *has_hope) {
    if (!need_is_on(need, "device"))
        return explain_slots(offers, need, has_hope);
    AUTO_STRINGS Strings states = {0};
    size_t count = 0;
    bool is_local = json_get_flag(need->json, "local");
    *has_hope = false;
    json_each (device, offers->devices) {
        if (!need_fits(need, &offers->read.items[device_at], json_get_text(device, "seat")) ||
            (is_local && !json_get_flag(device, "local")))
            continue;
        *has_hope |= string_among(json_view_text(device, "state"), WORDS("free", "busy", "borrowed", "leased"));
        if (count++ < MOST_NAMED)
            vector_push(&states, describe_state(device));
    }
    if (count > MOST_NAMED)
        strings_addf(&states, "and %zu more", count - MOST_NAMED);
    AUTO_FREE char *wanted = need_spell(need), *listed = strings_join(&states, ", ");
    return count ? string_format("it needs %s: %s", wanted, listed)
                 : string_format("it needs %s, and the lab has none", wanted);
}

static void spell_times(json_t *object) {
    for (const char *const *key = WORDS("submitted_at", "started_at", "ended_at"); *key; key++)
        if (json_is_number(json_object_get(object, *key)))
            json_put_text(object, *key, units_moment(json_get_number(object, *key)).text);
}

/* `known` keeps the explanation of each need. */
static Error *add_wait(Store *store, Offers *offers, json_t *known, json_t *job) {
    CLEANUP(need_free) Need need = need_read(json_object_get(job, "need"), NULL);
    AUTO_FREE char *key = json_spell(need.json);
    int64_t ahead = 0;
    TRY(offers->workers ? NULL : offers_load(store, offers));
    TRY(jobs_count_ahead(store, json_get_integer(job, "id"), MOST_COUNTED, &ahead));
    if (!json_object_get(known, key)) {
        AUTO_FREE char *cause = explain(offers, &need, &(bool){0});
        json_put_text(known, key, cause);
    }
    AUTO_FREE char *waiting =
        ahead ? string_format("%s; %s%lld such job%s first", json_view_text(known, key),
                              ahead == MOST_COUNTED ? "at least " : "", (long long)ahead, ahead == 1 ? " goes" : "s go")
              : json_copy_text(known, key);
    json_put_text(job, "waiting", waiting);
    return NULL;
}

Error *waits_describe(Store *store, json_t *jobs) {
    return waits_describe_among(store, NULL, jobs);
}

Error *waits_describe_among(Store *store, json_t *devices, json_t *jobs) {
    CLEANUP(offers_free) Offers offers = {json_incref(devices)};
    AUTO_JSON json_t *known = json_object();
    size_t index;
    json_t *job;
    json_array_foreach (jobs, index, job) {
        if (store && string_equal(json_get_text(job, "state"), "queued"))
            TRY(add_wait(store, &offers, known, job));
        if (string_equal(json_get_text(job, "kind"), "plan") && string_equal(json_get_text(job, "state"), "running"))
            json_put_text(job, "waiting", json_get_text(json_object_get(job, "notes"), "stage"));
        json_object_del(job, "notes");
        json_object_del(job, "is_cancelled");
        spell_times(job);
        json_each (attempt, json_object_get(job, "attempts"))
            spell_times((json_t *)attempt);
    }
    return NULL;
}

Error *waits_expire(Store *store, double patience, json_t *hopeless) {
    CLEANUP(offers_free) Offers offers = {0};
    AUTO_JSON json_t *needs = NULL, *earlier = json_copy(hopeless);
    TRY(jobs_needs(store, &needs));
    TRY(json_array_size(needs) ? offers_load(store, &offers) : NULL);
    json_object_clear(hopeless);
    json_each (row, needs) {
        AUTO_JSON json_t *json = json_loads(json_view_text(row, "need"), 0, NULL);
        CLEANUP(need_free) Need need = need_read(json, NULL);
        bool has_hope;
        AUTO_FREE char *cause = explain(&offers, &need, &has_hope),
                       *reason =
                           string_format("it could not start within %s: %s", units_duration(patience).text, cause);
        const char *key = json_view_text(row, "need");
        double since = json_object_get(earlier, key) ? json_get_number(earlier, key) : clock_seconds();
        if (has_hope)
            continue;
        json_object_set_new(hopeless, key, json_real(since));
        TRY(clock_seconds() < since + patience ? NULL : jobs_expire(store, key, patience, reason));
    }
    return NULL;
}
