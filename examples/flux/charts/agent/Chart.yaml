apiVersion: v2
name: agent
description: A build agent that keeps its cache on each node
version: 1.0.0
