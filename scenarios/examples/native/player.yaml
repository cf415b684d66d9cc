# Try --set LEAK=none, mapping, descriptor or thread.
name: native-player
variables: {LEAK: memory}
build: cc -g -O1 -pthread -o player player.c
target:
  kind: native
  command: ["./player", "${LEAK}"]
  ready: {output: ready}
loop:
  - send: track
  - expect: done
