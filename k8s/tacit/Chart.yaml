apiVersion: v2
name: tacit
description: The Tacit service, which answers SQL under homomorphic encryption
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
