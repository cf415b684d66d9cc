/* Selectors and digests, on a hierarchy that is written here. */
#include "device-pool/android/adb.h"
#include "device-pool/phone/meminfo.h"
#include "device-pool/pool/health.h"
#include "device-pool/ui/select.h"
#include "testing.h"

#include <math.h>

#define NODE(attributes, bounds) "<node package='app' enabled='true' " attributes " bounds='" bounds "'"

/* clang-format off */
static const char SCREEN[] = "<hierarchy rotation='0'>" NODE("class='Frame'", "[0,0][100,400]") ">"
    NODE("text='Price (USD)' resource-id='app:id/title'", "[0,0][100,20]") "/>"
    NODE("text='Buy'", "[0,20][100,40]") "/>"
    NODE("class='List'", "[0,100][100,400]") ">"
        NODE("class='Row' clickable='true'", "[0,200][100,300]") ">" NODE("text='Buy'", "[0,200][50,220]") "/>" NODE("text='Pears'", "[50,200][100,220]") "/></node>"
        NODE("class='Row' checked='true'", "[0,100][100,200]") ">" NODE("text='Two&#10;lines &#55357;&#56832;'", "[0,100][100,120]") "/></node>"
        NODE("class='Row' content-desc='Hidden'", "[0,0][0,0]") "/>"
    "</node></node></hierarchy>";
/* clang-format on */

static size_t find(const char *selector_text) {
    CLEANUP(view_free) View view = {0};
    AUTO_JSON json_t *selector = NULL;
    assert_ok(view_from_xml(SCREEN, "app", &view));
    assert_ok(json_parse(selector_text, strlen(selector_text), &selector));
    return select_element(&view, &(Gaze){0}, selector, false);
}

TEST(a_pattern_matches_the_whole_text_in_any_case_or_its_own_spelling) {
    assert_int_equal(find("{\"text\": \"price.*\"}"), 1);
    assert_int_equal(find("{\"text\": \"Price (USD)\"}"), 1);
    assert_int_equal(find("{\"text\": \"Two lines.*\"}"), 8);
    assert_int_equal(find("{\"id\": \"title\"}"), 1);
    assert_int_equal(find("{\"id\": \"app:id/title\"}"), 1);
    assert_int_equal(find("{\"text\": \"Price\"}"), NO_ELEMENT);
    assert_int_equal(find("{\"text\": \"Price (\"}"), NO_ELEMENT);
    assert_int_equal(find("{\"text\": \"Hidden\"}"), NO_ELEMENT);
}

TEST(of_several_matches_what_takes_taps_wins_unless_an_index_or_an_anchor_says_otherwise) {
    assert_int_equal(find("{\"text\": \"Buy\"}"), 5);
    assert_int_equal(find("{\"text\": \"Buy\", \"index\": 0}"), 2);
    assert_int_equal(find("{\"text\": \"Buy\", \"index\": -1}"), 5);
    assert_int_equal(find("{\"text\": \"Buy\", \"index\": 2}"), NO_ELEMENT);
    assert_int_equal(find("{\"text\": \"Buy\", \"below\": {\"id\": \"title\"}}"), 2);
    assert_int_equal(find("{\"text\": \"Buy\", \"childOf\": {\"containsChild\": {\"text\": \"Pears\"}}}"), 5);
    assert_int_equal(find("{\"containsDescendants\": [{\"text\": \"Pears\"}], \"height\": 98, \"tolerance\": 2}"), 4);
    assert_int_equal(find("{\"checked\": true}"), 7);
    assert_int_equal(find("{\"text\": \"Buy\", \"above\": {\"id\": \"title\"}}"), NO_ELEMENT);
}

TEST(rows_are_the_like_siblings_that_show) {
    CLEANUP(view_free) View view = {0};
    RowKeys keys = {0};
    assert_ok(view_from_xml(SCREEN, "app", &view));
    Box area = select_rows(&view, &(Gaze){0}, NULL, &keys);
    assert_int_equal(keys.count, 2);
    assert_true(area.top == 100 && area.bottom == 300);
    vector_free(&keys);
}

static Digest digest_of(const char *text, const char *app) {
    CLEANUP(view_free) View view = {0};
    AUTO_FREE char *xml = string_format("<hierarchy>" NODE("text='%s'", "[0,0][9,9]") "/></hierarchy>", text);
    assert_ok(view_from_xml(xml, app, &view));
    return view_digest(&view);
}

TEST(a_ticking_clock_is_no_new_screen_and_another_app_is_no_change) {
    assert_int_not_equal(digest_of("0:01", "app").content, digest_of("0:02", "app").content);
    assert_int_equal(digest_of("0:01", "app").layout, digest_of("0:02", "app").layout);
    assert_int_not_equal(digest_of("Home", "app").layout, digest_of("Player", "app").layout);
    assert_int_equal(digest_of("Home", "other").content, digest_of("Player", "other").content);
}

TEST(a_hierarchy_that_is_cut_short_is_refused) {
    CLEANUP(view_free) View view = {0};
    assert_fails_with(view_from_xml("<hierarchy><node text='a'", NULL, &view), "at byte");
    assert_fails_with(view_from_layout("{\"attributes\": {", NULL, &view), "cannot be read");
}

TEST(a_state_with_spaces_does_not_break_the_list) {
    CLEANUP(attached_free) AttachedList list = {0};
    adb_parse_devices("A1   no permissions (user not in plugdev); see [x] usb:1-2 transport_id:4\nB2\toffline\n",
                      &list);
    assert_int_equal(list.count, 2);
    assert_string_equal(list.items[0].state, "no permissions (user not in plugdev); see [x]");
    assert_string_equal(list.items[1].state, "offline");
}

TEST(a_figure_that_is_missing_is_not_zero) {
    Sample sample = sample_empty();
    meminfo_read_android("  Native Heap 9 1 0 0 0 0 0\n        TOTAL 12 1 0 0 0 0 0\n Objects\n WebViews: 3\n",
                         &sample);
    assert_true(sample.values[METRIC_PSS] == 12 * 1024);
    assert_true(isnan(sample.values[METRIC_NATIVE_HEAP]) && isnan(sample.values[METRIC_VIEWS]));
    assert_true(isnan(health_parse_space("df: /data: Permission denied\n")));
    assert_true(health_parse_space("Filesystem Size Used Free Blksize\n/data 12.0G 10.5G 1.5G 4096\n") ==
                1.5 * (1 << 30));
}

RUN_TESTS(CASE(a_pattern_matches_the_whole_text_in_any_case_or_its_own_spelling),
          CASE(of_several_matches_what_takes_taps_wins_unless_an_index_or_an_anchor_says_otherwise),
          CASE(rows_are_the_like_siblings_that_show),
          CASE(a_ticking_clock_is_no_new_screen_and_another_app_is_no_change),
          CASE(a_hierarchy_that_is_cut_short_is_refused), CASE(a_state_with_spaces_does_not_break_the_list),
          CASE(a_figure_that_is_missing_is_not_zero))
