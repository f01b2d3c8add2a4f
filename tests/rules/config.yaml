guardrails:
  - name: web-tier
    selector: {matchLabels: {tier: web}}
    namespaceSelector: {matchLabels: {env: prod}}
  - name: strict
    namespaces: ["strict-*"]
    help: Ask the platform team.
    limits:
      replicas: {minAllowed: 2, maxAllowed: 50}
      memory: {maxAllowed: 32Gi}
      downscaleWindow: {minAllowed: 10m}
  - name: examples
    namespaces: [default]
    limits:
      replicas: {maxAllowed: 200}
