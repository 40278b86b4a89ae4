apiVersion: v2
name: tacit-gateway
description: The Tacit gateway, which holds a team's keys and answers plain SQL
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
