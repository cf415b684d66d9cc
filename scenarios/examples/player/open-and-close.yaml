# A flow: steps that several scenarios share.
- http:
    post: http://127.0.0.1:${PORT}/players
    status: 201
    capture: {PLAYER: {json: id}}
- http:
    delete: http://127.0.0.1:${PORT}/players/${PLAYER}
    status: 204
