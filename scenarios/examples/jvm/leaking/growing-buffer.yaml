# The number of objects stays the same, but one of them grows.
name: jvm-growing-buffer
target:
  kind: jvm
  command: [java, ../App.java, growing-buffer]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
