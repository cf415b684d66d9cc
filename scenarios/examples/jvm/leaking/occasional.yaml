# Only every seventh iteration leaves an object behind.
name: jvm-occasional
target:
  kind: jvm
  command: [java, ../App.java, occasional]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
