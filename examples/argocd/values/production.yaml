bufferDir: /opt/log-agent
