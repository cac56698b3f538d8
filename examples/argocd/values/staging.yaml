bufferDir: /var/lib/log-agent-staging
