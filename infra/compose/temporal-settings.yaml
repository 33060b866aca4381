frontend.enableServerVersionCheck: [{ value: false }]
# With one partition a lone worker never polls where the work is not.
matching.numTaskqueueReadPartitions: [{ value: 1 }]
matching.numTaskqueueWritePartitions: [{ value: 1 }]
