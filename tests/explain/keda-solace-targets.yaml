# why: Each of its targets is a metric of its own. keda pkg/scalers/solace_scaler.go
# says: Follows messageCount, with one replica for each 20 of its total.
# says: the total of messageCount is 5 or less and messageReceiveRate is 0
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: solace-event-queue
    authenticationRef: {name: solace}
    metadata:
      solaceSempBaseURL: http://solace.invalid
      messageVpn: shop
      queueName: orders
      messageCountTarget: "20"
      activationMessageCountTarget: "5"
      messageReceiveRateTarget: "50"
