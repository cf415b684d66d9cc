# Each session adds a listener that is never removed.
name: jvm-listener
target:
  kind: jvm
  command: [java, ../App.java, listener]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
