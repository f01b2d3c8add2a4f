apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: a, namespace: empty-id}
spec: {podIdentity: {provider: azure-workload, identityId: ""}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: a, namespace: url-is-not-quoted}
spec: {oauth2: {type: clientCredentials, clientId: shop, tokenUrl: "shop:hunter2@login.example.com"}}
