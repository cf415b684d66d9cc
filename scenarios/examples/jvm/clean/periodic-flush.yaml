# A batch fills and is emptied every 700 iterations.
name: jvm-periodic-flush
target:
  kind: jvm
  command: [java, ../App.java, periodic-flush]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
