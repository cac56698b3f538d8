apiVersion: v2
name: log-agent
version: 1.0.0
