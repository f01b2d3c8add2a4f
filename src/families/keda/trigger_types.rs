//! The scalers of KEDA 2.20.

/// Sorted, for a binary search.
#[rustfmt::skip]
pub const TRIGGER_TYPES: [&str; 77] = [
    "activemq", "apache-kafka", "arangodb", "artemis-queue", "aws-cloudwatch", "aws-dynamodb",
    "aws-dynamodb-streams", "aws-kinesis-stream", "aws-sqs-queue", "azure-app-insights", "azure-blob",
    "azure-data-explorer", "azure-eventhub", "azure-log-analytics", "azure-monitor", "azure-pipelines",
    "azure-queue", "azure-servicebus", "beanstalkd", "cassandra", "couchdb", "cpu", "cron", "datadog", "dynatrace",
    "elastic-forecast", "elasticsearch", "etcd", "external", "external-mock", "external-push", "forgejo-runner",
    "gcp-cloudtasks", "gcp-pubsub", "gcp-stackdriver", "gcp-storage", "github-runner", "graphite",
    "huawei-cloudeye", "ibmmq", "influxdb", "kafka", "kubernetes-resource", "kubernetes-workload", "liiklus",
    "loki", "memory", "metrics-api", "mongodb", "mssql", "mysql", "nats-jetstream", "new-relic", "nsq",
    "opensearch", "openstack-metric", "openstack-swift", "postgresql", "predictkube", "prometheus", "pulsar",
    "rabbitmq", "redis", "redis-cluster", "redis-cluster-streams", "redis-sentinel", "redis-sentinel-streams",
    "redis-streams", "selenium-grid", "solace-direct-messaging", "solace-event-queue", "solarwinds", "solr",
    "splunk", "splunk-observability", "sumologic", "temporal",
];

/// These always aim at an average.
pub const IGNORE_METRIC_TYPE: [&str; 3] = ["external-mock", "pulsar", "splunk-observability"];
