/* Public samples of what phones print. They are not part of the project, so without them these tests are skipped. */
#include "base/files.h"
#include "device-pool/android/adb.h"
#include "device-pool/android/android.h"
#include "device-pool/phone/meminfo.h"
#include "device-pool/ui/select.h"
#include "testing.h"

static char *sample_file(const char *name) {
    const char *corpus = getenv("LEAKLAB_CORPUS");
    Text content = {0};
    if (!corpus || !folder_exists(corpus))
        skip();
    AUTO_FREE char *path = path_join(corpus, name);
    assert_ok(file_read(path, 1 << 20, &content));
    return text_take(&content);
}

static Sample meminfo(const char *name, int pss, int heap, int views) {
    AUTO_FREE char *text = sample_file(name);
    Sample sample = sample_empty();
    meminfo_read_android(text, &sample);
    assert_int_equal(sample.values[METRIC_PSS] / 1024, pss);
    assert_int_equal(sample.values[METRIC_HEAP] / 1024, heap);
    assert_int_equal(sample.values[METRIC_VIEWS], views);
    return sample;
}

TEST(meminfo_of_every_version) {
    meminfo("android/meminfo/android-4.3.txt", 28929, 7454, 115);
    meminfo("android/meminfo/android-4.4.txt", 44563, 29998, 690);
    assert_int_equal(meminfo("android/meminfo/android-6.0.txt", 145991, 31331, 553).values[METRIC_GRAPHICS] / 1024,
                     40829);
    Sample newest = meminfo("android/meminfo/constructed-newest-layout.txt", 24500, 4000, 120);
    assert_int_equal(newest.values[METRIC_NATIVE_HEAP] / 1024, 20000);
    assert_int_equal(newest.values[METRIC_ACTIVITIES], 2);
}

static size_t node_count(const char *name) {
    AUTO_FREE char *text = sample_file(name);
    CLEANUP(view_free) View view = {0};
    assert_ok(view_from_xml(text, NULL, &view));
    return view.elements.count;
}

TEST(uiautomator_dumps) {
    assert_int_equal(node_count("android/uiautomator/no-resource-id.xml"), 9);
    assert_int_equal(node_count("android/uiautomator/api27-launcher.xml"), 29);
    assert_int_equal(node_count("android/uiautomator/api17-chinese.xml"), 21);
}

TEST(a_uitest_layout) {
    AUTO_FREE char *text = sample_file("harmony/uitest-layout-hmdriver2.json");
    AUTO_JSON json_t *selector = json_pack("{s:s}", "text", "showToast");
    CLEANUP(view_free) View view = {0};
    size_t nodes = 0;
    for (const char *at = text; (at = string_after(at, "\"attributes\""));)
        nodes++;
    assert_ok(view_from_layout(text, "com.samples.test.uitest", &view));
    assert_int_equal(view.elements.count, nodes);
    assert_true(view.width == 1260 && view.height == 2720 && view_shows_app(&view));
    assert_int_not_equal(select_element(&view, &(Gaze){0}, selector, false), NO_ELEMENT);
}

static char *last_device(const char *name) {
    AUTO_FREE char *text = sample_file(name);
    CLEANUP(attached_free) AttachedList list = {0};
    adb_parse_devices(text, &list);
    const Attached *last = list.items ? vector_last(&list) : &(Attached){"", ""};
    return string_format("%zu|%s|%s|%s", list.count, last->serial, last->state, last->model ? last->model : "");
}

TEST(what_adb_and_am_print) {
    assert_made(last_device("android/adb/devices-l-1.txt"), "1|SERIAL0000000001|unauthorized|");
    assert_made(last_device("android/adb/devices-l-2.txt"), "1|SERIAL0000000001|device|ALP_AL00");
    assert_made(last_device("android/adb/devices-l-3.txt"), "1|SERIAL0000000001|device|ALP AL00");
    assert_made(last_device("android/adb/devices-l-tcp.txt"), "3|127.0.0.1:17003|unauthorized|");
    AUTO_REPLY Reply reply = {sample_file("android/am/start-no-class.txt")};
    assert_fails_with(android_refusal(&reply), "does not exist");
}

RUN_TESTS(CASE(meminfo_of_every_version), CASE(uiautomator_dumps), CASE(a_uitest_layout), CASE(what_adb_and_am_print))
