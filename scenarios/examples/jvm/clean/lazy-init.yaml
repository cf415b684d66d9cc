# Tables are built on first use, well into the run.
name: jvm-lazy-init
target:
  kind: jvm
  command: [java, ../App.java, lazy-init]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
