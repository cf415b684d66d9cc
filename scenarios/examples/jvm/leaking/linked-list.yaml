# Each entry of a log points to the one before it.
name: jvm-linked-list
target:
  kind: jvm
  command: [java, ../App.java, linked-list]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
