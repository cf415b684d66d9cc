
# Create a resource and destroy it. Threads, descriptors and native memory are judged by their slope, beside the heap.
loop:
  - tapOn: Camera
  - assertVisible: Viewfinder
  - back

# budgets: {pss: 300MB}           # never to be exceeded
