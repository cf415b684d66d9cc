/* A WebSocket client. Messages arrive through the callback during any wait. */
#pragma once

#include "base/waiting.h"

typedef struct WebSocket WebSocket;
/* Must not wait. */
typedef void WebSocketReceiver(void *context, const char *message, size_t length);

Error *websocket_open(const char *host, int port, const char *path, WebSocketReceiver *receiver, void *context,
                      WebSocket **out);
Error *websocket_send(WebSocket *socket, const char *message, Deadline deadline);
bool websocket_is_open(const WebSocket *socket);
/* Drops the connection; safe inside the receiver. */
void websocket_hang_up(WebSocket *socket);
void websocket_free(WebSocket *socket);
