# A map gains an entry for every token and never drops one.
name: jvm-unbounded-map
target:
  kind: jvm
  command: [java, ../App.java, unbounded-map]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
