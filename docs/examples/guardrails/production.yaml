guardrails:
  - name: production
    namespaces: ["prod-*"]
    help: Ask the platform team for other bounds.
    defaults:
      replicas: {minAllowed: 2, maxAllowed: 20}
      downscaleWindow: 10m
    limits:
      replicas: {minAllowed: 2, maxAllowed: 200}
