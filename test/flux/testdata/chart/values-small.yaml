replicas: 2
a:
  y: from-small
