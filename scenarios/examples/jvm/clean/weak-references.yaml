# Sessions are tracked only weakly.
name: jvm-weak-references
target:
  kind: jvm
  command: [java, ../App.java, weak-references]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
