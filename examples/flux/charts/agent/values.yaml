image: example.com/agent:1.0
cluster: unnamed
# The folder on the node that holds the cache.
dataDir: /var/lib/agent
