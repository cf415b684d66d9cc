#include "testing.h"

#include "orchestrator/triage/owners.h"

TEST(the_last_rule_that_matches_names_the_owners) {
    static const char rules[] = "# who has what\r\n* @all\r\n*.js @web  # scripts\n/docs/* @writers\nplayer/ @sound "
                                "@lead\n/app/**/feed @feed\n/vendor/\n[Native] @native\n*.c\n";
    static const char *const cases[][2] = {{"README", "@all"},
                                           {"src/a.js", "@web"},
                                           {"docs/a.md", "@writers"},
                                           {"docs/deep/a.md", "@all"},
                                           {"src/docs/a.md", "@all"},
                                           {"src/player/ui/a.js", "@sound @lead"},
                                           {"src/myplayer/a.kt", "@all"},
                                           {"app/feed/List.kt", "@feed"},
                                           {"app/a/b/feed/List.kt", "@feed"},
                                           {"vendor/a.js", "(null)"},
                                           {"lib/a.c", "@native"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_made(owners_of_file(rules, cases[i][0]), cases[i][1]);
}

TEST(a_byte_order_mark_and_a_space_in_a_path_are_understood) {
    static const char rules[] = "\uFEFF* @all\r\n/my\\ app/ @app\r\n";
    assert_made(owners_of_file(rules, "README"), "@all");
    assert_made(owners_of_file(rules, "my app/a.js"), "@app");
}

/* Trying each star in turn would take days. */
TEST(many_stars_match_at_once) {
    char path[201] = {0};
    memset(path, 'a', sizeof path - 1);
    assert_made(owners_of_file("*a*a*a*a*a*a*a*a*a @some\n*a*a*a*a*a*a*a*b @others\n", path), "@some");
}

RUN_TESTS(CASE(the_last_rule_that_matches_names_the_owners),
          CASE(a_byte_order_mark_and_a_space_in_a_path_are_understood), CASE(many_stars_match_at_once))
