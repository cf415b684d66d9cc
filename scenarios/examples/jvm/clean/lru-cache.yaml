# A cache fills for 1,500 iterations and then stays at its bound.
name: jvm-lru-cache
target:
  kind: jvm
  command: [java, ../App.java, lru-cache]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
