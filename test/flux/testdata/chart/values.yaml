replicas: 1
onlyInDefaults: true
nodeSelector:
  pool: default
a:
  x: from-chart
  b:
    x: from-chart
