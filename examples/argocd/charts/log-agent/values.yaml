# The folder on each node in which the agent buffers logs.
bufferDir: /var/lib/log-agent
