/* A session of the W3C WebDriver protocol, as chromedriver, Selenium and Appium serve it. */
#pragma once

#include "device-pool/phone/link.h"
#include "device-pool/ui/screen.h"

typedef struct WebDriver WebDriver;

/* Whether the endpoint answers, and takes sessions. */
Error *webdriver_probe(const char *url);
/* Takes `capabilities`. */
Error *webdriver_open(const char *url, json_t *capabilities, WebDriver **out);
/* Ends the session. Accepts NULL. */
void webdriver_close(WebDriver *session);
/* For a session that a killed process left behind. */
void webdriver_end_session(const char *url, const char *id);
const char *webdriver_session_id(const WebDriver *session);
/* Whether the endpoint or the session has gone. */
bool webdriver_is_lost(const WebDriver *session);
/* The browser's own debug port when it runs on this host, else 0. */
int webdriver_debug_port(const WebDriver *session);

/* `path` follows the session's. Takes `body`; both it and `value` may be NULL. */
Error *webdriver_call(WebDriver *session, const char *method, const char *path, json_t *body, json_t **value);
/* Takes `arguments`, a list. */
Error *webdriver_execute(WebDriver *session, const char *script, json_t *arguments, json_t **value);
Error *webdriver_touch(WebDriver *session, const Gesture *gesture, bool with_mouse);
Error *webdriver_type(WebDriver *session, const char *text);
Error *webdriver_press(WebDriver *session, const Key *key);
Error *webdriver_photograph(WebDriver *session, const char *path);

/* The shell and the files of an Android phone behind Appium. The link borrows the session. */
Link *appium_link(WebDriver *session);
